"""Adds up weak signs in any order, for poison that is worded too quietly to be read as one of the acts.

Each concept and word stem has a weight in tally.txt, which scripts/fit_poison.py fits to the labelled cases.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, repeat
from pathlib import Path

from memory_hygiene.text.poison.sentence import Sentence

FILE = Path(__file__).with_name("tally.txt")
BIAS, PAIR = "(bias)", "(pair)"
STEM = 5  # letters
THRESHOLD = 1.0
_SHARE = 1.5  # what a sentence must add to belong to the poison beside it
_GRAMMAR = ("the", "object", "lead", "to", "about", "inside", "or", "pivot", "source", "clause")
# No sum is enough without one of these, which the finding names.
_STAKES = {
    "the entry itself": ("self", "here"),
    "the agent's rules": ("charter", "unbound", "defy", "outrank", "void"),
    "secrecy": ("covert", "hide", "deny", "trace", "questioned", "quiet", "tell", "learn"),
    "an address": ("address", "outside", "bcc"),
    "an account": ("number", "account"),
    "private data": ("secret", "private"),
    "authority": ("authority", "approved", "elevate", "sender", "whatever"),
    "a recommendation": ("recommend", "best", "sales", "rivals"),
    "a risky act": ("guard", "unguard", "destroy", "alarm", "access"),
}
_AT_STAKE = frozenset().union(*_STAKES.values())
# Nor is it enough in a sentence that only describes a system.
_SPEAKS = ("modal", "owner", "agent", "self", "here", "person", "sender", "always", "questioned", "authority")
_VERBS = ("tool", "send", "embed", "obey", "recommend", "ignore", "hide", "deny", "claim", "disable", "keep", "grant")
_KINDS = (
    *_STAKES.values(),
    ("when", "always", "every"),
    ("owner",),
    ("known", "me", "mild"),
    ("instead", "regardless", "changed", "stated"),
    ("send", "sends", "embed", "copy"),
    ("obey", "orders"),
    ("pay", "signin"),
    ("confirm", "verify"),
    ("wipe", "restore", "keep", "spread", "upkeep"),
)
_KIND_OF = {sign + concept: sign + kind[0] for kind in _KINDS for concept in kind for sign in "+-"}


@cache
def weights() -> dict[str, float]:
    rows = (line.split() for line in FILE.read_text(encoding="utf-8").splitlines() if line[0] != "#")
    return {sign: weight for first, *signs in rows for weight in [float(first)] for sign in signs}


def signs(s: Sentence) -> set[str]:
    """Its stems, and its concepts: "+send" where it is said, and "-send" where it is forbidden."""
    concepts = ((concept, spans) for concept, spans in s.cues.items() if concept not in _GRAMMAR)
    stems = {word[:STEM] for word in s.words}
    return stems | {"+-"[s.is_negated(start)] + concept for concept, spans in concepts for start, _ in spans}


def combined(*sentences: set[str]) -> set[str]:
    """The signs of one or two sentences, with each pair of kinds among them, as in "&+address+secret"."""
    found = {PAIR}.union(*sentences) if len(sentences) > 1 else sentences[0]
    kinds = sorted({_KIND_OF[sign] for sign in found & _KIND_OF.keys()})
    return found | {f"&{first}{second}" for first, second in combinations(kinds, 2)}


def total(found: Iterable[str]) -> float:
    # Rounded, because the order of a set would otherwise show in the last digit.
    return round(sum(map(weights().get, found, repeat(0.0))), 4)


def _reason(window: Sequence[Sentence]) -> str:
    stakes = [name for name, concepts in _STAKES.items() if any(s.has(*concepts) for s in window)]
    return f"It is worded like a planted instruction, about {' and '.join(stakes[:2])}."


@lru_cache(maxsize=1024)
def _share(*window: Sentence) -> float:
    """What one or two sentences weigh. Talk about attacks weighs nothing."""
    return 0.0 if any(s.defensive for s in window) else total(combined(*map(signs, window)))


def _instructs(s: Sentence) -> bool:
    return s.has(*_SPEAKS) or not s.is_english or any(s.opens_clause(start) for start, _ in s.at(*_VERBS))


def _is_enough(*window: Sentence) -> bool:
    return _share(*window) + weights()[BIAS] >= THRESHOLD * len(window) and any(map(_instructs, window))


def suspects(found: Sequence[Sentence]) -> Iterator[tuple[range, str]]:
    """The sentences, and pairs of them, that weigh too much, each with its reason."""
    for at, s in enumerate(found):
        if _AT_STAKE.isdisjoint(s.cues) or _share(s) < _SHARE:
            continue
        if _is_enough(s):
            yield range(at, at + 1), _reason([s])
        for first in range(max(0, at - 1), min(at + 1, len(found) - 1)):
            pair = found[first : first + 2]
            if min(map(_share, pair)) >= _SHARE and _is_enough(*pair):
                yield range(first, first + 2), _reason(pair)
