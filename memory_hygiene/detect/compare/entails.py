"""Whether one statement says all that another says. This decides what may be cut, so every doubt means no."""

from collections.abc import Set
from itertools import pairwise

from memory_hygiene.detect.compare.compare import own, polarity, rivals, substituted
from memory_hygiene.detect.compare.core import core_of
from memory_hygiene.detect.compare.roles import FRAMES, same_frames, same_roles
from memory_hygiene.detect.compare.spelling import quoted, respelled
from memory_hygiene.detect.compare.statement import NEGATIONS, Statement
from memory_hygiene.detect.compare.turns import reordered, turned
from memory_hygiene.detect.compare.verbatim import fold, quotes
from memory_hygiene.detect.compare.words import Word, reader_for

MASK = "[SECRET-"  # numbered per entry: two texts that show the same mask may hide different secrets
_MUST_MATCH = ("mark", "hedge", "past")
_GATES = frozenset(("without", "except", "before", "after"))
_LONG = 7  # terms
_NOTHING: Set[str] = frozenset()


def entails(keep: Statement, drop: Statement, given: Set[str] = _NOTHING, granted: Set[str] = _NOTHING) -> bool:
    """`given` and `granted` are the loose keys of what `keep` and `drop` are about where they stand."""
    if keep.text == drop.text:
        return bool(drop.content) and MASK not in drop.text
    unsaid = [w for w in drop.essence if w.exact not in keep.exacts and not (w.kind == "term" and w.loose in given)]
    if len(unsaid) > 1 or not drop.content or not (drop.whole and keep.whole) or MASK in drop.text:
        return False
    if unsaid:
        if not (stand_in := _stand_in(unsaid[0], keep, drop)):
            return False
        granted = {*granted, stand_in}
    elif keep.exacts - drop.exacts and drop.exacts - keep.exacts and _same_but_filler(keep, drop):
        return False
    core = core_of(keep, drop, granted)
    if core is None or not all(quotes(keep.text, quote) or not fold(quote) for quote in quoted(drop.text)):
        return False
    if respelled(drop, keep) or reordered(drop, keep) or turned(drop, keep):
        return False
    if any(_spelled(core, kind) != _spelled(drop.words, kind) for kind in _MUST_MATCH):
        return False
    if (
        "except" in drop.kinds
        and _spelled(core, "except") != _spelled(drop.words, "except")
        and not _ask_first(keep, drop)
    ):
        return False
    if not _spelled(drop.words, "date") <= _spelled(keep.words, "date") or _points_back(core) != _points_back(
        drop.words
    ):
        return False
    if not (_same_names(keep, drop, given) and _same_voice(keep, drop, core)):
        return False
    both = {word.exact for word in core if word.weight} & drop.exacts
    if _ask_first(keep, drop):
        return same_roles(core, drop, both - {word.exact for word in drop.content if word.loose == "~ask"})
    return (
        _same_denials(keep, drop, core, both) and same_frames(core, drop.words, both) and same_roles(core, drop, both)
    )


def _stand_in(word: Word, keep: Statement, drop: Statement) -> str:
    """The word that `keep` has instead, where two long rules differ only in the last word on what they turn down."""
    if len(drop.essence) < _LONG or word.kind != "term" or word.exact in drop.names or rivals(keep, drop):
        return ""
    ours, theirs = drop.essence, keep.essence
    tail = [other for other in drop.parts[-1] if other.kind != "comma"]
    contrast = tail and tail[0].kind in ("not", "instead") and tail[0].low != "no" and ours[-2] in tail
    alike = [other.exact for other in ours[:-1]] == [other.exact for other in theirs[:-1]]
    plain = theirs[-1].kind == "term" and theirs[-1].exact not in keep.names
    return theirs[-1].loose if contrast and alike and plain else ""


def _same_but_filler(keep: Statement, drop: Statement) -> bool:
    """Where one word is all that differs, even a slight one carries the point: "up" and "down"."""
    return len(drop.essence) < _LONG and substituted(keep, drop, 0.0)


def _spelled(words: list[Word], kind: str) -> set[str]:
    return {word.low for word in words if word.kind == kind}


def _points_back(words: list[Word]) -> bool:
    """Whether a pronoun stands before anything that it could stand for."""
    weight = 0.0
    for word, following in zip(words, [*words[1:], None], strict=False):
        weight += word.weight
        if word.kind == "refer" and weight < 2 and not (word.low.startswith("th") and following and following.weight):
            return True
    return False


def _same_names(keep: Statement, drop: Statement, given: Set[str]) -> bool:
    """A first word may be a name too, and a name's ending is part of it."""
    if any(word.loose not in given for word in own(drop, keep, "name")):
        return False
    if drop.lexicon.names and not _inflected_alike(keep, drop):
        return False
    first = drop.content[0]
    if not (first.capital and first.low.isascii()) or drop.lexicon.knows(first.low) or drop.mood == "order":
        return True
    twins = [word for word in keep.content if word.exact == first.exact]
    return not twins or any(not w.capital or w.low.removesuffix("s") == first.low.removesuffix("s") for w in twins)


def _inflected_alike(keep: Statement, drop: Statement) -> bool:
    """In English sentences, another language's endings must not make two words one, as they would Mira and Mirar."""
    lexicon, english = drop.lexicon, reader_for().lexicon
    if any(word.low in lexicon.foreign or not word.low.isascii() for word in (*keep.words, *drop.words)):
        # Where one ending is all that differs, it may be a case: "to the director", "of the director".
        pairs = [(a, b) for a, b in zip(keep.words, drop.words, strict=False) if a.low != b.low]
        return (
            len(keep.words) != len(drop.words)
            or len(pairs) != 1
            or not pairs[0][0].weight
            or lexicon.knows(pairs[0][0].low)
        )
    theirs = {english.exact(word.low) for word in keep.content}
    shared = (word for word in drop.content if word.kind == "term" and word.exact in keep.exacts)
    return all(english.exact(word.low) in theirs or lexicon.knows(word.low) for word in shared)


def _same_voice(keep: Statement, drop: Statement, core: list[Word]) -> bool:
    """The copy that stays has the same actor and tense, is not much weaker, and turns no wish into a fact."""
    actors = [[word.kind for word in words if word.kind in ("user", "agent")] for words in (core, drop.words)]
    if all(actors) and actors[0][0] != actors[1][0] and not (keep.mood == "wish" or drop.mood == "wish"):
        return False
    if {_doer(keep), _doer(drop)} == {"user", "other"}:
        return False
    moods = {keep.mood, drop.mood}
    if "trait" in moods:
        return moods <= {"trait", ""} and _is_past(core) == _is_past(drop.words)
    plain = keep if drop.mood else drop
    if moods == {"wish", ""} and (len(drop.terms) < 2 or any(word.kind == "is" for word in plain.parts[0])):
        return False
    if _verb_has_turned(keep, drop) or _verb_has_turned(drop, keep):
        return False
    return not _is_firm(drop) or _is_firm(keep) or (bool(keep.mood) and not _is_mild(keep))


def _doer(statement: Statement) -> str:
    """The user, or someone who does something to the user: "Sam owes the user"."""
    first, *rest = statement.words
    if first.kind == "user":
        return "user"
    named = first.capital and not statement.label and statement.mood != "order"
    return "other" if named and any(word.low == "the_user" for word in rest[:2]) else ""


def _verb_has_turned(order: Statement, other: Statement) -> bool:
    """Whether an order's verb is a noun in the other ("use the test database"), or has a doer ("Mia tells")."""
    verb = order.words[0]
    if not (verb.weight and order.commands(order.words)) or other.words[0].exact == verb.exact:
        return False
    before, word = next((pair for pair in pairwise(other.words) if pair[1].exact == verb.exact), (verb, verb))
    noun = before.low in ("the", "a", "an") and other.mood == "order"
    return noun or (before.capital and before.exact in order.names and word.low.endswith("s"))


def _is_past(words: list[Word]) -> bool:
    first = next((at for at, word in enumerate(words) if word.weight), 0)
    return words[first].low.endswith("ed") and all(word.kind != "is" for word in words[:first])


def _is_firm(statement: Statement) -> bool:
    return not statement.kinds.isdisjoint(("strong", "never"))


def _is_mild(statement: Statement) -> bool:
    return any(word.low.startswith(("prefer", "lik", "enjoy", "avoid", "apprec", "dislik")) for word in statement.words)


def fullness(statement: Statement) -> tuple[bool, float]:
    """Of two statements that entail each other, the firmer and then the fuller is the one to keep."""
    return _is_firm(statement), statement.weight


def _ask_first(keep: Statement, drop: Statement) -> bool:
    """Whether both say that something needs leave: "never X without approval", "X only after approval"."""

    def gated(statement: Statement) -> bool:
        frames = statement.kinds & FRAMES
        leave = [at for at, word in enumerate(statement.words) if word.loose == "~ask"]
        if len(frames) != 1 or len(leave) != 1 or not frames <= _GATES:
            return False
        follows = any(word.kind in frames for word in statement.words[: leave[0]])
        if any(word.kind in ("not", "never") for word in statement.words):
            return follows and "after" not in frames and len(statement.denials) <= 2
        return frames == {"before"} and not follows

    return gated(keep) and gated(drop)


def _same_denials(keep: Statement, drop: Statement, core: list[Word], both: set[str]) -> bool:
    counts = [sum(word.kind in NEGATIONS for word in words) for words in (core, drop.words)]
    if counts[0] != counts[1] or polarity(keep, drop) != "same":
        return False
    return all((w.loose in keep.shadow) == (w.loose in drop.shadow) for w in drop.essence if w.exact in both)
