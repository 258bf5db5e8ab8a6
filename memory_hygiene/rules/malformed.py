"""A file is not in the form that its host writes. Warning.

Stray space or an empty entry beside a § line makes Hermes refuse every replace and remove; a § line with space on it
joins two entries; a byte order mark hides the first. `merge` offers the repair.
"""

from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding
from memory_hygiene.rules.support import Example, from_host

FLAGGED = (Example({"memories/MEMORY.md": "Use tabs.\n\n§\n\nReply in French."}, "Blank lines around a §"),)
QUIET = (
    Example({"memories/MEMORY.md": "Use tabs.\r\n§\r\nReply in French.\r\n"}, "CRLF line ends and a final newline"),
)


def check(study: Study) -> Iterator[Finding]:
    repair = Cut((), Category.REPAIR, "Rewrite the file in its host's own form. No entry changes.", proven=True)
    return (replace(finding, cuts=(repair,)) for finding in from_host(study, "malformed"))
