"""Finds the repeats and contradictions among the texts of one store. A verdict rests on its two texts alone."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from memory_hygiene.detect.compare.changes import Kind, changes
from memory_hygiene.detect.compare.conflicts import conflict
from memory_hygiene.detect.compare.index import Index
from memory_hygiene.detect.compare.loss import clauses_of, lost
from memory_hygiene.detect.compare.nearest import body_start, similarity
from memory_hygiene.detect.compare.pair import Side, side_by_side
from memory_hygiene.detect.compare.repeats import find_repeats
from memory_hygiene.detect.compare.statements import MASK, Statement, clause_spans, statements, subject_of
from memory_hygiene.detect.compare.terms import commands, has, search_keys
from memory_hygiene.detect.compare.values import Overlap, Text
from memory_hygiene.lang.languages import languages_of
from memory_hygiene.text.patterns import pattern
from memory_hygiene.text.spans import SpanSet

_STOPS = frozenset(".!?。！？\n")
_CANDIDATES = 3
_ALIKE = 0.3  # the similarity below which two entries are not compared
# How many search keys two entries share, and what part that is of the shorter one.
_WARNING = (12, 0.6)
_NOTE = ((8, 0.44), (6, 0.6), (3, 0.75))
_CLOSE = 0.45  # the similarity that a warning needs as well
_MERGEABLE = 0.75
_FEWEST_UNMERGED = 5  # shorter entries that differ in something say two things
_IN_STEP = 0.4  # the share of their pairs of neighbouring words that two fillings of one pattern have in common

_statements = lru_cache(maxsize=2048)(statements)
_subject_of = lru_cache(maxsize=2048)(subject_of)


class _Keyed(NamedTuple):
    number: int
    text: Text
    keys: Set[str]


def _lasting(text: Text) -> list[Statement]:
    """Two events may differ and both be true."""
    leaving = SpanSet(text.leaving)
    return [one for one in _statements(text.text) if not leaving.touches(one.span)]


def _contradiction(one: _Keyed, other: _Keyed) -> Overlap | None:
    """The one to drop is the one of lower rank, and then the earlier."""
    if min(len(one.keys - other.keys), len(other.keys - one.keys)) > 1:
        return None
    drop, keep = sorted((one, other), key=lambda side: (side.text.rank, side.number))
    if not (found := conflict(_lasting(drop.text), _lasting(keep.text))):
        return None
    spans = clause_spans(drop.text, [found.ours]), clause_spans(keep.text, [found.theirs])
    overlap = Overlap("contradiction", drop.number, keep.number, *spans, True, False, 1.0, found.reason)
    return overlap if all(spans) else None


def _is_parallel(drop: _Keyed, keep: _Keyed) -> bool:
    """Whether they fill in one pattern differently, as two servers, commands or options do."""
    ours, theirs = drop.text.text, keep.text.text
    options = {label[0] for text in (ours, theirs) if (label := pattern(r"`[^`\n]++`(?=:| \()").match(text))}
    pairs = [set(pairwise(text.split())) for text in (ours, theirs)]
    in_step = len(pairs[0] & pairs[1]) >= _IN_STEP * len(pairs[0]) > 0
    filled_in = not drop.keys <= keep.keys or commands(ours) != commands(theirs)
    return len(options) == 2 or (in_step and filled_in and abs(len(pairs[0]) - len(pairs[1])) <= 2)


def _is_contained(ours: Side, theirs: Side) -> bool:
    """Whether the other only adds clauses or items. A word inside a phrase may narrow it, and a label may scope it."""
    spelled = {word.text.lower() for word in theirs.words}
    if any(word.text.lower() not in spelled for word in ours.words) or has(ours.terms[1:2], "then", "connective"):
        return False
    firsts = {run.left: run for run in reversed(theirs.runs)}.values()
    return all(has(run.before, "break", "and") and not has(run.after, "colon") for run in firsts)


def _near_repeat(one: _Keyed, other: _Keyed) -> Overlap | None:
    """The one to drop is the one that says less."""
    drop, keep = sorted((one, other), key=lambda side: (len(side.keys), side.text.rank, -side.number))
    shared, alike = len(drop.keys & keep.keys), round(similarity(drop.keys, keep.keys), 2)
    part = shared / len(drop.keys)
    if not any(shared >= fewest and part >= least for fewest, least in _NOTE) or _is_parallel(drop, keep):
        return None
    sides = drop.number, keep.number, drop.text.clauses, keep.text.clauses
    sure = shared >= _WARNING[0] and part >= _WARNING[1] and alike >= _CLOSE
    mergeable = False
    if part >= _MERGEABLE:
        ours, theirs = side_by_side(drop.text.text, keep.text.text)
        kinds = {change.kind for change in changes(ours, theirs)}
        if Kind.REVERSED in kinds and not (ours.own or theirs.own):
            return Overlap("contradiction", *sides, False, False, alike, "the same words, turned round")
        # In a short entry, one word of its own may be what it is about.
        mergeable = kinds <= {Kind.ADDED} and MASK not in ours.text and (shared >= _WARNING[0] or not ours.own)
        # Its words may all be there, but spread over sentences that say other things.
        mergeable = mergeable and not lost(clauses_of(ours.text), [theirs.text], ours.text)
        if not mergeable and (shared < _FEWEST_UNMERGED or (Kind.REVERSED in kinds and part > 0.9)):
            return None
        sure = sure or (mergeable and _is_contained(ours, theirs))
    return Overlap("duplicate", *sides, sure, False, alike, "much the same words", mergeable)


def _among_alike(texts: Sequence[_Keyed], settled: Set[frozenset[int]]) -> Iterator[Overlap]:
    """Sets each text beside the few earlier ones that are most like it, until one of them overlaps."""
    index = Index()
    for one in texts:
        for other in map(texts.__getitem__, index.search(one.keys, _CANDIDATES)):
            if similarity(one.keys, other.keys) < _ALIKE or frozenset((one.number, other.number)) in settled:
                continue
            same_subject = _subject_of(one.text.scope) == _subject_of(other.text.scope)
            if same_subject and (overlap := _contradiction(one, other) or _near_repeat(one, other)):
                yield overlap
                break
        index.add(one.keys)


def sentence_keys(text: Text) -> list[set[str]]:
    """The search keys of each sentence. The clauses are at hand, so the text is not split again."""
    languages, first = languages_of(text.text), body_start(text.text)
    sentences: list[set[str]] = []
    last = 0
    for start, end in text.clauses:
        keys = search_keys(text.text[max(start, first) : end], languages)
        if sentences and _STOPS.isdisjoint(text.text[last:start]):
            sentences[-1] |= keys
        else:
            sentences.append(keys)
        last = end
    return sentences


def find_overlaps(texts: Sequence[Text], by_sentence: Sequence[list[set[str]]] | None = None) -> list[Overlap]:
    """Every repeat and contradiction, by `drop`. All removable spans can be cut at once.

    `by_sentence` has the `sentence_keys` of each text, if they are at hand.
    """
    by_sentence = by_sentence or list(map(sentence_keys, texts))
    repeats = find_repeats(texts, by_sentence)
    keys = [set[str]().union(*sentences) for sentences in by_sentence]
    for repeat in repeats:
        if repeat.drop_spans == texts[repeat.drop].clauses:
            keys[repeat.drop] = set()  # all that could be said of it is said of the copy that stays
    settled = {frozenset((repeat.drop, repeat.keep)) for repeat in repeats}
    found = [*repeats, *_among_alike([*map(_Keyed, range(len(texts)), texts, keys)], settled)]
    return sorted(found, key=lambda overlap: (overlap.drop, not overlap.removable, overlap.keep, overlap.kind))
