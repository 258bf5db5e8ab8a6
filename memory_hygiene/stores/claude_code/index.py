"""How much of MEMORY.md Claude Code loads."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from memory_hygiene.model import Document, Span
from memory_hygiene.stores.markdown.blocks import is_comment, scan
from memory_hygiene.stores.markdown.loading import as_read, fitting, units
from memory_hygiene.stores.markdown.splice import LINE

MAX_LINES = 200
MAX_UNITS = 25_000


class Measure(NamedTuple):
    lines: int
    size: int
    lost: Span | None
    comments: frozenset[Span]  # the entries that are removed before the agent sees the file


def measure(document: Document) -> Measure:
    """Frontmatter and comments are not counted, nor blank space at either end. The cut falls between lines."""
    text = document.text
    hidden = [block for block in scan(text) if block.kind == "frontmatter" or is_comment(block, text)]
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    lines = dict(zip(starts, LINE.findall(as_read(document)), strict=False))
    for block in hidden:
        for start in starts[bisect_left(starts, block.start) : bisect_left(starts, block.end)]:
            del lines[start]
    filled = [start for start, line in lines.items() if line.strip()]
    shown = [(start, line) for start, line in lines.items() if filled and filled[0] <= start <= filled[-1]]
    size = units("".join(line for _, line in shown).strip())
    cut = _first_lost(shown, size) if document.line_limit else None
    lost = None if cut is None else (cut, len(text.rstrip()))
    return Measure(len(shown), size, lost, frozenset(block.span for block in hidden))


def _first_lost(shown: list[tuple[int, str]], size: int) -> int | None:
    used = 0
    for count, (start, line) in enumerate(shown):
        if count == MAX_LINES:
            return start
        if size > MAX_UNITS and used + units(line.rstrip("\n")) > MAX_UNITS:
            return start if count else start + len(fitting(line, MAX_UNITS))
        used += units(line)
    return None
