"""Whether texts still say a clause, after it has been reworded, shortened or merged into another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_hygiene.detect.compare.compare import (
    difference,
    own,
    polarity,
    restates,
    rivals,
    shared,
    substituted,
    swapped,
)
from memory_hygiene.detect.compare.conflict import conflict
from memory_hygiene.detect.compare.entails import entails
from memory_hygiene.detect.compare.entry import Entry, Sentence, body_start
from memory_hygiene.detect.compare.index import Index, entry_of
from memory_hygiene.detect.compare.statement import Statement, keys_of
from memory_hygiene.detect.compare.verbatim import affirms, changed_clauses, fold, joined, quotes
from memory_hygiene.detect.compare.words import reader_for

_CANDIDATES = 8
_MOST_SENTENCES = 400
_NUMBER = 0.4  # what a number counts for: it may have been brought up to date
_ASIDE = 0.25  # what a reason or a bracket counts for: shortening drops these first


class Echo(NamedTuple):
    """A sentence that may be a clause in its new form."""

    sentence: Statement
    entry: Entry
    near: list[Sentence]  # its neighbours, and the first of its text
    share: float  # how much of the clause it says, with its neighbours


class Search:
    """Looks for clauses in texts."""

    def __init__(self, clauses: Sequence[str], texts: Sequence[str]) -> None:
        self.reader = reader_for(clauses, texts)
        self.whole = joined(texts)
        self._index = Index(texts, self.reader, map(self.reader.keys, clauses))

    def statement(self, clause: str) -> Statement:
        text = clause[body_start(clause) :]
        return Statement(text, self.reader.words(text), self.reader.lexicon)

    def affirms(self, clause: str) -> bool:
        return affirms(self.whole, clause, self.reader)

    def echoes(self, statement: Statement) -> list[Echo]:
        """The sentences that say most of the statement, the best first."""
        weights = _weights(statement)
        found = [
            echo
            for number in self._index.search(self.reader.keys(statement.text), 0.25, _CANDIDATES)
            for echo in _echoes(weights, self._index.entry(number))
        ]
        return sorted(found, key=lambda echo: (-echo.share, -shared(statement, echo.sentence), echo.sentence.weight))[
            :12
        ]


def _weights(statement: Statement) -> dict[str, float]:
    weights: dict[str, float] = {}
    scale = 1.0
    for word in statement.words:
        if weights and (word.kind == "why" or word.low in ("(", "—", "–")):
            scale = _ASIDE
        elif word.kind == "close":
            scale = 1.0
        if word.weight:
            weights.setdefault(word.loose, scale * (_NUMBER if word.kind == "number" else word.weight))
    return weights


def _echoes(weights: dict[str, float], entry: Entry) -> Iterator[Echo]:
    total = sum(weights.values())
    for at, sentence in enumerate(entry.sentences):
        if here := sum([weight for key, weight in weights.items() if key in sentence.terms]):
            near = [entry.sentences[0], *entry.sentences[max(at - 1, 0) : at + 2]]
            around = sum(weight for key, weight in weights.items() if any(key in other.terms for other in near))
            yield Echo(sentence, entry, near, (here + 0.7 * (around - here)) / total)


def dropped_denial(statement: Statement, echo: Echo, kinds: tuple[str, ...]) -> bool:
    """Whether a prohibition of one of these kinds has gone without a trace, though the rest is there."""
    if statement.twice_denied and not echo.sentence.twice_denied:
        # With one negation left, it says the opposite. With none, it says the same.
        return any(not denied.isdisjoint(statement.shadow) for _, denied in echo.sentence.denials)
    if polarity(statement, echo.sentence) == "equivalent":
        return False
    others = [sentence for sentence in echo.entry.sentences[:200] if sentence.negated]
    spare = any(denied.isdisjoint(statement.terms) for _, denied in echo.sentence.denials)  # perhaps in other words
    return not spare and any(
        kind in kinds and denied and all(denied.isdisjoint(other.shadow) for other in others)
        for kind, denied in statement.denials
    )


def speaks_of_another(statement: Statement, echo: Echo) -> bool:
    """Whether the echo is a like sentence about something else."""
    sentence = echo.sentence
    gone = [word for word in own(statement, sentence, "name") if word.loose not in echo.entry.terms]
    if gone and (own(sentence, statement, "name") or rivals(statement, sentence)):
        return True
    words = [{word.kind for word in x.content if word.loose not in y.terms} for x, y in _both(statement, sentence)]
    both = words[0] & words[1]
    return "term" in both and (
        substituted(statement, sentence) or ("literal" in both and _open_apart(statement, sentence))
    )


def _open_apart(a: Statement, b: Statement) -> bool:
    return all(x.content[0].loose not in y.terms for x, y in _both(a, b))


def _both(a: Statement, b: Statement) -> tuple[tuple[Statement, Statement], ...]:
    return (a, b), (b, a)


def missing(clauses: Sequence[str], texts: Sequence[str]) -> list[int]:
    """The clauses that no text says any longer. One that was reworded or given a new value is still said."""
    rest = changed_clauses(clauses, texts)
    if not rest:
        return []
    search = Search([clauses[at] for at in rest], texts)
    return [at for at in rest if not _survives(clauses[at], search)]


def _survives(clause: str, search: Search) -> bool:
    statement = search.statement(clause)
    return any(_carries(statement, echo) for echo in search.echoes(statement)) or search.affirms(clause)


def _carries(statement: Statement, echo: Echo) -> bool:
    sentence = echo.sentence
    if polarity(statement, sentence) == "opposed" or swapped(statement, sentence):
        return False
    first = statement.denials[0] if statement.denials else ("", set())
    main = first[0] == "not" and first[1] <= keys_of(statement.parts[0])
    if dropped_denial(statement, echo, ("never", "not") if main and len(statement.denials) == 1 else ("never",)):
        return False
    if (update := conflict(statement, sentence)) and update.sure:
        return True
    if speaks_of_another(statement, echo):
        return False
    both = shared(statement, sentence)
    shortened = both >= 2 and both >= 0.7 * sentence.weight and echo.share >= 0.3
    return shortened or echo.share > 0.5 or (echo.share >= 0.4 and both >= 2 and both >= 0.4 * sentence.weight)


def says(text: str, clause: str) -> bool:
    """Whether the text states the clause, with its negations, numbers and names, in these words or close ones."""
    if fold(text) == fold(clause):
        return bool(fold(clause))
    reader = reader_for((text, clause))
    keys = reader.keys(clause[body_start(clause) :])
    if len(keys & reader.keys(text)) < 0.5 * len(keys):
        return False
    wanted = [sentence for sentence in entry_of(clause, reader).sentences if sentence.content]
    sentences = entry_of(text, reader).sentences
    known: dict[str, Statement] = {fold(sentence.text): sentence for sentence in sentences}
    near = list(known.values())[:_MOST_SENTENCES]
    return bool(wanted) and all(fold(x.text) in known or any(_states(y, x) for y in near) for x in wanted[:40])


def _states(sentence: Statement, clause: Statement) -> bool:
    if shared(clause, sentence) < 0.75 * clause.weight:
        return False
    if entails(sentence, clause):
        return True
    if quotes(sentence.text, clause.text):
        return polarity(clause, sentence) == "same" and difference(clause, sentence) != "scope"
    return clause.weight >= 2 and restates(sentence, clause)
