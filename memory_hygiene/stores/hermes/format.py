"""The § file format."""

import re
from collections.abc import Iterator, Sequence

from memory_hygiene.model import Edit, Entry, Span

DELIMITER = "\n§\n"
# Hermes takes only the exact delimiter. We also take the ones that it would miss, and report them as `malformed`.
DELIMITER_LINE = re.compile(r"^[^\S\n]*+§[^\S\n]*+$", re.MULTILINE)


def spans(text: str) -> Iterator[Span]:
    """Where each entry lies."""
    start = 0
    for end, following in [*(match.span() for match in DELIMITER_LINE.finditer(text)), (len(text), 0)]:
        piece = text[start:end]
        if length := len(piece.strip()):
            first = end - len(piece.lstrip())
            yield first, first + length
        start = following


def as_hermes_splits(text: str) -> list[str]:
    """The entries that Hermes itself finds, exact repeats included."""
    return [entry for piece in text.split(DELIMITER) if (entry := piece.strip())]


def size(text: str) -> int:
    return len(DELIMITER.join(dict.fromkeys(as_hermes_splits(text))))


def trips_drift_guard(text: str) -> bool:
    return text.strip() != DELIMITER.join(as_hermes_splits(text))


def edited(entries: Sequence[Entry], edits: Sequence[Edit]) -> list[str]:
    """The entries of one file after its edits."""
    changed = {edit.entry: edit.text for edit in edits}
    texts = [text.strip() for entry in entries if (text := changed.get(entry.number, entry.text))]
    for edit in edits:
        if edit.entry is None and edit.text and edit.text.strip() not in texts:
            texts.append(edit.text.strip())
    return texts
