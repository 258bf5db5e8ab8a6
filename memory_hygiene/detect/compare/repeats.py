"""Finds exact and filler-only repeats: the only ones that can be cut unread."""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cache

from memory_hygiene.detect.compare.statements import (
    MASK,
    Statement,
    can_go,
    clause_spans,
    opens_as_rule,
    statements,
    subject_of,
)
from memory_hygiene.detect.compare.terms import has
from memory_hygiene.detect.compare.values import Overlap, Text
from memory_hygiene.text.spans import SpanSet

Place = tuple[int, int]  # a text, and a sentence of it

_MOST_TRIED = 4  # copies of a sentence, under different headings or topics, that a further copy is set against
_FEWEST_WORDS = 2


class _Repeats:
    """Takes the texts one by one, from the one most worth keeping. Only what stays can stand for a repeat."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self._texts = texts
        self._statements, self._subject_of = cache(statements), cache(subject_of)
        self._copies: dict[tuple[object, ...], dict[int, Place]] = {}
        self._staying: defaultdict[tuple[str, ...], list[Place]] = defaultdict(list)

    def _said(self, number: int) -> list[Statement]:
        return self._statements(self._texts[number].text)

    def _subject(self, number: int) -> frozenset[str]:
        return self._subject_of(self._texts[number].scope)

    def turn(self, number: int) -> tuple[int, ...]:
        """A rule stays where it holds most widely, a longer entry stays whole, and a field stays in the profile."""
        text, said = self._texts[number], self._said(number)
        firm = sum(has(one.terms, "firm") for one in said)
        field = text.profile and any(one.label for one in said[:1])
        return bool(self._subject(number)), -len(said), -firm, not field, -text.rank, number

    def _stands_for(self, place: Place, drop: int, one: Statement) -> bool:
        keep, at = place
        twin, *following = self._said(keep)[at : at + 2]
        if twin.listed or any(other.leans_back for other in following):
            return False
        everywhere = one.is_general and not self._subject(keep) and not twin.topic
        same_topic = self._subject(drop) == self._subject(keep) and one.topic == twin.topic
        return everywhere or (same_topic and not one.leans_back)

    def _twins(self, drop: int) -> dict[int, Place]:
        """The sentences that can go, each with the one that stays in its stead."""
        found = {}
        for at, one in enumerate(self._said(drop)):
            if MASK not in one.text and sum(term.is_a("word") for term in one.terms) >= _FEWEST_WORDS:
                places = (place for place in self._staying[one.spelling] if self._stands_for(place, drop, one))
                if twin := next(places, None):
                    found[at] = twin
        return {at: found[at] for at in can_go(self._said(drop), found)}

    def take(self, number: int) -> list[Overlap]:
        text, said = self._texts[number], self._said(number)
        whole = (self._subject(number), *(one.spelling for one in said))
        if whole in self._copies and MASK not in text.text:
            return self._overlaps(number, self._copies[whole])
        twins, leaving = self._twins(number), SpanSet(text.leaving)
        self._copies[whole] = {at: twins.get(at, (number, at)) for at in range(len(said))}
        for at, one in enumerate(said):
            places = self._staying[one.spelling]
            if at not in twins and not leaving.touches(one.span) and len(places) < _MOST_TRIED:
                places.append((number, at))
        return self._overlaps(number, twins)

    def _overlaps(self, drop: int, twins: dict[int, Place]) -> list[Overlap]:
        by_keep = defaultdict(list)
        for ours, (keep, theirs) in twins.items():
            by_keep[keep].append((ours, theirs))
        found = []
        for keep, pairs in by_keep.items():
            dropped, kept = (
                clause_spans(self._texts[number], [self._said(number)[at] for at in sorted(set(places))])
                for number, places in zip((drop, keep), zip(*pairs, strict=True), strict=True)
            )
            if dropped and kept:
                found.append(Overlap("duplicate", drop, keep, dropped, kept, True, True, 1.0, "the same words"))
        return found


def _may_repeat(texts: Sequence[Text], sentence_keys: Sequence[Sequence[Set[str]]]) -> set[int]:
    """The texts that are worth reading. A repeat rests on a shared sentence with no topic before it in one of them."""
    holders = defaultdict(set)
    for number, (text, sentences) in enumerate(zip(texts, sentence_keys, strict=True)):
        # What is struck out says nothing, and a lead-in belongs to the list below it.
        if "~~" not in text.text and not text.text.rstrip("*_ ").endswith((":", "：")):
            for keys in sentences:
                holders[frozenset(keys)].add(number)
    return {
        number
        for keys, numbers in holders.items()
        if len(numbers) > 1 and len(keys) >= _FEWEST_WORDS
        if any(sentence_keys[one][0] == keys or opens_as_rule(texts[one].text) for one in numbers)
        for number in numbers
    }


def find_repeats(texts: Sequence[Text], sentence_keys: Sequence[Sequence[Set[str]]]) -> list[Overlap]:
    """All of them can be cut at once. `sentence_keys` has the search keys of each sentence of each text."""
    repeats = _Repeats(texts)
    turns = sorted(_may_repeat(texts, sentence_keys), key=repeats.turn)
    return [overlap for number in turns for overlap in repeats.take(number)]
