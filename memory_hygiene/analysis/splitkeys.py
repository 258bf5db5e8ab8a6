"""Private keys that a blank line has cut into several entries. No entry alone shows what its part is."""

from collections.abc import Iterable, Iterator

from memory_hygiene.detect.secrets.syntax import find_private_keys
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.model import Document
from memory_hygiene.text.patterns import pattern


def key_parts(document: Document, gaps: Iterable[tuple[int, int, str]]) -> Iterator[str]:
    """Each part as it stands in its entry, or in one of the `gaps`, which are lines, starts and texts."""
    text = document.text
    if "PRIVATE KEY" not in text and "PuTTY-" not in text:
        return
    view = View(text)
    pieces = [(*entry.span, entry.text) for entry in document.entries]
    pieces += [(start, start + len(gap), gap) for _, start, gap in gaps]
    for key in view.in_source(find_private_keys(view)):
        touched = [(start, end, piece) for start, end, piece in pieces if start < key.end and key.start < end]
        for start, end, piece in touched if len(touched) > 1 else ():
            # An entry's text may differ from the file's in its line ends and its indentation.
            lines = [line.strip(" \t>") for line in text[max(start, key.start) : min(end, key.end)].splitlines()]
            lines = [line for line in lines if line and line in piece]
            if any(not pattern(r"-{4}.*-{4}").fullmatch(line) for line in lines):
                yield piece[piece.index(lines[0]) : piece.rindex(lines[-1]) + len(lines[-1])]
