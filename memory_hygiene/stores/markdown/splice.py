"""Replacing ranges of a file's text while every other byte stays."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from memory_hygiene.stores.files import line_end

BOM = "\ufeff"
LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")  # with its end, whichever that is


class Splice(NamedTuple):
    """A range of the decoded text with its final line end, and what takes its place."""

    start: int
    end: int
    text: str = ""


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = zip(one, other, strict=False)
    return next((index for index, (left, right) in enumerate(pairs) if left != right), min(len(one), len(other)))


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many characters or words both begin with, and how many more both end with."""
    head = _shared(old, new)
    return head, _shared(old[head:][::-1], new[head:][::-1])


def narrowed(source: str, start: int, end: int, text: str) -> Splice:
    """Only what differs, so that the line ends in the rest stay as they were."""
    head, tail = shared_ends(source[start:end], text)
    return Splice(start + head, end - tail, text[head : len(text) - tail])


def mover(splices: Sequence[Splice]) -> Callable[[int], int]:
    """Where a character that the sorted splices keep comes to lie."""
    ends = [splice.end for splice in splices]
    shifts = list(accumulate((len(text) - (end - start) for start, end, text in splices), initial=0))
    return lambda offset: offset + shifts[bisect_right(ends, offset)]


def splice_bytes(raw: bytes, splices: Sequence[Splice]) -> bytes:
    """Apply sorted splices to UTF-8. New lines end as most of the file's do, and no final line end is added."""
    whole = raw.decode()
    source = whole.removeprefix(BOM)
    bom, newline = whole[: len(whole) - len(source)], line_end(raw)
    unterminated = source[-1:] not in ("", "\r", "\n")
    source += newline * unterminated
    doubles = [match.start() - count for count, match in enumerate(re.finditer("\r\n", source))]
    pieces, position = [], 0
    for start, end, text in splices:
        pieces += [source[position : start + bisect_left(doubles, start)], text.replace("\n", newline)]
        position = end + bisect_left(doubles, end)
    kept = [""]
    for piece in filter(None, [*pieces, source[position:]]):
        # A lone CR and an LF that come to touch would read as one line end.
        kept.append("\r" + piece if kept[-1].endswith("\r") and piece.startswith("\n") else piece)
    result = "".join(kept)
    return (bom + (result.rstrip("\r\n") if unterminated else result)).encode()
