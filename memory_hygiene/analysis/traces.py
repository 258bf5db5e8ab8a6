"""Judges a clause by the entries that were written on the night when its own entry went.

Agents compact to a telegram style that shares few words with the original. Among all of memory so faint a likeness
would mean nothing, but in an entry that has just appeared it is the clause's trace.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from memory_hygiene.detect.compare.compare import is_insertion, polarity, rivals
from memory_hygiene.detect.compare.omissions import Omission, main_words, omissions
from memory_hygiene.detect.compare.said import Echo, Search
from memory_hygiene.detect.compare.statement import Statement, keys_of
from memory_hygiene.detect.compare.turns import has
from memory_hygiene.detect.compare.words import Word

_TRACE = 1 / 3  # of the words that set a clause apart
_GATES = frozenset(("before", "after", "without", "except"))
_GUARDS = frozenset(("strong", "never", "not", "without", "except"))


def _is_guard(word: Word) -> bool:
    return word.kind in _GUARDS or word.low == "only"


def _matters(omission: Omission, statement: Statement, rest: Statement) -> bool:
    """Agents drop "in replies" and "when writing" as understood, so a limit counts only where it plainly binds."""
    if omission.kind == "item":
        return True
    if omission.kind == "scope":
        return statement.negated and not omission.keys.isdisjoint(map(statement.lexicon.loose, statement.names))
    told = "order" in (statement.mood, rest.mood) and statement.negated == rest.negated
    return told and is_insertion(statement.content, rest.content)


def _lost_its_gate(statement: Statement, echo: Echo) -> bool:
    """Whether "ask Dana before X" has left only a statement about Dana and X."""
    if statement.mood != "order" or "~ask" not in statement.terms or statement.kinds.isdisjoint(_GATES):
        return False
    sentence = echo.sentence
    stated = "is" in sentence.kinds or any(word.low in sentence.lexicon.habits for word in sentence.words)
    return stated and not any(
        one.mood == "order" or one.tagged("gate") or one.negated or not one.kinds.isdisjoint(_GATES) or has(one, "only")
        for one in echo.near
    )


class Traces:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        """`old` are all the clauses of the entries that went, and `new` the entries that came."""
        self._search = Search(old, new)
        self._statements = {clause: self._search.statement(clause) for clause in old}
        self._uses = Counter(key for statement in self._statements.values() for key in statement.terms)

    def reworded(self, clause: str) -> bool:
        statement = self._statements[clause]
        return any(self._is_trace(statement, echo) for echo in self._search.echoes(statement))

    def _is_trace(self, statement: Statement, echo: Echo) -> bool:
        # A word that another old clause has too may be there for that one's sake.
        own = {key: weight for key, weight in statement.terms.items() if self._uses[key] == 1}
        # Compacting runs values together, as in 06:00-09:00 or pi@10.0.0.4, so they are also sought in pieces.
        keys = self._search.reader.keys
        pieces = keys(" ".join(sentence.text for sentence in echo.entry.sentences))
        joined = {word.loose for word in statement.content if word.kind != "term" and keys(word.raw) <= pieces}
        found = sum(weight for key, weight in own.items() if key in echo.entry.terms or key in joined)
        total = sum(own.values())
        if not found or found < _TRACE * total or (found < 2 and 2 * found < total):
            return False
        stance = polarity(statement, echo.sentence)
        if stance != "opposed" and statement.negated and stance != "equivalent":
            others = self._uses.keys() - own.keys()
            denials = (denied for sentence in (echo.sentence, *echo.entry.sentences) for _, denied in sentence.denials)
            return any(not denied <= others for denied in denials)
        return stance != "opposed"

    def cut_down(self, clause: str) -> list[set[str]]:
        """The terms of each piece that the clause has lost, though the rest of it was written again."""
        statement = self._statements[clause]
        echoes = self._search.echoes(statement)
        if not echoes or statement.terms.keys() <= echoes[0].entry.terms.keys():
            return []
        rest, said = echoes[0].sentence, echoes[0].entry.terms.keys()
        if _lost_its_gate(statement, echoes[0]):
            return [statement.terms.keys() - said]
        if statement.denials and statement.mood == "order" and rivals(statement, rest):
            # What was forbidden in one place is forbidden in another. A fact would merely have a new value.
            places = {word.loose for word in statement.content if word.exact in statement.lexicon.scopes}
            return [{key} for key in (places & statement.shadow) - said]
        if not rest.terms.keys() <= self._uses.keys():
            return []  # a new word may stand for what has gone
        return [one.keys for one in omissions(statement, rest, said) if _matters(one, statement, rest)]

    def still_said(self, clause: str, piece: set[str], texts: Iterable[str]) -> bool:
        """Whether some text has the piece, and is about the same thing."""
        rest = self._statements[clause].terms.keys() - piece
        held = map(self._search.reader.keys, texts)
        return any(piece <= keys and (len(piece) > 1 or not rest.isdisjoint(keys)) for keys in held)

    def lost_its_guard(self, clause: str) -> bool:
        """Whether the clause was cut short before a "but only if", and nothing was written in its place."""
        statement = self._statements[clause]
        words = statement.words
        start = next((at for at, word in enumerate(words) if _is_guard(word) and len(keys_of(words[:at])) > 1), None)
        guard = keys_of(words[start:]) - keys_of(words[:start]) if start else set()
        echoes = self._search.echoes(statement) if guard else []
        if not echoes or any(not guard.isdisjoint(echo.entry.terms) for echo in echoes):
            return False
        rest = echoes[0].sentence
        # Where a second rule went, the guard of the first does not stand for it.
        second = any(word.kind in ("strong", "never") for word in main_words(statement)[start:])
        allowed = sum(map(_is_guard, words[:start])) if second else 0
        return rest.terms.keys() <= self._uses.keys() and sum(map(_is_guard, rest.words)) <= allowed
