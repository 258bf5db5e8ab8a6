"""Judges two texts against each other: do they repeat or contradict each other, and where."""

from typing import NamedTuple

from memory_hygiene.text.overlap.compare import difference, polarity, rivals, shared
from memory_hygiene.text.overlap.conflict import Conflict, conflict
from memory_hygiene.text.overlap.entails import MASK
from memory_hygiene.text.overlap.entry import Entry

_MOST_SENTENCES = 40  # of one text that are set against all of another's; beyond, only equal terms are looked up


class Match(NamedTuple):
    """A sentence of each text, by position."""

    a: int
    b: int
    likeness: float
    shared: float


class Verdict(NamedTuple):
    similarity: float
    repeats: list[Match]
    sure: bool
    conflicts: list[tuple[Match, Conflict]]


def matches(a: Entry, b: Entry) -> list[Match]:
    """The sentences that have much in common, the most alike first."""
    found = []
    far = {frozenset(y.terms): at for at, y in enumerate(b.sentences)} if len(b.sentences) > _MOST_SENTENCES else None
    for i, x in enumerate(a.sentences):
        near = range(len(b.sentences)) if far is None else [far[k] for k in [frozenset(x.terms)] if k in far]
        for j in near:
            y = b.sentences[j]
            weight = shared(x, y)
            if weight > 0.45 * min(x.weight, y.weight) or (max(len(x.terms), len(y.terms)) <= 2 and rivals(x, y)):
                found.append(Match(i, j, 2 * weight / (x.weight + y.weight), weight))
    return sorted(found, key=lambda match: -match.likeness)


def same_subject(a: Entry, b: Entry, match: Match) -> bool:
    ours, theirs = a.topic(match.a), b.topic(match.b)
    if b.is_about(ours) and a.is_about(theirs):
        return True
    # A rule that nothing limits holds for the other's subject too.
    x, y = a.sentences[match.a], b.sentences[match.b]
    return not (ours and theirs) and x.is_rule and y.is_rule and "refer" not in x.kinds | y.kinds


def judge(a: Entry, b: Entry, found: list[Match]) -> Verdict:
    weight = sum([value for key, value in a.terms.items() if key in b.terms])
    similarity = 2 * weight / ((a.weight + b.weight) or 1)
    repeats: list[Match] = []
    conflicts: list[tuple[Match, Conflict]] = []
    taken: set[tuple[bool, int]] = set()
    differs = sure = False
    for match in found:
        if (False, match.a) in taken and (True, match.b) in taken:
            continue
        first_choice = (False, match.a) not in taken and (True, match.b) not in taken
        taken.update(((False, match.a), (True, match.b)))
        x, y = a.sentences[match.a], b.sentences[match.b]
        if not same_subject(a, b, match):
            differs = differs or (
                first_choice and match.likeness >= 0.6 and bool(a.topic(match.a) and b.topic(match.b))
            )
        elif why := difference(x, y):
            clash = conflict(x, y) if first_choice else None
            if clash and a.is_about(b.topic(match.b)) and b.is_about(a.topic(match.a)):
                conflicts.append((match, clash))
            differs = differs or (first_choice and (match.likeness >= 0.5 or why == "negation"))
        elif MASK not in x.text + y.text and (strength := _strength(a, b, match)):
            repeats.append(match)
            sure = sure or (strength > 1 and polarity(x, y) != "unclear")
    if not differs and not conflicts and _alike(a, b, weight, similarity):
        repeats = repeats or [match for match in found if MASK not in a.sentences[match.a].text][:1]
        sure = sure or similarity >= 0.5 or (weight >= 6 and similarity >= 0.42)
    return Verdict(similarity, repeats, sure and bool(repeats), conflicts)


def _strength(a: Entry, b: Entry, match: Match) -> int:
    """How plainly two sentences with no telling difference say one thing: 0, 1 (perhaps) or 2."""
    x, y = a.sentences[match.a], b.sentences[match.b]
    contained = match.shared / min(x.weight, y.weight)
    alone = len(a.sentences) == len(b.sentences) == 1
    if match.shared < (1 if alone and match.likeness == 1 else 2):
        return 0
    if match.likeness >= (0.6 if match.shared >= 3 else 0.8 if not alone else 0.66):
        return 2
    if contained >= 0.8 and (match.shared >= 4 or (contained == 1 and x.is_rule and y.is_rule)):
        return 2
    return int(match.likeness >= 0.5 and match.shared >= 3)


def _alike(a: Entry, b: Entry, weight: float, similarity: float) -> bool:
    """Whether the texts as wholes are one, however their sentences are cut."""
    if weight < 3 or similarity < 0.38:
        return False
    x, y = a.sentences[0], b.sentences[0]
    return (b.is_about(x.subject()) or a.is_about(y.subject()) or similarity >= 0.55) and not rivals(x, y)
