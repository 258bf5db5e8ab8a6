"""A Claude Code topic file has no line in the index. Warning.

The agent has no way to learn that it exists. `merge` offers to add a line for it to MEMORY.md.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, from_host

FLAGGED = (
    Example(
        {"memory/MEMORY.md": "- [A](a.md) — tabs\n", "memory/a.md": "Tabs.\n", "memory/b.md": "Metric.\n"},
        "b.md, where the index links only a.md",
        "memory",
    ),
)
QUIET = (
    Example({"memory/MEMORY.md": "- [A](a.md) — tabs\n", "memory/a.md": "Tabs.\n"}, "Every file linked", "memory"),
)


def check(study: Study) -> Iterator[Finding]:
    return from_host(study, "orphan")
