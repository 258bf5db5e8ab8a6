"""Finds the repeats and contradictions among the texts of one store."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from memory_hygiene.detect.compare.candidates import candidates
from memory_hygiene.detect.compare.entails import MASK
from memory_hygiene.detect.compare.entry import Entry, Sentence, apart, owner_of, side_by_side
from memory_hygiene.detect.compare.pair import Verdict, judge, matches
from memory_hygiene.detect.compare.removal import Place, choose_cuts, less
from memory_hygiene.detect.compare.values import Overlap, Text
from memory_hygiene.detect.compare.words import reader_for
from memory_hygiene.model import Span

_MOST_CLAUSES = 200  # a longer text is compared by its start, and is never cut
_HELD = 4096  # texts that are kept taken apart; others are read again when needed


def find_overlaps(texts: Sequence[Text]) -> list[Overlap]:
    """Every repeat and contradiction, by `drop`. All removable spans can be cut at once."""
    copies = _copies(texts)
    distinct = [number for number, text in enumerate(texts) if text.clauses and number not in copies]
    found: list[Overlap] = []
    if len(distinct) > 1:
        huge = {number for number in distinct if len(texts[number].clauses) > _MOST_CLAUSES}
        short = [
            replace(one, clauses=one.clauses[:_MOST_CLAUSES]) if at in huge else one for at, one in enumerate(texts)
        ]
        reader = reader_for(texts[number].text for number in distinct)
        owner = owner_of(texts, reader)
        entry_at = lru_cache(_HELD)(lambda number: Entry(short[number], reader, owner))
        pairs = candidates([short[number] for number in distinct], reader)
        found = _compare(entry_at, ((distinct[a], distinct[b]) for a, b in pairs), huge)
    cuts: dict[int, list[Overlap]] = {}
    for overlap in found:
        if overlap.removable:
            cuts.setdefault(overlap.drop, []).append(overlap)
    for copy, original in copies.items():
        found += _as_copy(texts, copy, original, cuts.get(original, []))
    return sorted(found, key=lambda overlap: (overlap.drop, not overlap.removable, overlap.keep, overlap.kind))


def _copies(texts: Sequence[Text]) -> dict[int, int]:
    """Each text that repeats another letter for letter, with the one that stays."""
    first: dict[tuple[str, tuple[str, ...], tuple[Span, ...]], int] = {}
    copies = {}
    for number in sorted(range(len(texts)), key=lambda number: -texts[number].rank):
        text = texts[number]
        if text.clauses and MASK not in text.text:
            original = first.setdefault((text.text, text.scope, text.clauses), number)
            if original != number:
                copies[number] = original
    return copies


def _as_copy(texts: Sequence[Text], copy: int, original: int, cuts: list[Overlap]) -> Iterator[Overlap]:
    """A copy goes entirely. Where its original is cut too, it points to what stays in the original's stead."""
    yield from (replace(overlap, drop=copy) for overlap in cuts)
    if left := less(texts[copy].clauses, [span for overlap in cuts for span in overlap.drop_spans]):
        yield Overlap("duplicate", copy, original, left, left, True, True, 1.0, "the same words")


def _compare(entry_at: Callable[[int], Entry], pairs: Iterable[tuple[int, int]], huge: set[int]) -> list[Overlap]:
    found: list[Overlap] = []
    cuttable: dict[tuple[int, int], float] = {}
    for first, second in pairs:
        a, b = entry_at(first), entry_at(second)
        elsewhere = apart(a, b)
        if elsewhere and side_by_side(a, b):
            continue
        verdict = judge(a, b, matches(a, b))
        if elsewhere:
            repeats = [
                match for match in verdict.repeats if _holds_anywhere(a.sentences[match.a], b.sentences[match.b])
            ]
            if repeats and not verdict.conflicts:
                found.append(_duplicate(first, a, second, b, verdict._replace(repeats=repeats)))
            continue
        if verdict.conflicts:
            found.append(_contradiction(first, a, second, b, verdict))
        elif verdict.repeats:
            found.append(_duplicate(first, a, second, b, verdict))
        if huge.isdisjoint((first, second)):
            cuttable[first, second] = verdict.similarity
    removable = _removable(choose_cuts(entry_at, cuttable), cuttable)
    return removable + _still_news(found, removable, entry_at)


def _holds_anywhere(x: Sentence, y: Sentence) -> bool:
    """What the user wants, and what is said of one path, hold under any topic. The rest is left to its heading."""
    return "wish" in x.kinds | y.kinds or any(
        "/" in word.loose and word.loose in y.terms for word in x.of_kind("literal")
    )


def _removable(cuts: list[tuple[Place, Place]], similarity: dict[tuple[int, int], float]) -> list[Overlap]:
    spans: dict[tuple[int, int], tuple[set[Span], set[Span]]] = {}
    for (drop, ours), (keep, theirs) in cuts:
        dropped, kept = spans.setdefault((drop, keep), (set(), set()))
        dropped.update(ours)
        kept.update(theirs)
    found = []
    for (drop, keep), (dropped, kept) in spans.items():
        alike = round(similarity.get((min(drop, keep), max(drop, keep)), 1.0), 2)
        sides = tuple(sorted(dropped)), tuple(sorted(kept))
        found.append(Overlap("duplicate", drop, keep, *sides, True, True, alike, "the other says all of it"))
    return found


def _still_news(found: list[Overlap], removable: list[Overlap], entry_at: Callable[[int], Entry]) -> list[Overlap]:
    """The other overlaps, less those that the cuts settle, and for each text only its nearest repeats."""
    settled = {frozenset((overlap.drop, overlap.keep)) for overlap in removable}
    gone = {(overlap.drop, span) for overlap in removable for span in overlap.drop_spans}
    news = []
    repeats: Counter[int] = Counter()
    for overlap in sorted(found, key=lambda overlap: (not overlap.sure, -overlap.similarity)):
        if all((overlap.drop, span) in gone for span in overlap.drop_spans):
            continue
        if all((overlap.keep, span) in gone for span in overlap.keep_spans):
            continue
        if overlap.kind == "duplicate":
            if frozenset((overlap.drop, overlap.keep)) in settled or repeats[overlap.drop] >= 1 + overlap.sure:
                continue
            repeats[overlap.drop] += 1
        news.append(overlap)
    return news


def _duplicate(first: int, a: Entry, second: int, b: Entry, verdict: Verdict) -> Overlap:
    """The side to give up is the one with nothing of its own, and then the one that says less."""
    sides = []
    for number, entry, other, places in (
        (first, a, b, sorted({match.a for match in verdict.repeats})),
        (second, b, a, sorted({match.b for match in verdict.repeats})),
    ):
        sentences = [entry.sentences[at] for at in places]
        own = any(_has_own(sentence, other) for sentence in sentences)
        sides.append((own, sum(one.weight for one in sentences), entry.source.rank, -number, entry.spans(places)))
    (own, _, _, drop, ours), (_, _, _, keep, theirs) = sorted(sides)
    reason = "the same in other words" if verdict.sure else "much the same words"
    return Overlap(
        "duplicate", -drop, -keep, ours, theirs, verdict.sure, False, round(verdict.similarity, 2), reason, not own
    )


def _has_own(sentence: Sentence, other: Entry) -> bool:
    """Whether it holds a value, a name or a prohibition that the other text lacks."""
    exacts = {key for theirs in other.sentences for key in theirs.exacts}
    values = (word for word in sentence.content if word.kind != "term" or word.exact in sentence.names)
    return any(word.exact not in exacts for word in values) or (
        sentence.negated and not any(theirs.negated for theirs in other.sentences)
    )


def _contradiction(first: int, a: Entry, second: int, b: Entry, verdict: Verdict) -> Overlap:
    match, conflict = max(verdict.conflicts, key=lambda found: found[1].sure)
    ours, theirs = a.spans([match.a]), b.spans([match.b])
    dated = all(any(sentence.dates for sentence in entry.sentences) for entry in (a, b))
    if _age(a, match.a, dated) > _age(b, match.b, dated):
        sides = second, first, theirs, ours
    else:
        sides = first, second, ours, theirs
    return Overlap("contradiction", *sides, conflict.sure, False, round(match.likeness, 2), conflict.reason)


def _age(entry: Entry, at: int, dated: bool) -> tuple[str, bool, int]:
    """Sorts the older first: by the dates that both give, a word such as "now", and then the caller's rank."""
    dates = [day for sentence in entry.sentences for day in sentence.dates] if dated else []
    return max(dates, default=""), "now" in entry.sentences[at].kinds, entry.source.rank
