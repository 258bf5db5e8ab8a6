"""A Claude Code topic file has no line in the index. One warning for a store, and a note for each other such file.

The agent has no way to learn that it exists. `merge` offers to add a line for it to MEMORY.md.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding
from memory_hygiene.rules.support import Example, from_host, is_declined
from memory_hygiene.text.inert import one_line

_HOOK_CHARS = 80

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


def _index_line(study: Study, name: str) -> str:
    inside = (item for item in study.items if item.entry.file == name and item.entry.kind != "code")
    safe = next((item.text for item in inside if not item.suspect and item.text == item.entry.text), "")
    title = " ".join(Path(name).stem.replace("[", "").replace("]", "").replace("_", " ").split())
    return f"[{title}]({quote(name)})" + f" — {one_line(safe, _HOOK_CHARS)}" * bool(safe)


def check(study: Study) -> Iterator[Finding]:
    orphans = list(from_host(study, "orphan"))
    lost = [one for one in orphans if one.severity == "warning" and not is_declined(study, one)]
    for finding in orphans:
        reason = "No index line leads to this file, so the agent never reads it. Add one."
        link = Cut((), Category.ORPHAN, reason, text=_index_line(study, finding.file))
        more = f" The same goes for {len(lost) - 1:,} more, listed as notes." * (len(lost) > 1)
        if finding in lost[:1]:
            yield replace(finding, message=finding.message + more, cuts=(link,))
        else:
            yield replace(finding, severity="note", cuts=(link,))
