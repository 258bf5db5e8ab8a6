"""How two statements stand to each other: how alike they are, and what sets them apart."""

from typing import Literal

from memory_hygiene.detect.compare.spelling import respelled
from memory_hygiene.detect.compare.statement import CONDITIONS, NEGATIONS, RELATIONS, Statement, keys_of
from memory_hygiene.detect.compare.turns import has, reordered, softened, turned
from memory_hygiene.detect.compare.words import CONTENT, Word, steps

_SHORT = 5  # terms

Polarity = Literal["same", "equivalent", "unclear", "opposed"]


def shared(a: Statement, b: Statement) -> float:
    terms = a.terms
    return sum([terms[key] for key in terms if key in b.terms])


def likeness(a: Statement, b: Statement) -> float:
    return 2 * shared(a, b) / ((a.weight + b.weight) or 1)


def polarity(a: Statement, b: Statement) -> Polarity:
    """Whether the two affirm and deny the same of the terms that they share.

    "equivalent" is agreement by another route: "not long" and "short", or "never without asking" and "ask first".
    """
    flipped = _flipped(a, b)
    if not (a.negated or b.negated):
        return "opposed" if flipped else "same"
    if a.twice_denied != b.twice_denied:
        return "unclear"
    if _gated(a) != _gated(b) and _asks(a) and _asks(b) and not (b if _gated(a) else a).negated:
        gated = a if _gated(a) else b
        if "before" not in a.kinds & b.kinds or not gated.kinds.isdisjoint(("without", "except")):
            return "equivalent"
    clashes = [*_clashes(a, b), *_clashes(b, a)]
    if any(key in a.shadow and key in b.shadow for key in flipped):
        return "opposed"
    if flipped:
        return "equivalent" if any(key in a.shadow or key in b.shadow for key in flipped) else "opposed"
    if len(clashes) > 1 and a.negated and b.negated and not swapped(a, b):
        return "unclear"  # each negates another part of one sentence: "X needs no Y", "Y is not needed for X"
    if clashes:
        return "opposed"
    if _gated(a) != _gated(b) and "without" in a.kinds and "without" in b.kinds:
        return "opposed"
    return "same"


def _clashes(a: Statement, b: Statement) -> list[set[str]]:
    """What `a` denies and `b` affirms."""
    found = []
    for kind, denied in a.denials:
        both = denied & b.terms.keys()
        if not both or not both.isdisjoint(b.shadow) or (kind == "without" and _gated(a) and _gated(b)):
            continue
        # One shared word does not make a clash: "short answers" and "no emojis in answers" agree.
        if sum(a.terms[key] for key in both) > 0.5 * sum(a.terms[key] for key in denied) or len(both) == len(b.terms):
            found.append(both)
    return found


def _flipped(a: Statement, b: Statement) -> list[str]:
    """The scales, such as short to long, of which the two name opposite ends."""
    signs = a.lexicon.signs
    if signs.keys().isdisjoint(a.exacts) or signs.keys().isdisjoint(b.exacts):
        return []
    ours, theirs = ({w.loose: signs[w.exact] for w in reversed(s.content) if w.exact in signs} for s in (a, b))
    return [key for key, sign in ours.items() if theirs.get(key, sign) != sign]


def _gated(statement: Statement) -> bool:
    """Whether it forbids something until a condition is met: "never X without Y"."""
    kinds = statement.kinds
    return ("not" in kinds or "never" in kinds) and not kinds.isdisjoint(("without", "except", "before"))


def _asks(statement: Statement) -> bool:
    only = any(word.low == "only" for word in statement.of_kind("mark"))
    return _gated(statement) or only or statement.tagged("gate") or not statement.kinds.isdisjoint(("before", "after"))


def skeleton(statement: Statement) -> list[str]:
    """The terms in order, with the words that relate one to another."""
    return [
        word.loose or ("!" if word.kind in NEGATIONS else "@" + word.kind)
        for word in statement.words
        if word.kind in CONTENT or word.kind in RELATIONS or word.kind in NEGATIONS
    ]


def changed(ours: list[str], theirs: list[str]) -> tuple[int, int]:
    """How many items the two lists share at their start, and then at their end."""
    most = min(len(ours), len(theirs))
    start = next((at for at in range(most) if ours[at] != theirs[at]), most)
    return start, next((n for n in range(most - start) if ours[-1 - n] != theirs[-1 - n]), most - start)


def swapped(a: Statement, b: Statement) -> bool:
    """Whether two things have changed places, as in "copy A to B" and "copy B to A"."""
    ours, theirs = skeleton(a), skeleton(b)
    if ours == theirs or len(ours) < 3 or sorted(ours) != sorted(theirs):
        return False
    start, end = changed(ours, theirs)
    ours, theirs = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    doubled = " ".join(ours + ours)
    if f" {' '.join(theirs)} " in doubled:  # one block has moved, as when a sentence starts from its other end
        return False
    if any(key[0] in "!@" for key in ours[1:-1]):
        return True
    named = {word.loose for word in a.content if word.kind != "term" or word.capital or word.exact in a.names}
    return ours[0] in named and theirs[0] in named and not ({"comma", "and"} & a.kinds and _is_list(a, ours))


def _is_list(statement: Statement, keys: list[str]) -> bool:
    moved = set(keys)
    return all(sum(word.loose in moved for word in part) <= 1 for part in statement.parts[1:-1]) and all(
        word.kind != "number" for word in statement.content
    )


def own(a: Statement, b: Statement, kind: str) -> list[Word]:
    """The numbers, dates, literals or names that `a` has and `b` lacks."""
    if kind == "name":
        return [word for key, word in a.names.items() if _lacks_name(b, word)]
    theirs = {word.exact for word in b.of_kind(kind)}
    return [word for word in a.of_kind(kind) if word.exact not in theirs]


def _lacks_name(statement: Statement, name: Word) -> bool:
    if twin := statement.names.get(name.exact):  # Jan and Jane share a stem
        spelled = (
            name.low.isascii() and not statement.lexicon.knows(name.low) and name.exact not in statement.lexicon.groups
        )
        return spelled and twin.low.removesuffix("s") != name.low.removesuffix("s")
    if name.exact in statement.exacts:
        return False
    return len(name.low) < 3 or all(name.low not in literal.low for literal in statement.of_kind("literal"))


def _other_literals(a: Statement, b: Statement) -> bool:
    """Whether each has a path or id that the other lacks, even in a longer or shorter form."""
    ours, theirs = ([steps(word.exact)[::-1] for word in own(x, y, "literal")] for x, y in ((a, b), (b, a)))

    def meet(one: list[str], other: list[str]) -> bool:
        return max(len(one), len(other)) > 1 and bool(one and other) and one[: len(other)] == other[: len(one)]

    return all(any(not any(meet(x, y) for y in ys) for x in xs) for xs, ys in ((ours, theirs), (theirs, ours)))


def substituted(a: Statement, b: Statement, least: float = 0.5) -> bool:
    """Whether the two are word for word the same but for one short stretch that means something else.

    A rewording changes a sentence here and there. One that differs in a single place speaks of another thing.
    """
    ours, theirs = [word.low for word in a.words], [word.low for word in b.words]
    start, end = changed(ours, theirs)
    stretches = a.words[start : len(ours) - end], b.words[start : len(theirs) - end]
    left, right = ({word.loose or word.kind for word in words if word.kind != "stop"} for words in stretches)
    if not all(least < sum(word.weight for word in words) <= 2.5 for words in stretches):
        return False
    return bool((left - right) & a.terms.keys()) and bool((right - left) & b.terms.keys())


def narrows(words: list[Word], statement: Statement) -> bool:
    """Whether these words of a statement limit where or when it holds."""
    governed = False
    for word in words:
        if word.kind in CONDITIONS or word.exact in statement.lexicon.scopes:
            return True
        if governed and word.exact in statement.names:
            return True
        governed = word.kind in ("place", "with") or (governed and word.kind == "stop")
    return False


def is_insertion(longer: list[Word], shorter: list[Word]) -> bool:
    """Whether one is the other word for word but for one added stretch. Who writes both means a difference."""
    ours, theirs = ([word.exact for word in words if word.kind != "stop"] for words in (longer, shorter))
    return len(ours) > len(theirs) == sum(changed(ours, theirs))


def parallel(a: Statement, b: Statement) -> bool:
    """Whether one pattern of function words is filled in with other things, as the rows of a table are."""
    ours, theirs = ([word.low for word in statement.words if not word.weight] for statement in (a, b))
    return len(ours) > 2 and ours == theirs and min(a.weight, b.weight) - shared(a, b) >= 2


def _narrower(a: Statement, b: Statement) -> bool:
    """Whether `a` is `b` with a limit on it."""
    if not b.terms.keys() <= a.terms.keys():
        return False
    mine = [word for word in a.words if word.loose not in b.terms and word.kind not in CONDITIONS & b.kinds]
    manner = a.lexicon.tags["manner"]
    added = [word for word in a.essence if word.loose not in b.terms and word.exact not in manner]
    woven = any(not keys_of(part).isdisjoint(b.terms) and any(word in added for word in part) for part in a.parts)
    if (woven or any(word in added for word in a.label)) and b.weight <= _SHORT and is_insertion(a.words, b.words):
        return True
    return narrows(mine, a) or ("without" in a.kinds and _gated(a) and b.negated and not _gated(b))


def rivals(a: Statement, b: Statement) -> list[str]:
    """The groups, such as weekdays or package managers, of which each names another member."""
    groups = a.lexicon.groups
    ours, theirs = ({groups[key] for key in x.exacts - y.exacts if key in groups} for x, y in ((a, b), (b, a)))
    return sorted(ours & theirs)


def difference(a: Statement, b: Statement) -> str:
    """What keeps two statements from being one, or "" if nothing does."""
    stance = polarity(a, b)
    if stance == "opposed":
        return "negation"
    if "literal" in a.kinds and _other_literals(a, b):
        return "literal"
    for kind in ("number", "date", "name"):
        if (kind == "name" or kind in a.kinds) and own(a, b, kind) and own(b, a, kind):
            return kind
    if rivals(a, b) or substituted(a, b) or parallel(a, b) or respelled(a, b):
        return "name"
    times = [s.kinds & {"before", "after"} for s in (a, b)]
    if swapped(a, b) or (all(times) and times[0].isdisjoint(times[1]) and not (a.negated or b.negated)):
        return "order"
    if reordered(a, b):
        return "order"
    alike = a.terms.keys() == b.terms.keys() and a.negated == b.negated
    if turned(a, b) or (alike and (has(a, "only") != has(b, "only") or softened(a, b) or softened(b, a))):
        return "scope"
    if {"hedge"} & (a.kinds ^ b.kinds) and _asks(a) != _asks(b):
        return "scope"  # one is allowed freely, the other on request
    if a.terms.keys() == b.terms.keys() and (stance == "equivalent" or all(map(_asks, (a, b)))):
        return ""
    return "scope" if _narrower(a, b) or _narrower(b, a) or bound_apart(a, b) else ""


def bounds(statement: Statement) -> set[str]:
    return {form for form in ("floor", "ceiling") if has(statement, form)}


def bound_apart(a: Statement, b: Statement) -> bool:
    """Whether one sets a floor where the other sets a ceiling."""
    ours, theirs = bounds(a), bounds(b)
    return bool(ours and theirs) and ours.isdisjoint(theirs) and a.negated == b.negated


def restates(sentence: Statement, clause: Statement) -> bool:
    """Whether a sentence with most of a clause's terms also has its negations, numbers and names."""
    if any(own(clause, sentence, kind) for kind in ("number", "literal", "name")):
        return False
    return not difference(clause, sentence) and polarity(clause, sentence) != "unclear"
