"""Three or more projects have the same rule, and their global file does not. Note.

A new project starts without it. `merge` offers it to the global CLAUDE.md or GEMINI.md, after which the projects' own
copies are `covered-elsewhere`. It takes an audit of several stores.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example

_RULE = "Never push without running the tests."


def _projects(count: int) -> Example:
    files = {f".gemini/tmp/p{number}/memory/MEMORY.md": f"- {_RULE}\n" for number in range(count)}
    return Example(files, f"“{_RULE}” in {count} projects", ".gemini")


FLAGGED = (_projects(3),)
QUIET = (_projects(2),)


def check(study: Study) -> Iterator[Finding]:
    for found in study.shared_rules:
        message = f"{found.projects} projects have this rule. In {study.store.global_file} it would hold for all."
        yield study.by_id[found.item_id].finding("shared-rule", "note", message)
