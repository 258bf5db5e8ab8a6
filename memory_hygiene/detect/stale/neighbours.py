"""What the second set of weights looks at: the scores of the units around a unit. Stale clauses come in runs."""

from collections.abc import Iterator

from memory_hygiene.detect.stale.groups import SENTENCE, groups, with_asides
from memory_hygiene.detect.stale.signs import LIKELY, Unit

_APART = SENTENCE | {"semi"}  # a full file parts unrelated facts by semicolons
_HOPELESS = -1.5  # a sentence with no higher score stays, whatever is around it
_FAR, _LONG, _SHORT = 3, 12, 3  # sentences; units; words

Context = list[tuple[str, float]]  # how a score is related to a unit, and the score


def _mean(scores: list[float]) -> float:
    return sum(scores) / len(scores)


def _beside(units: list[Unit], index: int, role: str) -> Context:
    unit = units[index]
    found = [(role, unit.score), (f"grammar {unit.lean}", unit.score)]
    if len(unit.hits) < _SHORT:
        found.append(("short", unit.score))
    if index and unit.joint not in _APART:
        found.append((f"before {unit.joint}", units[index - 1].score))
    if index + 1 < len(units) and units[index + 1].joint not in _APART:
        found.append((f"after {units[index + 1].joint}", units[index + 1].score))
    return found


def _parted_by(sentence: list[Unit]) -> str:
    return "semi" if sentence[0].joint == "semi" else "stop"


def within(sentence: list[Unit], where: str) -> Iterator[tuple[Unit, Context, bool]]:
    """Each unit of a sentence, its context there, and whether it stands in brackets."""
    scores = [unit.score for unit in sentence]
    for at, unit in enumerate(sentence):
        found = _beside(sentence, at, "label" if unit.label else "clause")
        found.append((where, unit.score))
        if before := scores[max(0, at - _LONG) : at]:
            found += ("sentence so far", _mean(before)), ("highest so far", max(before))
        if after := scores[at + 1 : at + _LONG]:
            found += ("rest of sentence", _mean(after)), ("highest of rest", max(after))
        for _, held in unit.asides:
            found += [("its bracket", one.score) for one in held[:1]]
            for place, one in enumerate(held):
                yield one, [*_beside(held, place, "bracketed"), ("host", unit.score)], True
        yield unit, found, False


def in_doubt(units: list[Unit]) -> Iterator[tuple[list[Unit], str, Context]]:
    """Each sentence that may hold something stale, its place in the entry, and the sentences around it."""
    sentences = groups(units, _APART)
    means: list[float] = []
    for number, sentence in enumerate(sentences):
        if not any(unit.score > _HOPELESS or unit.verdict.lean >= LIKELY for unit in with_asides(sentence)):
            continue
        if not means and len(sentences) > 1:
            means = [_mean([unit.score for unit in one]) for one in sentences]
        earlier, later = means[max(0, number - _FAR) : number], means[number + 1 : number + 1 + _FAR]
        around: Context = []
        if earlier:
            around += (f"sentence before {_parted_by(sentence)}", earlier[-1]), ("highest earlier", max(earlier))
        if later:
            around += (f"sentence after {_parted_by(sentences[number + 1])}", later[0]), ("lowest later", min(later))
        where = ("middle" if later else "last") if earlier else "first" if later else "only"
        yield sentence, f"in the {where} sentence", around
