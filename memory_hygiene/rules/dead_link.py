"""A Claude Code index line links to a file that is not there. Warning.

The agent follows the link and finds nothing. Remove the line, or bring the file back.
"""

from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding, Ref
from memory_hygiene.rules.support import Example, from_host

FLAGGED = (
    Example({"memory/MEMORY.md": "- [Style](style.md) — tabs\n"}, "A link to style.md, and no such file", "memory"),
)
QUIET = (
    Example(
        {"memory/MEMORY.md": "- [Style](style.md) — tabs\n", "memory/style.md": "Use tabs.\n"},
        "The same with the file",
        "memory",
    ),
)


def check(study: Study) -> Iterator[Finding]:
    for finding in from_host(study, "dead-link"):
        item = study.by_ref[Ref(finding.file, finding.entry or 0)]
        yield replace(finding, cuts=(Cut(item.whole, Category.DRIFT, finding.message),))
