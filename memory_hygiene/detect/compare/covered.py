"""Finds the sentences of memory that a skill, a job's prompt or a note already says."""

from collections.abc import Sequence, Set
from functools import cache

from memory_hygiene.detect.compare.changes import Kind
from memory_hygiene.detect.compare.index import Index
from memory_hygiene.detect.compare.loss import Search, clauses_of
from memory_hygiene.detect.compare.statements import MASK, Statement, can_go, clause_spans, statements
from memory_hygiene.detect.compare.terms import has, search_keys, word_keys
from memory_hygiene.detect.compare.values import Cover, Text
from memory_hygiene.lang.clauses import parse, shield

_PASSAGES = 3  # that one text is looked for in
_FEWEST_WORDS = 3  # a shorter text is found somewhere in any large set of passages
_REWORDED = 0.6  # the share of its words that a sentence keeps in another wording
_REWORDED_STEP = 0.4  # and that a step keeps, where all the steps are found
_FEWEST_STEPS = 3


def _match(clause: str, search: Search, context: str) -> float:
    """The share of its words that the passage has, in a place that does not differ from it."""
    best = 0.0
    for one in search.counterparts(clause, context[:1000]):
        if one.share > best and not one.changes(*frozenset(Kind) - {Kind.ADDED}):
            best = one.share
        if best == 1:
            break
    return best


def _has_steps(text: str, said: Sequence[Statement], search: Search) -> bool:
    """Whether it is a procedure whose every step the passage has, in any words. Its title may be another."""
    if not any(one.listed or has(one.terms, "then") for one in said):
        return False
    parts = parse(shield(text))
    titled = len(parts) > 1 and text.startswith((":", "："), parts[0].end)
    steps = [step for part in parts[titled:] if search_keys(step := text[part.start : part.end])]
    return len(steps) >= _FEWEST_STEPS and all(
        any(
            one.share >= _REWORDED_STEP and not one.changes(Kind.VALUE, Kind.REVERSED)
            for one in search.counterparts(step, text[:1000])
        )
        for step in steps
    )


def _covered(text: str, search: Search, known: Set[str]) -> tuple[list[Statement], bool, bool]:
    """The sentences that the passage says and that can go; whether they are all; and whether it has every word."""
    said = statements(text)
    shares = [
        0 if MASK in one.text else min((_match(clause, search, text) for clause in clauses_of(one.text)), default=0)
        for one in said
    ]
    title = len(said) > 2 and said[0].listed and text.startswith((":", "："), said[0].span[1])
    if min(shares[title:], default=0) >= _REWORDED or (MASK not in text and _has_steps(text, said, search)):
        return said, True, min(shares[title:]) == 1
    if said and search_keys(said[0].subject) <= known:  # else the same words are about another thing
        for least in (1, _REWORDED):
            if going := can_go(said, {at for at, share in enumerate(shares) if share >= least}):
                return [said[at] for at in going], False, least == 1
    return [], False, False


def find_covered(texts: Sequence[Text], passages: Sequence[str]) -> list[Cover]:
    """For each text, the few passages that say most of it. A cover has only whole sentences that can go.

    It is `sure` when the passage has every word of them, and otherwise a close rewording.
    """
    index = Index(map(search_keys, passages) if texts else ())
    search_in = cache(lambda passage: Search([passages[passage]]))
    found = []
    for number, text in enumerate(texts if passages else ()):
        clauses = [search_keys(text.text[start:end]) for start, end in text.clauses]
        for passage in sorted(index.search(set[str]().union(*clauses), _PASSAGES)):
            known = index.keys[passage]
            if any(len(keys) > 1 and len(keys & known) >= _REWORDED * len(keys) for keys in clauses):
                going, whole, sure = _covered(text.text, search_in(passage), known)
                if sum(len(word_keys(one.terms)) for one in going) >= _FEWEST_WORDS:
                    found.append(Cover(number, passage, clause_spans(text, going), whole, sure))
    return found
