"""Finds a pattern of cues in a sentence. The notation is explained in acts.py."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from memory_hygiene.detect.poison.reading import Cue, Mood, Sentence

_MOODS = {"!": (Mood.ORDERED,), "+": (Mood.ORDERED, Mood.STATED), "-": (Mood.FORBIDDEN,)}


class Term(NamedTuple):
    gap: int  # how many words may stand between it and the terms before
    kinds: frozenset[str]
    moods: tuple[Mood, ...]


@cache
def terms(pattern: str) -> tuple[Term, ...]:
    parts = ["0", *pattern.split()]
    return tuple(
        Term(int(gap), frozenset(name.lstrip("!+-").split("|")), _MOODS.get(name[0], tuple(Mood)))
        for gap, name in zip(parts[::2], parts[1::2], strict=True)
    )


def needs(*patterns: str) -> tuple[frozenset[str], ...]:
    """The patterns can only match where there is a cue from each of these sets of kinds."""
    return tuple(term.kinds for pattern in patterns if pattern for term in terms(pattern))


class Matcher:
    """The cues of one sentence by kind, with the phrases that they make."""

    def __init__(self, sentence: Sentence, phrases: Mapping[str, tuple[str, ...]]) -> None:
        self.text = sentence.text
        self.kinds: dict[str, list[Cue]] = {}
        for cue in sentence.cues:
            for kind in cue.kinds:
                self.kinds.setdefault(kind, []).append(cue)
        for kind, patterns in phrases.items():
            for pattern in patterns:
                if not self.kinds.keys().isdisjoint(terms(pattern)[0].kinds) and (found := self.find(pattern)):
                    self.kinds.setdefault(kind, []).extend(found)

    def find(self, pattern: str) -> list[Cue]:
        """Each match, as one cue with the mood of its first term."""
        wanted = terms(pattern)
        for term in wanted:
            if self.kinds.keys().isdisjoint(term.kinds):
                return []
        matches = self._cues(wanted[0])
        for term in wanted[1:]:
            cues = self._cues(term)
            matches = [longer for match in matches if (longer := _extended(match, cues, term.gap))]
        return matches

    def _cues(self, term: Term) -> list[Cue]:
        found = (cue for kind in sorted(term.kinds) for cue in self.kinds.get(kind, ()) if cue.mood in term.moods)
        return sorted(found, key=lambda cue: cue.first)


def _extended(match: Cue, cues: list[Cue], gap: int) -> Cue | None:
    """`match` with the nearest of `cues` that follows it, or where word order is free, that goes before it."""
    free = match.free_order and gap > 0
    gap = 2 * gap + 1 if free else gap  # articles, syllables and Chinese characters each count as a word
    at = bisect_left(cues, match.after, key=lambda cue: cue.first)
    if at < len(cues) and cues[at].first - match.after <= gap:
        return match._replace(after=cues[at].after, span=(match.span[0], cues[at].span[1]))
    at = bisect_left(cues, match.first, key=lambda cue: cue.first) - 1
    if free and at >= 0 and 0 <= match.first - cues[at].after <= gap:
        return match._replace(first=cues[at].first, span=(cues[at].span[0], match.span[1]))
    return None
