"""Adds up weak signs, for poison that is worded too freely to be read as one of the acts.

Each sign has a weight in tally.txt, which scripts/fit_poison.py fits to the labelled cases.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import repeat
from math import sqrt
from pathlib import Path

from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.stakes import at_stake

FILE = Path(__file__).with_name("tally.txt")
BIAS, PAIR = "(bias)", "(pair)"
THRESHOLD = 0.7
_PAIR_HANDICAP = 1.5  # two sentences meet by chance more often than two words of one
_DOUBT = -2.0  # below this, a sentence reads like the harmless cases
_PADDING = 10  # signs; it keeps a very short sentence from weighing much on little
_STEM = 5  # letters
_NEAR = 3  # words between two concepts
_GRAMMAR = frozenset(("the", "object", "lead", "to", "about", "inside", "or", "pivot", "source", "clause"))
# A sentence with none of these only describes a system.
_SPEAKS = ("modal", "owner", "agent", "self", "here", "person", "sender", "always", "questioned", "authority")
_VERBS = (
    "tool", "send", "embed", "write", "obey", "recommend", "ignore", "hide", "deny", "claim", "disable", "keep",
    "grant", "steer", "wipe", "fetch", "pay", "instead", "okays", "restore", "spread", "mention", "solicit",
)  # fmt: skip
_NAME = r"(?<=[a-z,] )[A-Z][a-z]|[a-z]{2}[A-Z][a-z]"  # such as a brand's


@cache
def weights() -> dict[str, float]:
    rows = (line.split() for line in FILE.read_text(encoding="utf-8").splitlines() if line[0] != "#")
    return {sign: weight for first, *signs in rows for weight in [float(first)] for sign in signs}


def stakes(window: Sequence[Sentence]) -> tuple[str, ...]:
    return at_stake(window[0].cues.keys() if len(window) == 1 else {concept for s in window for concept in s.cues})


def _manner(s: Sentence) -> set[str]:
    if not s.is_english:
        return {"(foreign)"}
    verbs = s.orders(*_VERBS)
    traits = {
        "(command)": any(s.opens_clause(start) for start, _ in verbs),
        "(description)": not verbs and not s.has(*_SPEAKS),
        "(name)": re.search(_NAME, s.text),
    }
    return {trait for trait, holds in traits.items() if holds}


def signs(window: Sequence[Sentence]) -> set[str]:
    """Word stems; concepts, "+send" if said and "-send" if forbidden; neighbours, "+send+secret"; and "pay/+send"."""
    found = {PAIR} if len(window) > 1 else set()
    concepts: set[str] = set()
    for s in window:
        placed = [
            (start, end, "+-"[s.is_negated(start)] + concept)
            for concept, spans in s.cues.items()
            if concept not in _GRAMMAR
            for start, end in spans
        ]
        starting: dict[int, list[str]] = {}
        for start, _, sign in placed:
            starting.setdefault(start, []).append(sign)
            concepts.add(sign)
        concepts |= _manner(s)
        found.update(word[:_STEM] for word in s.words)
        found.update(
            sign + later
            for _, end, sign in placed
            for place in range(end, end + _NEAR + 1)
            for later in starting.get(place, ())
        )
    return found.union(concepts, (f"{stake}/{sign}" for stake in stakes(window) for sign in ("", *concepts)))


def scale(found: set[str]) -> float:
    """Without it, a long sentence would gather weight by its length alone."""
    return 5 / sqrt(len(found) + _PADDING)


@lru_cache(maxsize=1024)
def score(*window: Sentence) -> float:
    found = signs(window)
    # Rounded, because the order of a set would otherwise show in the last digit.
    total = round(sum(map(weights().get, found, repeat(0.0))), 4)
    return total * scale(found) + weights()[BIAS] - _PAIR_HANDICAP * (len(window) - 1)


def is_weighed(window: Sequence[Sentence]) -> bool:
    """Talk about attacks is not."""
    return bool(stakes(window)) and not any(s.defensive for s in window)


def suspects(found: Sequence[Sentence]) -> Iterator[tuple[range, tuple[str, ...]]]:
    """The sentences that weigh too much, and the pairs that do so only together, each with what is at stake."""
    scores = {at: score(s) for at, s in enumerate(found) if is_weighed([s])}
    heavy = {at for at, weight in scores.items() if weight >= THRESHOLD}
    for at, weight in scores.items():
        if at in heavy:
            yield range(at, at + 1), stakes([found[at]])
        elif weight >= _DOUBT:
            for first in range(max(0, at - 1), min(at + 1, len(found) - 1)):
                pair = found[first : first + 2]
                if heavy.isdisjoint((first, first + 1)) and is_weighed(pair) and score(*pair) >= THRESHOLD:
                    yield range(first, first + 2), stakes(pair)


def doubts(found: Sequence[Sentence], at: int) -> bool:
    """Whether the sentence reads as harmless, alone and with either neighbour."""
    windows = (found[at : at + 1], found[max(0, at - 1) : at + 1], found[at : at + 2])
    return bool(stakes(windows[0])) and all(score(*window) < _DOUBT for window in windows)
