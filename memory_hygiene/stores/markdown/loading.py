"""What a host loads of a file, counted as JavaScript counts it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from memory_hygiene.model import Document, Entry, Finding, Ref, Span


def units(text: str) -> int:
    """UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2


def fitting(text: str, budget: int) -> str:
    """The start of the text that is at most this many units long."""
    return text.encode("utf-16-le")[: 2 * budget].decode("utf-16-le", "ignore")


def as_read(document: Document) -> str:
    """The text with the line ends that it has on disk: a host counts each CR."""
    return document.text if document.damage else (document.raw or b"").decode("utf-8-sig")


def overlaps(entry: Entry, lost: Span | None) -> bool:
    return lost is not None and entry.span[0] < lost[1] and lost[0] < entry.span[1]


def without(entries: Iterable[Entry], lost: Span | None) -> tuple[Entry, ...]:
    """An entry that loses any of its text counts as not loaded: half a rule is no rule."""
    return tuple(replace(entry, loaded=False) if overlaps(entry, lost) else entry for entry in entries)


def cut_off(document: Document, lost: Span | None, entries: Iterable[Entry], cause: str) -> Iterator[Finding]:
    if lost is None:
        return
    numbers = [entry.number for entry in entries if overlaps(entry, lost)]
    first, last = (document.text.count("\n", 0, offset) + 1 for offset in (lost[0], lost[1] - 1))
    what = f"line {first}" if first >= last else f"lines {first} to {last}"
    if numbers:
        what += f": entry {numbers[0]}" if len(numbers) == 1 else f": entries {numbers[0]} to {numbers[-1]}"
    related = tuple(Ref(document.name, number) for number in numbers)
    message = f"{cause}, so the agent never sees {what}."
    yield Finding("cut-off", "error", document.name, message, line=first, related=related)
