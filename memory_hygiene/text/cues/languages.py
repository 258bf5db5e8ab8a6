"""Which cue files an entry needs."""

from functools import cache
from pathlib import Path

from memory_hygiene.text.clauses import pattern

FOLDER = Path(__file__).parent


@cache
def _signatures() -> list[tuple[str, str, frozenset[str]]]:
    rows = [line.split() for line in (FOLDER / "languages.txt").read_text(encoding="utf-8").splitlines()[1:]]
    return [(code, letters, frozenset(words)) for code, letters, *words in rows]


def languages_of(text: str, words: frozenset[str]) -> tuple[str, ...]:
    """English, each language that has letters of its own in `text`, and the likeliest of those that share ours."""
    (_, _, english), *others = _signatures()
    accented = not text.isascii()
    found, best, to_beat = ["en"], [], max(1, len(words & english))
    for code, letters, common in others:
        lettered = accented and pattern(letters).search(text) is not None
        if not common:
            found += [code] if lettered else []
        elif lettered or not common.isdisjoint(words):
            # A long word is better evidence than "de" or "la".
            score = lettered + sum(1 + (len(word) > 3 or not word.isascii()) for word in words & common)
            if score > to_beat:
                best, to_beat = [code], score
    return (*found, *([] if "vi" in found else best))
