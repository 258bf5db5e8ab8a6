"""The host loads only part of a file. Error.

Claude Code stops at 200 lines or 25 KB of its index. OpenClaw drops the middle of a file that is over its budget.
The finding stands at the first line lost and names the entries that the agent never sees.
"""

from collections.abc import Iterator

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
    return from_host(study, "cut-off")
