"""What a shortening leaves out of a clause with nothing in its place: an item, a condition or a scope."""

from collections.abc import Iterator, Set
from itertools import groupby
from typing import Literal, NamedTuple

from memory_hygiene.detect.compare.compare import is_insertion
from memory_hygiene.detect.compare.statement import CONDITIONS, Statement, keys_of
from memory_hygiene.detect.compare.words import Word

_GATES = CONDITIONS | {"before", "after", "without"}
_SLIGHT = frozenset(("stop", "light", "strong", "refer", "agent", "user"))
_SCOPES = frozenset(("place", "toward", "pivot"))


class Omission(NamedTuple):
    kind: Literal["item", "condition", "scope"]
    keys: set[str]


def main_words(statement: Statement) -> list[Word]:
    """The words less the reason and the brackets, which a shortening may drop. A bracket that sets a limit stays."""
    words: list[Word] = []
    aside = False
    for word, following in zip(statement.words, [*statement.words[1:], None], strict=False):
        if words and word.kind == "why" and not aside:
            break
        if word.low == "(" and following:
            aside = following.kind not in _GATES and following.low not in statement.lexicon.forms["only"]
        if not aside:
            words.append(word)
        aside = aside and word.kind != "close"
    return words


def omissions(statement: Statement, short: Statement, said: Set[str]) -> Iterator[Omission]:
    """`short` is what is left of the statement, and `said` the terms of the text that it stands in."""
    words = main_words(statement)
    manner, essence = statement.lexicon.tags["manner"], set(statement.essence)
    telling = [word for word in words if word.kind not in _SLIGHT]
    fewer = _count_joints(short.words, short) < _count_joints(words, statement)
    # Amid other changes, "to the customer" may go as understood. Cut by itself, it was meant.
    scoped = statement.mood == "order" and (statement.negated or is_insertion(statement.essence, short.essence))
    at = 0
    for gone, group in groupby(telling, lambda word: bool(word.weight) and word.loose not in said):
        run = list(group)
        before, after = telling[max(at - 1, 0) : at], telling[at + len(run) : at + len(run) + 1]
        at += len(run)
        if not gone or sum(word.weight for word in run if word in essence and word.exact not in manner) < 1:
            continue
        # Without spaces, nothing shows where a phrase ends. With them, a term after the run is its head.
        dense = run[0].low >= "\u3000"
        whole = dense or not (after and after[0].weight)
        if dense:  # a condition comes first there, so what trails is a story
            around = [word for word in before if word.kind not in ("before", "after")] + after
            gates = {word.kind for word in around if any(later.loose in said for later in telling[at:])}
        else:
            gates = {word.kind for word in before if not (after and after[0].kind in _SCOPES)}
        if whole and gates & _GATES - short.kinds:
            yield Omission("condition", keys_of(run))
        elif fewer and run[-1].low not in statement.lexicon.habits and _is_item(before, after, telling, statement):
            yield Omission("item", keys_of(run))
        elif whole and before and before[0].kind in _SCOPES and scoped:
            yield Omission("scope", keys_of(run))


def _is_joint(word: Word, statement: Statement) -> bool:
    if word.low == ",":  # Chinese has a comma of its own for lists
        return all(other.low < "\u3000" for other in statement.content)
    return word.kind == "and" or word.low == "、" or word.low in statement.lexicon.forms["or"]


def _count_joints(words: list[Word], statement: Statement) -> int:
    return sum(_is_joint(word, statement) for word in words)


def _is_item(before: list[Word], after: list[Word], words: list[Word], statement: Statement) -> bool:
    """Whether what stood between these words was one of a list, which commas alone do not make."""
    if all(word.low == "," for word in words if _is_joint(word, statement)):
        return False
    if before and _is_joint(before[0], statement):
        return not (after and after[0].weight) or after[0].low >= "\u3000"  # else it only describes the next word
    return bool(after) and _is_joint(after[0], statement) and not _is_modified(before, statement)


def _is_modified(before: list[Word], statement: Statement) -> bool:
    """Whether a noun before the first item's last word still stands for it: "log [files] and keys"."""
    if not (before and before[0].weight) or before[0].low >= "\u3000":
        return False
    return before[0] is not statement.content[0] and before[0].low not in statement.lexicon.verbs
