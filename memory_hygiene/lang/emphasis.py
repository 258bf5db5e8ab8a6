"""Fits cuts to Markdown's paired marks, so that no half of a pair is left behind."""

from bisect import bisect_left

from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern
from memory_hygiene.text.spans import SpanSet

_PAIR = r"`[^`\n]*+`|(?<![\w*/])(\*\*|__|\*|_)(?=[^\s*_])([^\n]{1,400}?)(?<=[^\s*])\1(?![\w*/])"


def fitted(text: str, spans: list[Span]) -> tuple[str, list[Span]]:
    """A pair whose words all go, goes with them. One that would lose a mark loses both."""
    if "*" not in text and "_" not in text:
        return text, spans
    dropped: list[int] = []
    cuts, spans = SpanSet(spans), list(spans)
    for pair in pattern(_PAIR).finditer(text):
        if pair[1] and cuts.touches(pair.span()):
            marks = (pair.start(), pair.start(2)), (pair.end(2), pair.end())
            if all(cuts.holds(at) for at in range(*pair.span(2)) if text[at].isalnum()):
                spans.append(pair.span())
            elif cuts.touches(marks[0]) != cuts.touches(marks[1]):
                dropped += [at for mark in marks for at in range(*mark)]

    def shifted(offset: int) -> int:
        return offset - bisect_left(dropped, offset)

    gone = set(dropped)
    plain = "".join(char for at, char in enumerate(text) if at not in gone) if gone else text
    return plain, [(shifted(start), shifted(end)) for start, end in spans]
