"""A file is not in the form that its host writes. Warning.

A Hermes file with no § line is one entry, and may have line numbers pasted into it. A § line with space on it joins
two entries. Up to Hermes 0.19.0, stray space or an empty entry beside a § line stops every replace and remove, and a
byte order mark hides the first entry; for a later release those two are notes. `merge` offers the repair.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, from_host

FLAGGED = (Example({"memories/MEMORY.md": "Use tabs.\n\n§\n\nReply in French."}, "Blank lines around a §"),)
QUIET = (
    Example({"memories/MEMORY.md": "Use tabs.\r\n§\r\nReply in French.\r\n"}, "CRLF line ends and a final newline"),
)


def check(study: Study) -> Iterator[Finding]:
    return from_host(study, "malformed")
