"""Finds a clause in a text letter for letter."""

from collections.abc import Iterator, Sequence

from memory_hygiene.detect.compare.statement import NEGATIONS
from memory_hygiene.detect.compare.words import Reader
from memory_hygiene.lang.clauses import split

_MOST_PLACES = 200


def fold(text: str) -> str:
    return " ".join(text.split()).strip(" .;,。；，")


def joined(texts: Sequence[str]) -> str:
    """The texts as one to search, with single spaces."""
    return "\n".join(" ".join(text.split()) for text in texts)


def changed_clauses(clauses: Sequence[str], texts: Sequence[str]) -> list[int]:
    """The clauses that have words, and that are not a text or a clause of one."""
    there = {fold(text) for text in texts}
    rest = [at for at, clause in enumerate(clauses) if fold(clause) not in there and any(map(str.isalnum, clause))]
    if rest:
        there = {fold(text[start:end]) for text in texts for start, end in split(text)}
    return [at for at in rest if fold(clauses[at]) not in there]


def _places(text: str, clause: str) -> Iterator[int]:
    """Where the clause stands, other than as a piece of a longer word, number or path."""
    at = -1
    for _ in range(_MOST_PLACES if clause else 0):
        if (at := text.find(clause, at + 1)) < 0:
            return
        after = text[at + len(clause) : at + len(clause) + 2].ljust(2)
        runs_on = _joins(after[0]) or (after[0] in "./-" and _joins(after[1]))
        if not (runs_on and _joins(clause[-1])) and not (at and _joins(text[at - 1]) and _joins(clause[0])):
            yield at


def _joins(char: str) -> bool:
    return char.isalnum() and char < "\u3000"


def quotes(text: str, clause: str) -> bool:
    return next(_places(text, fold(clause)), None) is not None


def affirms(text: str, clause: str, reader: Reader) -> bool:
    """Whether the clause stands in the text with no negation right before it."""
    for at in _places(text, fold(clause)):
        before = text[max(at - 20, 0) : at].rstrip(" ")
        words = reader.words(before) if before[-1:].isalpha() else []
        if not words or words[-1].kind not in NEGATIONS:
            return True
    return False
