"""Arithmetic on spans of text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from memory_hygiene.aliases import Span


def touches(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


class SpanSet:
    """`touches` for a loop. A long entry has thousands of spans, and each must not be held against all the others."""

    __slots__ = ("_ends", "_starts")

    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        self.add(spans)

    def _overlapping(self, span: Span) -> tuple[int, int]:
        return bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1])

    def add(self, spans: Iterable[Span]) -> None:
        for start, end in sorted(spans):
            first, after = self._overlapping((start, end))
            self._starts[first:after] = [min([start, *self._starts[first:after]])]
            self._ends[first:after] = [max([end, *self._ends[first:after]])]

    def touches(self, span: Span) -> bool:
        first, after = self._overlapping(span)
        return first < after

    def touching(self, span: Span) -> list[Span]:
        """Those that overlap each other come as one."""
        first, after = self._overlapping(span)
        return list(zip(self._starts[first:after], self._ends[first:after], strict=True))

    def holds(self, offset: int) -> bool:
        return self.touches((offset, offset + 1))


def union(spans: Iterable[Span]) -> list[Span]:
    """The same stretches of text, in order and without overlaps."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def pieces(text: str, spans: Iterable[Span]) -> list[tuple[str, bool]]:
    """All of `text` in order, each piece with whether a span covers it."""
    parts, done = [], 0
    for start, end in union(spans):
        parts += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [part for part in [*parts, (text[done:], False)] if part[0]]
