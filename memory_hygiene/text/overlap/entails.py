"""Whether one statement says all that another says. This decides what may be cut, so every doubt means no."""

from memory_hygiene.text.overlap.compare import narrows, polarity
from memory_hygiene.text.overlap.statement import CONDITIONS, NEGATIONS, RELATIONS, Statement
from memory_hygiene.text.overlap.words import CONTENT, Word

MASK = "[SECRET-"  # numbered per entry: two texts that show the same mask may hide different secrets
_MUST_MATCH = ("mark", "hedge", "past", "refer")
_STRUCTURE = RELATIONS | CONDITIONS | {"without", "instead"}


def entails(keep: Statement, drop: Statement) -> bool:
    if not drop.content or not drop.exacts <= keep.exacts or not (drop.whole and keep.whole) or MASK in drop.text:
        return False
    core = _core(keep, drop)
    if core is None or not all(code in keep.text for code in _quoted(drop.text)):
        return False
    kinds = {word.kind for word in core}
    if any(_spelled(core, kind) != _spelled(drop.words, kind) for kind in _MUST_MATCH):
        return False
    if (
        not _spelled(drop.words, "date") <= _spelled(keep.words, "date")
        or kinds & _STRUCTURE != drop.kinds & _STRUCTURE
    ):
        return False
    if "except" in kinds and _spelled(core, "except") != _spelled(drop.words, "except"):
        return False
    if _denied(core) != _denied(drop.words) or polarity(keep, drop) != "same":
        return False
    return _as_firm(kinds, drop) and _in_order(core, drop)


def _quoted(text: str) -> list[str]:
    """What stands in backticks or quotes, which only the very same letters can stand for."""
    return [*text.split("`")[1::2], *text.replace("“", '"').replace("”", '"').split('"')[1::2]]


def _spelled(words: list[Word], kind: str) -> set[str]:
    return {word.low for word in words if word.kind == kind}


def _denied(words: list[Word]) -> int:
    return sum(word.kind in NEGATIONS for word in words)


def _as_firm(kinds: set[str], drop: Statement) -> bool:
    """The copy that stays is no weaker, and does not turn a wish into a fact."""
    if not drop.kinds.isdisjoint(("strong", "never")) and kinds.isdisjoint(("strong", "never")):
        return False
    if ("wish" in kinds) == ("wish" in drop.kinds):
        return True
    plain = drop.kinds if "wish" in kinds else kinds
    return len(drop.terms) > 1 and plain.isdisjoint(("user", "is"))


def _core(keep: Statement, drop: Statement) -> list[Word] | None:
    """The parts of `keep` that answer to `drop`; None if the rest of `keep` could make it say less."""
    parts = keep.parts
    missing = set(drop.exacts)
    touched = []
    for at, part in enumerate(parts):
        if found := missing.intersection(word.exact for word in part if word.kind in CONTENT):
            touched.append(at)
            missing -= found
    first, last = touched[0], touched[-1]
    if not any(word.kind in CONTENT for part in parts[:first] for word in part):
        first = 0
    if not any(word.kind in CONTENT for part in parts[last + 1 :] for word in part):
        last = len(parts) - 1
    before, core, after = ([word for part in some for word in part] for some in _thirds(parts, first, last + 1))
    manner = keep.lexicon.tags["manner"] if not drop.negated and "wish" in keep.kinds else ()
    if any(word.kind in CONTENT and word.exact not in drop.exacts and word.exact not in manner for word in core):
        return None
    if before and not (_adds(before, keep) and _stands_alone(core) and not _denied(before)):
        return None
    if after:
        reason = next((at for at, word in enumerate(after) if word.kind == "why"), len(after))
        opener = after[0].kind
        if not _adds(after[:reason], keep) or opener == "colon" or (drop.negated and opener in ("with", "without")):
            return None
    return core


def _thirds(parts: list[list[Word]], start: int, end: int) -> tuple[list[list[Word]], ...]:
    return parts[:start], parts[start:end], parts[end:]


def _adds(words: list[Word], keep: Statement) -> bool:
    """Whether these further words only add to a statement."""
    for word, following in zip(words, [*words[1:], Word("", "")], strict=False):
        if word.kind in ("mark", "hedge", "past", "colon", "before", "after"):
            return False
        if word.kind == "comma" and (following.kind == "place" or (word.low == "(" and following.capital)):
            return False
    return not (words and words[0].kind == "place") and not narrows(words, keep)


def _stands_alone(core: list[Word]) -> bool:
    """Whether a later part of a sentence is a rule of its own: "... and never pushes"."""
    return core[0].kind in ("and", "comma") and any(word.kind in ("wish", "strong", "never") for word in core[:3])


def _in_order(core: list[Word], drop: Statement) -> bool:
    """Blocks may move, as in "A before B" and "before B, A", but nothing may change its role."""
    ours, theirs = _sequence(core, drop), _sequence(drop.words, drop)
    if ours == theirs:
        return True
    if sorted(ours) != sorted(theirs) or _governed(ours) != _governed(theirs):
        return False
    fixed = {word.exact for word in drop.content if word.kind != "term" or word.exact in drop.names}
    moved = [[key for key in keys if key in fixed] for keys in (ours, theirs)]
    rotated = any(ours[at:] + ours[:at] == theirs for at in range(len(ours)))
    if moved[0] != moved[1] and not (rotated and len(moved[0]) > 2):
        return False
    # Three items in reverse order mean that two have changed sides around the third.
    places = [theirs.index(key) for key in ours]
    return not any(max(places[:at]) > places[at] > min(places[at + 1 :]) for at in range(1, len(places) - 1))


def _sequence(words: list[Word], drop: Statement) -> list[str]:
    return [
        word.exact if word.kind in CONTENT else "@" + (word.kind if word.kind in _STRUCTURE else "not")
        for word in words
        if (word.kind in CONTENT and word.exact in drop.exacts) or word.kind in _STRUCTURE or word.kind in NEGATIONS
    ]


def _governed(keys: list[str]) -> set[tuple[str, str]]:
    return {(key, following) for key, following in zip(keys, [*keys[1:], ""], strict=False) if key[0] == "@"}
