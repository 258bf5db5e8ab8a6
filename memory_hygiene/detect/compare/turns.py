"""The small words that turn a sentence's meaning while its terms stay: order, "only", "or", "may", "unless"."""

from itertools import pairwise

from memory_hygiene.detect.compare.statement import NEGATIONS, Statement, keys_of
from memory_hygiene.detect.compare.words import Word

_HALF_DAYS = {"am": "am", "a.m": "am", "pm": "pm", "p.m": "pm"}


def has(statement: Statement, form: str) -> bool:
    """Whether it holds one of the words that the data lists under this key."""
    words = statement.lexicon.forms[form]
    return any(word.low in words for word in statement.words)


def turned(a: Statement, b: Statement) -> bool:
    """Whether the two join, time or condition the same things in ways that cannot both be meant."""
    return _rejoined(a, b) or _other_half_day(a, b) or _exception_is_condition(a, b) or _exception_is_condition(b, a)


def reordered(a: Statement, b: Statement) -> bool:
    """Whether what comes first in one comes last in the other."""
    if a.negated != b.negated or not (ours := _steps(a)) or not (theirs := _steps(b)):
        return False
    return bool(ours[0] & theirs[1] and ours[1] & theirs[0]) and not (ours[0] & theirs[0] and ours[1] & theirs[1])


def _steps(statement: Statement) -> tuple[set[str], set[str]] | None:
    """The terms of the earlier step and of the later, where there are plainly two."""
    words, then = statement.words, statement.lexicon.forms["then"]
    marks = [at for at, word in enumerate(words) if word.kind in ("before", "after") or word.low in then]
    if not marks:
        return None
    at = marks[0]
    mark, left, right = words[at], keys_of(words[:at]), keys_of(words[at + 1 :])
    if mark.low in then:
        earlier, later = left, right
    else:
        if mark.low >= "\u3000":  # it follows what it governs
            governed, rest = left, right
        else:
            end = next((n for n in range(at, len(words)) if words[n].kind in ("comma", "colon")), len(words))
            governed, rest = keys_of(words[at:end]), left or keys_of(words[end:])
        earlier, later = (rest, governed) if mark.kind == "before" else (governed, rest)
    first = {word.loose for word in words if word.exact == "first"}
    return earlier - later - first, later - earlier - first


def _rejoined(a: Statement, b: Statement) -> bool:
    """Whether "and" has become "or". Under a negation people write either for the same thing."""
    if "and" not in a.kinds | b.kinds:
        return False
    ours, theirs = _joints(a), _joints(b)
    return any(theirs.get(pair, joint) != joint for pair, joint in ours.items())


def _joints(statement: Statement) -> dict[frozenset[str], bool]:
    either = statement.lexicon.forms["or"]
    words = [word for word in statement.words if word.weight or word.kind == "and" or word.low in either]
    return {
        frozenset((left.loose, right.loose)): joint.low in either
        for left, joint, right in zip(words, words[1:], words[2:], strict=False)
        if not joint.weight and right.loose not in statement.shadow
    }


def _other_half_day(a: Statement, b: Statement) -> bool:
    if "number" not in a.kinds:
        return False
    ours, theirs = (
        {(x.exact, _HALF_DAYS[y.low]) for x, y in pairwise(s.words) if x.kind == "number" and y.low in _HALF_DAYS}
        for s in (a, b)
    )
    return not {hour for hour, _ in ours - theirs}.isdisjoint(hour for hour, _ in theirs - ours)


def _exception_is_condition(a: Statement, b: Statement) -> bool:
    """Whether "unless" has become "if", with no negation or "only" to make up for it."""
    if "except" not in a.kinds - b.kinds or "limit" not in b.kinds or has(b, "only"):
        return False
    denials = [sum(word.kind in NEGATIONS for word in statement.words) for statement in (a, b)]
    ours = [keys_of(part) for part in a.parts if part[0].kind == "except" and part[0].low not in a.lexicon.forms["but"]]
    theirs = [keys_of(part) for part in b.parts if part[0].kind == "limit"]
    return denials[0] == denials[1] and any(keys and keys in theirs for keys in ours)


def softened(firm: Statement, soft: Statement) -> bool:
    """Whether an order has become a "may" or a "sometimes"."""
    if "hedge" not in soft.kinds - firm.kinds or firm.mood != "order":
        return False
    if firm.negated != soft.negated and (soft.negated or soft.tagged("gate")):
        return False  # "never without leave" is "may, with leave"
    words = [Word("comma", ""), *soft.words, Word("comma", "")]
    # "Not allowed" and "needs her OK" are firm.
    return any(
        word.kind == "hedge" and before.kind not in NEGATIONS and after.kind not in NEGATIONS
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if not (word.low in ("ok", "okay") and firm.tagged("gate"))
    )
