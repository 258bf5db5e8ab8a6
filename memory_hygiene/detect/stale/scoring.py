"""How likely each unit is to be stale, by the fitted weights."""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import exp

from memory_hygiene.detect.stale.cues import Hit, fitted
from memory_hygiene.detect.stale.features import (
    Feature,
    Shape,
    date_features,
    sequences,
    shape_features,
    shapes,
    word_of,
)
from memory_hygiene.detect.stale.neighbours import Context, in_doubt, within
from memory_hygiene.detect.stale.signs import Scan, Unit

LIMIT = 7.0  # of a score, so that no one unit outweighs all that is around it
_TELLING = 0.4  # the weight from which a word is worth quoting
_UNSEEN = (0.0, 0.0, 0.0)
_REMEMBERED = 1 << 16


def chance(score: float) -> float:
    return 1 / (1 + exp(-score))


class Scorer:
    """The weights of some languages, and the sums that it has worked out from them."""

    def __init__(self, codes: tuple[str, ...]) -> None:
        self._weight = fitted.feature_weights(codes).get
        self.word = lru_cache(_REMEMBERED)(self._word)
        self._shape = lru_cache(_REMEMBERED)(lambda shape: self._total(shape_features(shape)))

    def _total(self, found: Iterable[Feature]) -> float:
        return sum(filter(None, map(self._weight, found)))

    def _word(self, hit: Hit) -> tuple[str, str, str, float]:
        first, last, name, found = word_of(hit)
        return first, last, name, self._total(found)

    def score(self, unit: Unit, shape: Shape) -> float:
        total = self._shape(shape)
        if unit.hits:
            firsts, lasts, names, weights = zip(*map(self.word, unit.hits))  # noqa: B905
            total += sum(weights) + self._total(sequences(firsts, lasts, names))
        if unit.dates:
            total += self._total(date_features(unit))
        return LIMIT if total > LIMIT else -LIMIT if total < -LIMIT else total


scorer = cache(Scorer)


def _weighed(context: Context) -> float:
    curves, total = fitted.context_weights(), 0.0
    for name, score in context:
        base, by_score, by_chance = curves.get(name, _UNSEEN)
        total += base + by_score * score + by_chance / (1 + exp(-score))
    return total


def score(scan: Scan) -> list[list[Unit]]:
    """Give each unit its score, and its chance in the light of the others. Returns the sentences that are in doubt."""
    own = scorer(scan.languages).score
    for unit, shape in shapes(scan.units):
        unit.score = own(unit, shape)
    doubted = []
    for sentence, where, around in in_doubt(scan.units):
        outside = _weighed(around)
        for unit, context, in_brackets in within(sentence, where):
            unit.chance = chance(max(-LIMIT, _weighed(context) + (0 if in_brackets else outside)))
        doubted.append(sentence)
    return doubted


def telling_words(scan: Scan, unit: Unit) -> tuple[str, ...]:
    """The words of a unit that weigh most towards its being stale."""
    word = scorer(scan.languages).word
    weighed = {hit[1]: word(hit)[-1] for hit in unit.hits if hit[0].isdisjoint(("article", "preposition", "be"))}
    telling = [said for said, weight in weighed.items() if weight >= _TELLING and said.isprintable()]
    return tuple(sorted(telling, key=weighed.__getitem__, reverse=True)[:3])
