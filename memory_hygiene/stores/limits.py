"""The most entries that one store may have. Time and memory grow with their number, so more are refused at once."""

import re
from itertools import islice

from memory_hygiene.errors import UnreadableError

MAX_ENTRIES = 200_000
MAX_LINES = 5 * MAX_ENTRIES
_REMEDY = "Split it, or take out what is no memory."
_FILLED_LINE = re.compile(r"\S.*")


def limit_entries(count: int, where: object, what: str = "entries") -> None:
    if count > MAX_ENTRIES:
        raise UnreadableError(f"{where} has over {MAX_ENTRIES:,} {what}, which is the limit", _REMEDY)


def limit_lines(text: str, where: object) -> None:
    """For text in which any line may be an entry. To count the entries themselves would be the costly work."""
    breaks = text.count("\n")
    if breaks > MAX_LINES:
        raise UnreadableError(f"{where} has over {MAX_LINES:,} lines, which is the limit", _REMEDY)
    if breaks >= MAX_ENTRIES:
        limit_entries(sum(1 for _ in islice(_FILLED_LINE.finditer(text), MAX_ENTRIES + 1)), where, "lines of text")
