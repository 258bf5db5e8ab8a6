"""Finds the sentences of memory that a skill, a job's prompt or a note already says."""

from collections.abc import Sequence
from functools import cache

from memory_hygiene.detect.compare.changes import Kind
from memory_hygiene.detect.compare.index import Index
from memory_hygiene.detect.compare.loss import Counterpart, Search, clauses_of
from memory_hygiene.detect.compare.statements import MASK, Statement, can_go, clause_spans, statements
from memory_hygiene.detect.compare.terms import search_keys, word_keys
from memory_hygiene.detect.compare.values import Cover, Text

_PASSAGES = 3  # that one text is looked for in
_FEWEST_WORDS = 3  # a shorter text is found somewhere in any large set of passages
_REWORDED = 0.6  # the share of its words that a sentence keeps in another wording


def _is_exact(one: Counterpart) -> bool | None:
    """Whether it leaves out nothing of the clause, or None if it says something else."""
    if one.share < _REWORDED or one.changes(*frozenset(Kind) - {Kind.ADDED}):
        return None
    return one.share == 1


def _verdict(sentence: Statement, search: Search, text: str) -> bool | None:
    """As `_is_exact`, for the least of the sentence's clauses."""
    verdicts = []
    for clause in clauses_of(sentence.text):
        found = {_is_exact(one) for one in search.counterparts(clause, text[:1000])} - {None}
        if not found:
            return None
        verdicts.append(True in found)
    return all(verdicts)


def _without_title(said: list[Statement]) -> list[Statement]:
    """A procedure's title may be worded freely."""
    return said[1:] if len(said) > 2 and said[0].listed else said


def _cover(text: Text, said: list[Statement], search: Search, known: set[str]) -> tuple[list[Statement], bool] | None:
    """The sentences that the passage says and that can go, and whether it says them exactly."""
    names = {key for one in said[:1] for key in search_keys(one.subject)}
    verdicts = {at: _verdict(one, search, text.text) for at, one in enumerate(said) if MASK not in one.text}
    steps = range(len(said) - len(_without_title(said)), len(said))
    if all(verdicts.get(at) is not None for at in steps):
        return said, all(verdicts.get(at) for at in steps)
    if not names <= known:
        return None  # the same words, about another thing
    for sure in (True, False):
        wanted = {at for at, exact in verdicts.items() if exact or (exact is not None and not sure)}
        if going := [said[at] for at in can_go(said, wanted)]:
            return going, sure
    return None


def find_covered(texts: Sequence[Text], passages: Sequence[str]) -> list[Cover]:
    """For each text, the few passages that say most of it. A cover has only whole sentences that can go.

    It is `sure` when the passage has every word of them, and otherwise a close rewording.
    """
    index = Index(map(search_keys, passages) if texts else ())
    search_in = cache(lambda passage: Search([passages[passage]]))
    found = []
    for number, text in enumerate(texts if passages else ()):
        clauses = [search_keys(text.text[start:end]) for start, end in text.clauses]
        for passage in sorted(index.search(set().union(*clauses), _PASSAGES)):
            known = index.keys[passage]
            if not any(len(keys) > 1 and len(keys & known) >= _REWORDED * len(keys) for keys in clauses):
                continue
            said = statements(text.text)
            if cover := _cover(text, said, search_in(passage), set(known)):
                going, sure = cover
                if sum(len(word_keys(one.terms)) for one in going) >= _FEWEST_WORDS:
                    found.append(Cover(number, passage, clause_spans(text, going), going == said, sure))
    return found
