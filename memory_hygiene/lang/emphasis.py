"""Fits cuts to Markdown's paired marks, so that no half of a pair is left behind."""

from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern
from memory_hygiene.text.spans import touches

_PAIR = r"`[^`\n]*+`|(?<![\w*/])(\*\*|__|\*|_)(?=[^\s*_])([^\n]{1,400}?)(?<=[^\s*])\1(?![\w*/])"
_MAX_SPANS = 200


def fitted(text: str, spans: list[Span]) -> tuple[str, list[Span]]:
    """A pair whose words all go, goes with them. One that would lose a mark loses both."""
    if ("*" not in text and "_" not in text) or len(spans) > _MAX_SPANS:
        return text, spans
    dropped: list[int] = []
    for pair in pattern(_PAIR).finditer(text):
        if pair[1] and touches(pair.span(), spans):
            marks = (pair.start(), pair.start(2)), (pair.end(2), pair.end())
            if all(touches((at, at + 1), spans) for at in range(*pair.span(2)) if text[at].isalnum()):
                spans = [*spans, pair.span()]
            elif touches(marks[0], spans) != touches(marks[1], spans):
                dropped += [at for mark in marks for at in range(*mark)]

    def shifted(offset: int) -> int:
        return offset - sum(at < offset for at in dropped)

    gone = set(dropped)
    plain = "".join(char for at, char in enumerate(text) if at not in gone) if gone else text
    return plain, [(shifted(start), shifted(end)) for start, end in spans]
