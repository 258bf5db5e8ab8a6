"""Finds the stretch of a longer statement that answers to a shorter one, if the rest does not make it say less."""

from collections.abc import Set
from itertools import pairwise

from memory_hygiene.detect.compare.compare import is_insertion, narrows
from memory_hygiene.detect.compare.statement import CONDITIONS, NEGATIONS, Statement, keys_of
from memory_hygiene.detect.compare.words import CONTENT, Word

_GOVERNORS = frozenset(("place", "toward", "pivot", "with", "before", "after", "without")) | CONDITIONS
_QUALIFIERS = frozenset(("mark", "hedge", "past", "colon", "before", "after"))
_AMPLE = 4  # with this much in common, a further word is a fuller wording rather than another subject


def core_of(keep: Statement, drop: Statement, granted: Set[str]) -> list[Word] | None:
    """`granted` are the loose keys of what `drop` is about where it stands, which `keep` may spell out."""
    if _expands(keep, drop, granted):
        return drop.words
    spare = {word for word in keep.content if word.exact in drop.exacts or word.loose in granted}
    further = {word for word in keep.essence if word not in spare}
    parts = _without_glosses(keep, drop)
    if keep.negated and all(word.low != "or" for word in drop.words):
        parts = [_without_alternative(part, further, keep) for part in parts]
    touched, missing = [], {word.exact for word in drop.essence}
    for at, part in enumerate(parts):
        if found := missing.intersection(word.exact for word in part if word.kind in CONTENT):
            touched.append(at)
            missing -= found
    if not touched:
        return None
    first, last = touched[0], touched[-1]
    manner = keep.lexicon.tags["manner"]
    if any(word in further and word.exact not in manner for part in parts[:first] for word in part):
        return None
    if all(further.isdisjoint(part) for part in parts[last + 1 :]):
        last = len(parts) - 1
    core = [word for at, part in enumerate(parts[: last + 1]) if at < first or at in touched for word in part]
    between = [part for at, part in enumerate(parts[first : last + 1], first) if at not in touched]
    core += [word for part in between if further.isdisjoint(part) for word in part if not word.weight]
    if not all(_only_adds([part], keep, drop) for part in between if not further.isdisjoint(part)):
        return None
    if not all(_refines(core, at, keep, drop) for at, word in enumerate(core) if word in further):
        return None
    return core if _only_adds(parts[last + 1 :], keep, drop) else None


def _expands(keep: Statement, drop: Statement, granted: Set[str]) -> bool:
    """Whether `drop` only names an item of a list, which `keep` takes up under both names: "Pets: Rex: a collie"."""
    labels = [at for at, word in enumerate(keep.words) if word.kind == "colon"]
    if len(labels) < 2 or any(not word.weight for word in drop.words) or not drop.exacts <= keep.exacts:
        return False
    outer, inner = keys_of(keep.words[: labels[0]]), keys_of(keep.words[labels[0] : labels[1]])
    plain = not keep.negated and keep.kinds.isdisjoint(CONDITIONS | {"past", "hedge"})
    return plain and bool(outer and inner) and outer <= granted and inner <= drop.terms.keys()


def _without_glosses(keep: Statement, drop: Statement) -> list[list[Word]]:
    """The parts of `keep`, less each bracket that only says who a name is or gives an order of its own."""
    parts = list(keep.parts)
    for at in reversed(range(1, len(parts) - 1)):
        opening, *inside = parts[at]
        if opening.low != "(" or not inside or parts[at + 1][0].kind != "close":
            continue
        gloss = parts[at - 1][-1].exact in keep.names and not narrows(inside, keep)
        gloss = gloss and all(word.kind not in _QUALIFIERS | NEGATIONS for word in inside)
        if (gloss or (len(inside) > 2 and keep.commands(inside))) and drop.exacts.isdisjoint(w.exact for w in inside):
            parts[at - 1 : at + 2] = [parts[at - 1] + parts[at + 1][1:]]
    return parts


def _without_alternative(part: list[Word], further: set[Word], keep: Statement) -> list[Word]:
    """What forbids "hashtags or emojis" forbids each."""
    at = next((at for at, word in enumerate(part[1:-1], 1) if word.low == "or"), None)
    if at is None or part[at - 1].loose not in keep.shadow:
        return part
    if part[at + 1] in further and not any(word.weight for word in part[at + 2 : at + 3]):
        return part[:at] + part[at + 2 :]
    if part[at - 1] in further and at > 1 and not part[at - 2].weight:
        return part[: at - 1] + part[at + 1 :]
    return part


def _is_fact(drop: Statement) -> bool:
    """A fact stays true when more is said of it, where a rule would then apply less often."""
    return not drop.negated and (drop.mood == "trait" or (not drop.mood and "literal" in drop.kinds))


def _refines(core: list[Word], at: int, keep: Statement, drop: Statement) -> bool:
    """Whether a further word makes a statement more exact without making it hold less often."""
    word = core[at]
    if word.loose in keep.shadow or word.exact in keep.lexicon.scopes:
        return False
    lead = next((other for other in reversed(core[:at]) if not other.weight and other.kind != "stop"), None)
    if word.exact in keep.lexicon.tags["manner"]:
        return bool(keep.mood) and not (lead and lead.kind in _GOVERNORS)
    shared = [place for place, other in enumerate(core) if other.weight and other.exact in drop.exacts]
    stated = "is" in drop.kinds and not (drop.mood or drop.negated or (lead and lead.kind in _GOVERNORS))
    if at > shared[-1] and (stated or _is_fact(drop)):
        return core[shared[-1] + 1].kind != "term" and "'" not in core[shared[-1]].raw
    if word.kind == "number":  # a version: "runs Debian 12"
        return at > 0 and core[at - 1].exact in keep.names and at - 1 in shared and "number" not in drop.kinds
    if [other.kind for other in core[:at] if other.kind != "term"][-2:] == ["is", "stop"] and drop.mood == "trait":
        return at < shared[-1] and all(other.weight for other in core[at : shared[-1]])  # "is a senior engineer"
    if at < shared[0] or word.kind != "term" or word.exact in keep.names or (lead and lead.kind in _GOVERNORS):
        return False
    ample = sum(core[place].weight for place in shared) >= _AMPLE
    return (
        ample
        and sum(other.weight for other in core) <= 1.3 * drop.weight
        and not is_insertion(keep.essence, drop.essence)
    )


def _only_adds(parts: list[list[Word]], keep: Statement, drop: Statement) -> bool:
    """Whether these later parts leave what comes before them as it is."""
    for part in parts:
        opener, words = part[0], [word for word in part[1:] if word.kind != "stop"]
        if opener.kind == "why" or (words and opener.kind in ("and", "comma") and has_own_verb(words, keep)):
            return opener.low != "(" or not narrows(words, keep)
        if opener.kind == "colon" or narrows(part, keep) or any(word.kind in _QUALIFIERS for word in words):
            return False
        if words and not _is_fact(drop) and _limits(opener, words, keep, drop):
            return False
    return True


def _limits(opener: Word, words: list[Word], keep: Statement, drop: Statement) -> bool:
    manner = keep.lexicon.tags["manner"]
    if opener.kind == "without":
        return drop.negated
    if opener.kind == "with":  # "with no filler" says how, "with clients" says when
        if not drop.negated and any(a.low == "," and b is opener for a, b in pairwise(keep.words)):
            return False
        return drop.negated or not (
            words[0].kind in NEGATIONS or any(w.exact in manner or w.kind == "number" for w in words)
        )
    if opener.low == "(":  # a word or two says where or for whom as often as it gives an example
        return sum(word.kind == "term" for word in words) <= 2 and bool(drop.mood or drop.negated)
    if opener.kind == "and" and drop.negated and keep.mood != "wish" and words[0].kind not in NEGATIONS:
        return True  # "never mix bleach and ammonia"
    # A place of its own answers to one in `drop`: "in the drawer, not on the desk", "tea for me and milk for him".
    second = words[0].kind in NEGATIONS or (opener.kind == "and" and words[0].weight > 0)
    contrast = second and not drop.kinds.isdisjoint(("place", "toward", "mark"))
    return not contrast and any(word.kind in ("place", "pivot") for word in words)


def has_own_verb(words: list[Word], statement: Statement) -> bool:
    """Whether these words, which follow a comma or an "and", are a statement of their own."""
    first = words[0]
    if first.kind in ("never", "not"):  # "never rebase", but not "never npm"
        return first.low.endswith(("s", "n't")) or (len(words) > 1 and statement.commands(words[1:]))
    if first.low in ("he", "she", "they"):
        return True
    if first.kind in ("light", "is"):
        return first.low in ("is", "has", "uses", "keeps") or statement.commands(words)
    return first.kind in ("wish", "strong") or first.low in statement.lexicon.habits or statement.commands(words)
