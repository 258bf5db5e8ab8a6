"""Arithmetic on spans of text."""

from collections.abc import Iterable

from memory_hygiene.aliases import Span


def touches(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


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
