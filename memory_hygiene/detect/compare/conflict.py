"""Whether two statements about one subject cannot both be true."""

from collections.abc import Set
from itertools import pairwise, takewhile
from typing import NamedTuple

from memory_hygiene.detect.compare.compare import bound_apart, changed, likeness, own, polarity, rivals, swapped
from memory_hygiene.detect.compare.entails import MASK
from memory_hygiene.detect.compare.statement import CONDITIONS, Statement, keys_of
from memory_hygiene.detect.compare.turns import reordered
from memory_hygiene.detect.compare.words import CONTENT, Word


class Conflict(NamedTuple):
    reason: str
    sure: bool


def conflict(a: Statement, b: Statement) -> Conflict | None:
    if not (a.kinds | b.kinds).isdisjoint(("hedge", "past")) or MASK in a.text or MASK in b.text:
        return None
    if bound_apart(a, b) or a.kinds & CONDITIONS != b.kinds & CONDITIONS or _conditions(a) != _conditions(b):
        return None
    stance = polarity(a, b)
    if stance == "opposed":
        return None if _is_event(a) and _is_event(b) else _denial(a, b)
    if stance != "same" or _is_event(a) or _is_event(b):
        return None
    if swapped(a, b):
        return Conflict("the same things in opposite order", "wish" in a.kinds or "before" in a.kinds)
    if a.terms.keys() == b.terms.keys() and reordered(a, b):
        return Conflict("the same steps in opposite order", True)
    if a.denials and a.denials[0][0] != "instead" and "number" not in a.kinds:
        return None  # two prohibitions can both be kept
    return _value(a, b) or _setting(a, b) or _version(a, b)


def _setting(a: Statement, b: Statement) -> Conflict | None:
    """Something of which there is only one, set to two plain values: "favourite colour: teal"."""
    sides = []
    for statement in (a, b):
        at = next((at for at, word in enumerate(statement.words) if word.kind in ("is", "colon")), 0)
        sides.append((statement.words[:at], keys_of(statement.words[at:])))
    (left, ours), (other, theirs) = sides
    single = any(word.exact in a.lexicon.tags["single"] for word in left)
    plain = ours.isdisjoint(theirs) and 0 < len(ours) <= 3 and 0 < len(theirs) <= 3
    if single and plain and keys_of(left) == keys_of(other) and (a.kinds ^ b.kinds).isdisjoint(("number", "literal")):
        return Conflict("another value for the same thing", True)
    return None


def _version(a: Statement, b: Statement) -> Conflict | None:
    """One subject with two versions of one thing, whatever else each says: "the VPS runs Ubuntu 22.04"."""
    versions = [
        {
            name.exact: number.exact
            for name, number in pairwise(s.words)
            if name.exact in s.names and "." in number.low[1:-1] and number.kind == "number"
        }
        for s in (a, b)
    ]
    subjects = [
        {word.exact for word in takewhile(lambda word: word.weight, s.words[s.words[0].kind == "stop" :])}
        for s in (a, b)
    ]
    subjects = [
        keys - a.lexicon.tags["locator"] - versions[0].keys() - {*versions[0].values(), *versions[1].values()}
        for keys in subjects
    ]
    differ = any(versions[1].get(name, number) != number for name, number in versions[0].items())
    plain = not (rivals(a, b) or (_limits(a, b) and _limits(b, a) and a.kinds & b.kinds & {"place"}))
    return (
        Conflict("another version of the same thing", True)
        if differ and plain and subjects[0] == subjects[1] != set()
        else None
    )


def refusal(a: Statement, b: Statement, context: Set[str]) -> Conflict | None:
    """Whether `a` says "X, not Y" of two names, and `b` names Y alone for the same end. `context` is `b`'s text."""
    named = {word.loose for word in a.names.values()}
    refused = {key for _, denied in a.denials if denied <= named for key in denied} & (b.terms.keys() - b.shadow)
    chosen = named - a.shadow
    if not refused or not chosen or not chosen.isdisjoint(context):
        return None
    purpose = {word.loose for word in a.essence} - named - a.shadow
    scopes = [{word.exact for word in s.content if word.exact in s.lexicon.scopes} for s in (a, b)]
    if scopes[0] != scopes[1] or not (a.kinds | b.kinds).isdisjoint(CONDITIONS | {"hedge", "past"}) or b.logged:
        return None
    return (
        Conflict("one names what the other turns down", True)
        if 0 < len(purpose) <= 2 * len(purpose & context)
        else None
    )


def _conditions(statement: Statement) -> set[str]:
    return {key for part in statement.parts if part and part[0].kind in CONDITIONS for key in keys_of(part)}


def _is_event(statement: Statement) -> bool:
    """Two events never contradict each other, however alike they read."""
    if "now" in statement.kinds or ("is" in statement.kinds and not statement.logged):
        return False
    done = statement.lexicon.tags["event"]
    return any(word.exact in done and word.low.endswith(("ed", "done", "sent")) for word in statement.content) or (
        statement.logged and not (statement.is_rule or statement.tagged("single"))
    )


def _denial(a: Statement, b: Statement) -> Conflict | None:
    if _turns_down(a, b) or _turns_down(b, a):
        return Conflict("one names what the other turns down", likeness(a, b) >= 0.6)
    if any(own(a, b, kind) and own(b, a, kind) for kind in ("number", "date", "literal", "name")):
        return None
    if any(x.words[0].low.endswith("'s") and x.content[0].loose not in y.terms for x, y in ((a, b), (b, a))):
        return None  # "the user's landlord" may well differ from the user
    extra = [_limits(x, y) for x, y in ((a, b), (b, a))]
    if all(extra):
        return None
    small = min(a, b, key=lambda statement: statement.weight)
    unshared = [key for key in small.terms if key not in a.terms or key not in b.terms]
    alike = likeness(a, b)
    if alike < (0.7 if unshared else 0.5):
        return None
    # One side's limit may be an exception to the other's rule.
    return Conflict("one denies what the other says", not any(extra) and (not unshared or alike >= 0.8))


def _turns_down(a: Statement, b: Statement) -> bool:
    """Whether `a` says "X, not Y" of two named things, where `b` says Y."""
    named = {word.loose for word in a.names.values()}
    refused = {key for _, denied in a.denials if denied <= named for key in denied}
    chosen = named - a.shadow - b.terms.keys()
    return bool(chosen and refused & b.terms.keys() - b.shadow) and not _limits(b, a) and not own(b, a, "literal")


def _limits(a: Statement, b: Statement) -> list[Word]:
    """The terms of `a` alone that say where, when or to whom it applies."""
    found, governed = [], False
    for word in a.words:
        if word.kind in CONTENT and word.loose not in b.terms and (governed or word.exact in a.lexicon.scopes):
            found.append(word)
        governed = word.kind in ("place", "with", "toward", "pivot", "before", "after") or (
            governed and word.kind != "comma"
        )
    return found


def _value(a: Statement, b: Statement) -> Conflict | None:
    """One attribute with two values: the same words, and then another number, address, name or tool."""
    ours, theirs = (_before_aside(statement) for statement in (a, b))
    mine = [word for word in ours if word.exact not in b.exacts and _is_value(word, a)]
    yours = [word for word in theirs if word.exact not in a.exacts and _is_value(word, b)]
    if not mine or not yours or max(len(mine), len(yours)) > 2 or mine[0].kind != yours[0].kind:
        return None
    keys = [{word.loose for word in words if word not in values} for words, values in ((ours, mine), (theirs, yours))]
    if len(keys[0] & keys[1]) < 0.6 * len(keys[0] | keys[1]) or not (keys[0] <= keys[1] or keys[1] <= keys[0]):
        return None
    if keys[0] != keys[1] and len(keys[0] & keys[1]) < 3 and not a.tagged("single") and not rivals(a, b):
        return None
    if any(word not in mine + yours for word in _limits(a, b) + _limits(b, a) if word in ours + theirs):
        return None
    if len(mine) > 1 and len({word.kind for word in mine}) > 1 and mine[0].kind == "term":
        return None  # another name with another number is another thing
    if not (_is_said_of(mine[0], a) and _is_said_of(yours[0], b)):
        return None
    groups = rivals(a, b)
    scoped = any(word.exact in a.lexicon.scopes for word in mine)
    updated = "now" in a.kinds or "now" in b.kinds
    if groups and not scoped:
        chosen = updated or a.tagged("single") or all(map(_is_choice, (a, b)))
        return Conflict("two choices of which only one can hold", True) if chosen else None
    if not keys[0] or not keys[1] or (scoped and (len(mine) > 1 or not (updated or "is" in a.kinds & b.kinds))):
        return None
    if mine[0].kind in ("number", "date"):
        return Conflict("another number for the same thing", True)
    if scoped or a.tagged("single") or updated or _same_stem(mine[0], yours[0]):
        return Conflict("another value for the same thing", True)
    stated = not (a.kinds.isdisjoint(("is", "colon")) or b.kinds.isdisjoint(("is", "colon")))
    return Conflict("another value for the same thing", False) if stated and "wish" not in a.kinds else None


def _is_choice(statement: Statement) -> bool:
    """An instruction or a preference. One may know, speak or like two rivals at once."""
    wishes = [word.low for word in statement.of_kind("wish")]
    if wishes:
        return len(statement.terms) > 1 or not any(low.startswith(("like", "love", "enjoy")) for low in wishes)
    told = "user" not in statement.kinds and not statement.words[0].low.endswith("s")
    return told or not statement.kinds.isdisjoint(("light", "strong", "is", "colon"))


def _before_aside(statement: Statement) -> list[Word]:
    """The content up to a reason or a bracket. A date counts only where it is the last thing said."""
    words = statement.words
    end = next((at for at, word in enumerate(words) if at > 1 and (word.kind == "why" or word.low == "(")), len(words))
    found = [word for word in words[:end] if word.kind in CONTENT]
    due = end and words[end - 1].kind == "date" and statement.tagged("single")
    return [*found, words[end - 1]] if due else found


def _is_value(word: Word, statement: Statement) -> bool:
    return word.kind != "term" or word.exact in statement.names


def _same_stem(ours: Word, theirs: Word) -> bool:
    """As in v2.1 and v2.4, or UTC+1 and UTC+2."""
    letters = [[char for char in word.low if char.isalpha()] for word in (ours, theirs)]
    return ours.kind == "literal" and changed(*letters)[0] == len(letters[0]) == len(letters[1]) and "/" not in ours.low


def _is_said_of(value: Word, statement: Statement) -> bool:
    """Whether the word is what is said, and not what it is said of, as the 2 in "node 2 is down" is."""
    at = statement.words.index(value)
    before, after = statement.words[:at], statement.words[at + 1 :]
    if any(word.kind in ("is", "colon") for word in before):
        return True
    if any(word.kind in ("is", "colon", "wish", "toward") for word in after[:3]):
        return False
    if value.exact in statement.lexicon.groups and value.exact not in statement.lexicon.scopes:
        return bool(before)
    if before and before[-1].exact in statement.lexicon.tags["event"]:
        return False
    following = sum(word.weight for word in after[: next((n for n, w in enumerate(after) if w.kind == "comma"), None)])
    verb = any(word.kind in ("place", "light", "wish", "strong", "mark", "now") for word in before)
    return bool(before) and (following <= 1 or (verb and following <= 4))
