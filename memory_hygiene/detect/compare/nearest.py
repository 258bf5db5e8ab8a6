"""Picks, among several texts, the one that a text is most like."""

from collections import Counter
from collections.abc import Sequence, Set
from math import log

from memory_hygiene.detect.compare.terms import search_keys
from memory_hygiene.text.patterns import pattern

_WORTH_SHOWING = 0.4
_CLEAR_LEAD = 1.5
_IMPORT_PREFIX = r"(?:[^\n>:]{1,80} > ){1,6}[^\n>:]{1,80}: "  # Title > Section: which all its entries share


def body_start(text: str) -> int:
    prefix = pattern(_IMPORT_PREFIX).match(text) if " > " in text else None
    return prefix.end() if prefix else 0


def _body_keys(text: str) -> set[str]:
    return search_keys(text[body_start(text) :])


def similarity(one: Set[str], other: Set[str]) -> float:
    """From 0 to 1."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def closest(text: str, others: Sequence[str]) -> tuple[int, float] | None:
    """The nearest twin and its similarity from 0 to 1, if it is near enough to be worth showing."""
    ours = _body_keys(text)
    best, score = 0, 0.0
    for number, theirs in enumerate(map(_body_keys, others)):
        if (len(ours & theirs) > 1 or ours == theirs) and (alike := similarity(ours, theirs)) > score:
            best, score = number, alike
    return (best, round(score, 2)) if score >= _WORTH_SHOWING else None


def best_match(text: str, candidates: Sequence[str]) -> int | None:
    """The skill, given as "name description", that a procedure clearly belongs to."""
    ours = search_keys(text)
    described = [search_keys(candidate) for candidate in candidates]
    counts = Counter(key for keys in described for key in keys & ours)
    scores = []
    for number, (candidate, keys) in enumerate(zip(candidates, described, strict=True)):
        name = search_keys(candidate.strip().partition(" ")[0])
        both = sorted(keys & ours)
        named = len(name & ours) / (len(name) or 1)
        # Its whole name, or some of its name and a good part of its description, or most of its description.
        if (named == 1 and len(both) > 1) or len(both) >= max(3, (0.3 if named else 0.6) * len(keys)):
            rarity = sum((2 if key in name else 1) * log(1 + len(candidates) / counts[key]) for key in both)
            scores.append((rarity, number))
    scores.sort(reverse=True)
    return scores[0][1] if scores and (len(scores) == 1 or scores[0][0] >= _CLEAR_LEAD * scores[1][0]) else None
