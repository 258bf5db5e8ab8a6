"""The host loads only part of a file. Error.

Claude Code stops at 200 lines or 25 KB of its index, and Codex at 32 KiB of AGENTS.md. OpenClaw drops the middle of a
file that is over its budget. The finding stands at the first line lost and names the entries that the agent never sees.
For an index, `merge` takes out blank lines, then lists finished work and facts in a sub-index, until it loads whole.
"""

from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.index import index_repair
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, from_host

FLAGGED = (
    Example(
        {"memory/MEMORY.md": "".join(f"- [T{n}](t{n}.md) — hook\n" for n in range(201))},
        "A Claude Code index of 201 lines",
        "memory",
    ),
)
QUIET = (
    Example(
        {"memory/MEMORY.md": "".join(f"- [T{n}](t{n}.md) — hook\n" for n in range(200))}, "One of 200 lines", "memory"
    ),
)


def check(study: Study) -> Iterator[Finding]:
    for finding in from_host(study, "cut-off"):
        document = study.store.document(finding.file)
        repair = index_repair(study, document) if document and document.line_limit and not document.damage else None
        yield replace(finding, cuts=(repair,)) if repair else finding
