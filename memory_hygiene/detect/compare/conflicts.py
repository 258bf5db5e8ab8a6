"""Finds two sentences that are worded alike, but for the one thing in which they cannot both be true."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_hygiene.detect.compare.statements import MASK, Statement
from memory_hygiene.detect.compare.terms import Term, has

_LONGEST = 40  # terms


class Conflict(NamedTuple):
    reason: str
    ours: Statement
    theirs: Statement


def _core(one: Statement) -> list[Term]:
    terms = [term for term in one.terms if not term.is_a("filler", "mark")]
    return terms[1:] if has(terms[:1], "owner") and has(terms[1:2], "trait") else terms


def _is_value_of(terms: Sequence[Term], at: int) -> bool:
    """Whether the term is what a sentence says of its subject. In "Node 1 hosts the queue" it is the subject."""
    lead = terms[:at]
    words = [term for term in lead if term.is_a("word")]
    if has(lead, "single"):
        return not has(terms[at + 1 :], "word")
    predicate = len(words) >= 2 and has(lead, "link") and not has(terms, "negation", "colon", "comma")
    return terms[at].is_a("number") and predicate and sum(term.is_a("word") for term in terms[at + 1 :]) <= 1


def _claims(one: Statement) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """What the sentence is with one thing left open, that thing, and the reason to give if another fills it in."""
    terms = _core(one)
    if len(terms) > _LONGEST or one.listed or one.leans_back or MASK in one.text or has(terms, "hedge", "cancel"):
        return
    bare = [term for term in terms if not term.is_a("negation", "firm") or term.is_a("without")]
    if sum(term.is_a("word") for term in bare) >= 2 and sum(term.is_a("negation") for term in terms) <= 1:
        denied = any(term.is_a("negation") and not term.is_a("without") for term in terms)
        yield tuple(term.key for term in bare), str(denied), "one denies what the other says"
    for at, term in enumerate(terms):
        if term.is_a("name", "number", "value") and _is_value_of(terms, at):
            blanked = tuple("" if other is term else other.key for other in terms)
            yield blanked, term.key, "they give different values"


def conflict(ours: Sequence[Statement], theirs: Sequence[Statement]) -> Conflict | None:
    claims = {(one.topic, claim): (value, one) for one in ours for claim, value, _ in _claims(one)}
    for other in theirs:
        for claim, value, reason in _claims(other):
            if (found := claims.get((other.topic, claim))) and found[0] != value:
                return Conflict(reason, found[1], other)
    return None
