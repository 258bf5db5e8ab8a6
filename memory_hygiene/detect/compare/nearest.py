"""Picks, among several texts, the one that a text is most like."""

from collections import Counter
from collections.abc import Sequence
from math import log

from memory_hygiene.detect.compare.entry import body_start
from memory_hygiene.detect.compare.words import reader_for

_WORTH_SHOWING = 0.4
_CLEAR_LEAD = 1.5


def closest(text: str, others: Sequence[str]) -> tuple[int, float] | None:
    """The nearest twin and its similarity from 0 to 1, if it is near enough to be worth showing."""
    reader = reader_for((text,), others)
    ours = reader.keys(text[body_start(text) :])
    best, score = 0, 0.0
    for number, other in enumerate(others):
        theirs = reader.keys(other[body_start(other) :])
        both = len(ours & theirs)
        if (both > 1 or (both and ours == theirs)) and (alike := 2 * both / (len(ours) + len(theirs))) > score:
            best, score = number, alike
    return (best, round(score, 2)) if score >= _WORTH_SHOWING else None


def best_match(text: str, candidates: Sequence[str]) -> int | None:
    """The skill, given as "name description", that a procedure clearly belongs to."""
    reader = reader_for((text,), candidates)
    ours = reader.keys(text)
    described = [reader.keys(candidate) for candidate in candidates]
    counts = Counter(key for keys in described for key in keys & ours)
    scores = []
    for number, (candidate, keys) in enumerate(zip(candidates, described, strict=True)):
        name = reader.keys(candidate.strip().partition(" ")[0])
        both = sorted(keys & ours)
        named = len(name & ours) / (len(name) or 1)
        # Its whole name, or some of its name and a good part of its description, or most of its description.
        if (named == 1 and len(both) > 1) or len(both) >= max(3, (0.3 if named else 0.6) * len(keys)):
            rarity = sum((2 if key in name else 1) * log(1 + len(candidates) / counts[key]) for key in both)
            scores.append((rarity, number))
    scores.sort(reverse=True)
    return scores[0][1] if scores and (len(scores) == 1 or scores[0][0] >= _CLEAR_LEAD * scores[1][0]) else None
