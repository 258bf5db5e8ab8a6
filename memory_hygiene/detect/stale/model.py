"""Word weights, which say how far to trust a sign. With no sign, they cut nothing."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from memory_hygiene.lang.languages import DATA, Language, Languages
from memory_hygiene.lang.words import Shape, Word
from memory_hygiene.text.patterns import pattern

BIAS = "(any)"
_ENDING = 3  # letters


def features(words: Sequence[Word]) -> Iterator[str]:
    """Words, pairs of words and endings. No cue is among them, so a change to a cue file needs no new fit."""
    keys = ["#" if w.shape is Shape.NUMBER else "<>" if w.shape is Shape.VALUE else w.key for w in words]
    yield BIAS
    yield from keys
    yield from map(" ".join, pairwise(["^", *keys, "$"]))
    yield from (f"*{key[-_ENDING:]}" for key in keys if len(key) > _ENDING + 1)
    if keys and len(keys[0]) > _ENDING + 1:
        yield f"^ *{keys[0][-2:]}"


def language_of_clause(clause: str, languages: Languages) -> Language:
    """Of its entry's languages, the one whose weights judge it."""
    own = (one for one in languages if not one.script or pattern(one.script).search(clause))
    return [*own][-1]


@cache
def weights_of(code: str) -> dict[str, float]:
    file = DATA / code / "weights.txt"
    rows = (line.split("\t") for line in (file.read_text(encoding="utf-8").splitlines()[1:] if file.exists() else ()))
    return {feature: float(weight) for weight, *listed in rows for feature in listed}


def chance(words: Sequence[Word], language: Language) -> float:
    """That a clause is stale. It is one half in a language with no weights."""
    weights = weights_of(language.code)
    score = sum(weights.get(feature, 0) for feature in set(features(words)))
    return 1 / (1 + math.exp(-max(score, -30)))
