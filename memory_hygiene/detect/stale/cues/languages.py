"""Which cue files an entry needs."""

from functools import cache
from pathlib import Path

from memory_hygiene.text.patterns import pattern

FOLDER = Path(__file__).parent


@cache
def _signatures() -> list[tuple[str, str, frozenset[str]]]:
    rows = [line.split() for line in (FOLDER / "languages.txt").read_text(encoding="utf-8").splitlines()[1:]]
    return [(code, letters, frozenset(words)) for code, letters, *words in rows]


@cache
def _foreign_words() -> frozenset[str]:
    return frozenset().union(*(words for _, _, words in _signatures()[1:]))


def languages_of(text: str, words: frozenset[str]) -> tuple[str, ...]:
    """English, each language that has letters of its own in `text`, and the likeliest of those that share ours."""
    (_, _, english), *others = _signatures()
    to_beat = len(words & english)
    if to_beat and text.isascii() and len(words & _foreign_words()) * 2 <= to_beat:
        return ("en",)  # no other language could outscore it
    doubtful = not to_beat or not text.isascii()
    scores: dict[str, int] = {}
    found = ["en"]
    for code, letters, common in others:
        lettered = doubtful and pattern(letters).search(text) is not None
        if not common:
            found += [code] if lettered else []
        elif lettered or not common.isdisjoint(words):
            # A long word is better evidence than "de" or "la".
            scores[code] = 2 * lettered + sum(1 + (len(word) > 3 or not word.isascii()) for word in words & common)
    best = max(scores.values(), default=0)
    if best > max(1, to_beat) and "vi" not in found:
        found += [code for code, score in scores.items() if score == best]
    return tuple(found)
