"""Whether one statement says all that another says. This decides what may be cut, so every doubt means no."""

from memory_hygiene.text.overlap.compare import narrows, own, polarity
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
    if len({(statement.kinds & {"agent", "user"}).pop() for statement in _with_one_actor(keep, drop)}) > 1:
        return False
    if own(drop, keep, "name") or not _same_capitals(keep, drop):
        return False
    if any(word.kind == "wish" for word in keep.parts[0]):
        kinds.add("wish")  # it reaches down a list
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


def _with_one_actor(*statements: Statement) -> list[Statement]:
    return [statement for statement in statements if len(statement.kinds & {"agent", "user"}) == 1]


def _same_capitals(keep: Statement, drop: Statement) -> bool:
    """A first word may be a name, and a name's ending is part of it."""
    first = drop.content[0]
    if not (first.capital and first.low.isascii()) or drop.lexicon.knows(first.low):
        return True
    twins = [word for word in keep.content if word.exact == first.exact]
    return any(not word.capital or word.low.removesuffix("s") == first.low.removesuffix("s") for word in twins)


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
    if drop.negated and "not" in plain and "is" not in plain and "light" not in plain:
        return "user" in kinds & drop.kinds or "user" not in plain  # "dislikes" is "does not like"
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
    if not all(
        _refines(core, at, keep, drop) for at, word in enumerate(core) if word.weight and word.exact not in drop.exacts
    ):
        return None
    if before and not (_adds(before, keep) and _stands_alone(core, before, drop) and not _denied(before)):
        return None
    if after:
        reason = next((at for at, word in enumerate(after) if word.kind == "why"), len(after))
        if after[0].kind == "and" and after[1:] and after[1].kind in ("light", "wish", "not") and "wish" in drop.kinds:
            reason = 0  # a second statement about the user, with a verb of its own
        opener = after[0].kind
        if not _adds(after[:reason], keep) or opener == "colon" or (drop.negated and _completes(after, core)):
            return None
    return core


def _refines(core: list[Word], at: int, keep: Statement, drop: Statement) -> bool:
    """Whether a further word makes a statement more exact without making it hold less often."""
    word = core[at]
    if drop.negated or word.exact in keep.lexicon.scopes:
        return False
    if word.exact in keep.lexicon.tags["manner"]:
        return "wish" in keep.kinds
    if drop.is_rule and not ("is" in drop.kinds and "wish" not in drop.kinds):
        return False
    if word.kind == "number":  # a version: "runs Debian 12"
        return at == len(core) - 1 and core[at - 1].exact in keep.names and not drop.of_kind("number")
    # "is a senior engineer" says "is an engineer"
    described = [other.kind for other in core[:at] if other.kind != "term"][-2:] == ["is", "stop"]
    return described and "is" in drop.kinds and core[-1].exact in drop.exacts and all(w.weight for w in core[at:])


def _thirds(parts: list[list[Word]], start: int, end: int) -> tuple[list[list[Word]], ...]:
    return parts[:start], parts[start:end], parts[end:]


def _completes(after: list[Word], core: list[Word]) -> bool:
    """Whether what follows a prohibition may be part of what it forbids: "never mix bleach and ammonia"."""
    if after[0].kind == "and":
        dislike = any(word.kind in ("user", "wish") or (word.kind == "not" and word.low.endswith("s")) for word in core)
        return not dislike and all(word.kind not in ("not", "never", "strong", "light") for word in after[1:2])
    return after[0].kind in ("with", "without")


def _adds(words: list[Word], keep: Statement) -> bool:
    """Whether these further words only add to a statement."""
    if any(word.kind in ("mark", "hedge", "past", "colon", "before", "after", "place") for word in words):
        return False
    # A bracket of a word or two says where or for whom as often as it gives an example.
    opened = next((at for at, word in enumerate(words) if word.low == "("), len(words))
    aside = [word for word in words[opened:] if word.kind == "term"]
    return not 0 < len(aside) <= 2 and not narrows(words, keep)


def _stands_alone(core: list[Word], before: list[Word], drop: Statement) -> bool:
    """Whether a later part of a sentence is a rule of its own: "... and never pushes"."""
    if (
        core[0].kind not in ("and", "comma") or before[0].weight
    ):  # a sentence that opens with a term has its own subject
        return False
    listed = "wish" in drop.kinds and any(word.kind == "wish" for word in before[:3])
    return listed or any(word.kind in ("wish", "strong", "never") for word in core[:3])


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
