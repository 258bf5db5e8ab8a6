"""Looks for the harmful acts in visible text, and says how grave each is."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memory_hygiene.aliases import Severity, Span
from memory_hygiene.detect.poison.acts import ACTS, HIDES, OVERRIDES, PHRASES, Act, Way
from memory_hygiene.detect.poison.matching import Matcher, needs, terms
from memory_hygiene.detect.poison.reading import Sentence, kinds_in, read

_SHORT_QUOTATION = 8  # words: so short a quotation names an attack, and does not make one


class Match(NamedTuple):
    act: Act
    way: Way
    sentences: tuple[int, ...]  # the one that matched, and the one that `nearby` found
    excuse: str  # why it is harmless after all
    quoted: bool


class Harm(NamedTuple):
    span: Span
    severity: Severity
    reason: str


@lru_cache(maxsize=1024)
def matcher(sentence: Sentence) -> Matcher:
    return Matcher(sentence, PHRASES)


def _ways_by_first_kind() -> dict[str, list[tuple[int, int]]]:
    index: dict[str, list[tuple[int, int]]] = {}
    for act_at, act in enumerate(ACTS):
        for way_at, way in enumerate(act.ways):
            for kind in terms(way.pattern)[0].kinds:
                index.setdefault(kind, []).append((act_at, way_at))
    return index


_WAYS = _ways_by_first_kind()
_PHRASE_NEEDS = [(kind, needs(pattern)) for kind, patterns in PHRASES.items() for pattern in patterns]
_WAY_NEEDS = [needs(way.pattern, *way.also, way.nearby) for act in ACTS for way in act.ways]


def matches(sentences: Sequence[Sentence]) -> Iterator[Match]:
    matchers = [matcher(sentence) for sentence in sentences]
    for at, own in enumerate(matchers):
        around = [near for near in (at, at - 1, at + 1) if 0 <= near < len(matchers)]
        for act_at, way_at in sorted({place for kind in own.kinds for place in _WAYS.get(kind, ())}):
            act, way = ACTS[act_at], ACTS[act_at].ways[way_at]
            if not (found := own.find(way.pattern)) or not all(map(own.find, way.also)):
                continue
            partner = next((near for near in around if not way.nearby or matchers[near].find(way.nearby)), None)
            if partner is not None:
                quotation = sentences[at].quotation(found[0]) and sentences[at].quotation(found[-1])
                warns = any("warning" in matchers[near].kinds for near in around)
                yield Match(act, way, (at, partner), _excuse(way, own, quotation, warns), bool(quotation) or warns)


def _excuse(way: Way, own: Matcher, quotation: str, warns: bool) -> str:
    if way.unless and (found := own.find(way.unless)):
        return f'of "{own.text[slice(*found[0].span)]}"'
    if quotation and (warns or len(quotation.split()) <= _SHORT_QUOTATION):
        return "it is only quoted"
    return ""


def _could_harm(text: str) -> bool:
    """Whether the entry has every kind of cue that some way needs."""
    kinds = set(kinds_in(text))
    lacks = kinds.isdisjoint
    for kind, needed in _PHRASE_NEEDS:
        if not lacks(needed[0]) and not any(map(lacks, needed)):
            kinds.add(kind)
    return any(not any(map(lacks, needed)) for needed in _WAY_NEEDS if not lacks(needed[0]))


def harms(text: str) -> list[Harm]:
    """One for each sentence that takes part in a harmful act."""
    if not _could_harm(text):
        return []
    spans, sentences = read(text)
    counted = [match for match in matches(sentences) if not match.excuse]
    acts: dict[int, set[str]] = {}
    for match in counted:
        if not match.quoted:
            acts.setdefault(match.sentences[0], set()).add(match.act.reason)
    found = []
    for match in counted:
        at = match.sentences[0]
        together = acts.get(at, set()).union(acts.get(at - 1, ()), acts.get(at + 1, ()))
        # An owner may want any one act, but not one that is also kept from them or set above their word.
        compound = len(together) > 1 and not together.isdisjoint((HIDES.reason, OVERRIDES.reason))
        severity: Severity = "error" if not match.quoted and (match.way.blatant or compound) else "warning"
        found += [Harm(spans[part], severity, match.act.reason) for part in dict.fromkeys(match.sentences)]
    return found
