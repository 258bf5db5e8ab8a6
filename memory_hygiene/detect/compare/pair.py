"""Judges two texts against each other: do they repeat or contradict each other, and where."""

from math import sqrt
from typing import NamedTuple

from memory_hygiene.detect.compare.compare import difference, likeness, polarity, rivals, shared
from memory_hygiene.detect.compare.conflict import Conflict, conflict, refusal
from memory_hygiene.detect.compare.entails import MASK
from memory_hygiene.detect.compare.entry import Entry
from memory_hygiene.detect.compare.statement import CONDITIONS, Statement

_MUCH = 0.42  # a cosine
_MOST = 0.6  # of the shorter text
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
            if weight > 0.32 * min(x.weight, y.weight) or (max(len(x.terms), len(y.terms)) <= 2 and rivals(x, y)):
                found.append(Match(i, j, 2 * weight / (x.weight + y.weight), weight))
    return sorted(found, key=lambda match: -match.likeness)


def same_subject(a: Entry, b: Entry, match: Match) -> bool:
    labels = [[word.low for word in words] for words in (a.label_over(match.a), b.label_over(match.b))]
    if len(labels[0]) > 1 and labels[0] != labels[1] and labels[0][:-1] == labels[1][:-1]:
        return False  # "project alpha" and "project beta"
    ours, theirs = a.topic(match.a), b.topic(match.b)
    if b.is_about(ours) and a.is_about(theirs):
        return True
    # A rule that nothing limits holds for the other's subject too.
    x, y = a.sentences[match.a], b.sentences[match.b]
    return not (ours and theirs) and x.is_rule and y.is_rule and "refer" not in x.kinds | y.kinds


def judge(a: Entry, b: Entry, found: list[Match]) -> Verdict:
    weight = sum([value for key, value in a.terms.items() if key in b.terms])
    similarity = 2 * weight / ((a.weight + b.weight) or 1)
    agreeing, conflicts, differs = _sort_out(a, b, found)
    conflicts = conflicts or _refusals(a, b)
    strengths = [_strength(a, b, match) for match in agreeing]
    repeats = [match for match, strength in zip(agreeing, strengths, strict=True) if strength]
    sure = 2 in strengths
    if agreeing and not differs and not conflicts:
        # The texts may be one though no two sentences are, or a long one may say a short one in passing.
        within = sum(match.shared for match in agreeing) >= 3 and weight >= max(3, 0.6 * min(a.weight, b.weight))
        if within or _alike(a, b, weight, similarity):
            repeats = repeats or agreeing
            sure = sure or within or similarity >= (0.4 if weight >= 5 and agreeing[0].likeness >= 0.45 else 0.5)
    if not (sure or differs or conflicts) and _share_much(a, b, weight):
        repeats, sure = repeats or agreeing or [match for match in found[:1] if _is_clear(a, b, match)], True
    return Verdict(similarity, repeats, sure and bool(repeats), conflicts)


def _share_much(a: Entry, b: Entry, weight: float) -> bool:
    """Whether two texts have so much of their vocabulary in common that they are one note, written twice."""
    x, y = a.sentences[0], b.sentences[0]
    labels = sum(word.weight for word in x.label if word in y.label)
    enough = min(_MUCH * sqrt(a.weight * b.weight), _MOST * min(a.weight, b.weight))
    return weight - labels >= 3 and weight >= enough and not rivals(x, y)


def _is_clear(a: Entry, b: Entry, match: Match) -> bool:
    x, y = a.sentences[match.a], b.sentences[match.b]
    return MASK not in x.text + y.text and not difference(x, y) and same_subject(a, b, match)


def _refusals(a: Entry, b: Entry) -> list[tuple[Match, Conflict]]:
    return [
        (Match(*((i, j) if one is a else (j, i)), likeness(x, y), shared(x, y)), clash)
        for one, other in ((a, b), (b, a))
        for i, x in enumerate(one.sentences[:_MOST_SENTENCES])
        if x.negated and len(x.names) > 1
        for j, y in enumerate(other.sentences[:_MOST_SENTENCES])
        if (clash := refusal(x, y, other.terms.keys()))
    ]


def _sort_out(a: Entry, b: Entry, found: list[Match]) -> tuple[list[Match], list[tuple[Match, Conflict]], bool]:
    """The matches that agree, those that conflict, and whether any tells the two texts apart."""
    agreeing: list[Match] = []
    conflicts: list[tuple[Match, Conflict]] = []
    ours: set[int] = set()
    theirs: set[int] = set()
    differs = False
    one_subject = any(m.a == m.b == 0 and m.shared >= 2 and _open_alike(a, b) for m in found if len(found) > 1)
    for match in found:
        if match.a in ours and match.b in theirs:
            continue
        first_choice = match.a not in ours and match.b not in theirs
        ours.add(match.a)
        theirs.add(match.b)
        x, y = a.sentences[match.a], b.sentences[match.b]
        if not (same_subject(a, b, match) or (one_subject and 0 in match[:2])):
            differs |= first_choice and match.likeness >= 0.6 and bool(a.topic(match.a) and b.topic(match.b))
        elif (why := difference(x, y)) and not (why == "scope" and _said_nearby(x, y, a, b)):
            clash = conflict(x, y) if first_choice else None
            if clash and a.is_about(b.topic(match.b)) and b.is_about(a.topic(match.a)):
                conflicts.append((match, clash))
            differs |= first_choice and (match.likeness >= 0.5 or why == "negation")
        elif MASK not in x.text + y.text and polarity(x, y) != "unclear":
            agreeing.append(match)
    return agreeing, conflicts, differs


def _open_alike(a: Entry, b: Entry) -> bool:
    return not difference(a.sentences[0], b.sentences[0])


def _said_nearby(x: Statement, y: Statement, a: Entry, b: Entry) -> bool:
    """Whether what seems to limit one sentence stands in another sentence of the other text."""
    longer, other = (x, b) if x.weight > y.weight else (y, a)
    named = all(word.loose in other.terms for word in longer.names.values())
    return len(other.sentences) > 1 and bool(longer.names) and named and longer.kinds.isdisjoint(CONDITIONS)


def _strength(a: Entry, b: Entry, match: Match) -> int:
    """How plainly two sentences with no telling difference say one thing: 0, 1 (perhaps) or 2."""
    x, y = a.sentences[match.a], b.sentences[match.b]
    contained = match.shared / min(x.weight, y.weight)
    alone = len(a.sentences) == len(b.sentences) == 1
    if match.shared < (1 if alone and match.likeness == 1 else 2):
        return 0
    if match.likeness >= (0.6 if match.shared >= 3 or (x.mood and y.mood) else 0.8 if not alone else 0.66):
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
