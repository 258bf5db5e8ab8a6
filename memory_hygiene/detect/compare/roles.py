"""Whether the terms that two wordings share play the same part in both."""

from itertools import combinations, pairwise

from memory_hygiene.detect.compare.compare import changed
from memory_hygiene.detect.compare.statement import CONDITIONS, Statement
from memory_hygiene.detect.compare.words import Word

FRAMES = CONDITIONS | {"before", "after", "pivot", "over", "without"}
_BREAKS = FRAMES | {"comma", "colon", "close", "why"}
_FEW = 4  # among so few terms, order is all that tells the doer from the thing


def same_frames(ours: list[Word], theirs: list[Word], both: set[str]) -> bool:
    """Whether each condition, each "before" and each "from" is about the same thing in both."""
    mine, yours = _frames(ours, both), _frames(theirs, both)
    return len(mine) == len(yours) and all(
        any(kind == other and (keys == those or (keys and keys[0] in those)) for other, those in right)
        for left, right in ((mine, yours), (yours, mine))
        for kind, keys in left
    )


def _frames(words: list[Word], both: set[str]) -> list[tuple[str, list[str]]]:
    frames: list[tuple[str, list[str]]] = []
    keys: list[str] = []
    # Outside a prohibition, "without" is only a "no".
    kinds = FRAMES if any(word.kind in ("not", "never") for word in words) else FRAMES - {"without"}
    for word in words:
        if word.kind in _BREAKS:
            keys = []
            frames += [(word.kind, keys)] if word.kind in kinds else []
        elif word.weight and word.exact in both:
            keys.append(word.exact)
    return frames


def same_roles(core: list[Word], drop: Statement, both: set[str]) -> bool:
    """Blocks may move, as in "A before B" and "before B, A", but no two things may change places."""
    keys = both.intersection(word.exact for word in drop.essence) - drop.lexicon.tags["manner"]
    ours, theirs = _sequence(core, keys), _sequence(drop.words, keys)
    if _crossed(_groups(core, keys), _groups(drop.words, keys)):
        return False
    if ours == theirs:
        return True
    if sorted(ours) != sorted(theirs) or _governed_apart(core, drop.words, ours, theirs):
        return False
    start, end = changed(ours, theirs)
    ours, theirs = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    values = {word.exact: word.kind for word in drop.content if word.kind != "term"}
    if any(
        [key for key in ours if values.get(key) == kind] != [key for key in theirs if values.get(key) == kind]
        for kind in ("number", "literal")
    ):
        return False
    blocks = _blocks(ours, theirs)
    if len(blocks) == 2:
        joint = _joint(core, blocks[0][-1], blocks[1][0])
        steps = drop.mood == "order" and not drop.negated
        symmetric = {"is"} if steps else {"is", "and", "comma"}
        return joint != _joint(drop.words, blocks[1][-1], blocks[0][0]) or joint <= symmetric
    places = [theirs.index(block[0]) for block in blocks]
    # Three blocks in reverse order mean that two have changed sides around the third.
    if any(max(places[:at]) > places[at] > min(places[at + 1 :]) for at in range(1, len(places) - 1)):
        in_place = sum(place == sorted(places)[at] for at, place in enumerate(places))
        if len(ours) <= _FEW or in_place == len(places) - 2:
            return False
    names = {word.exact for word in (*core, *drop.content) if word.capital or word.exact in drop.names}
    names -= {word.exact for word in (*core, *drop.content) if not word.capital and word.exact not in drop.names}
    moved = [at for at, key in enumerate(ours) if key in names]
    return not any(b - a > 1 and theirs.index(ours[a]) > theirs.index(ours[b]) for a, b in combinations(moved, 2))


def _joint(words: list[Word], left: str, right: str) -> set[str]:
    """The kinds of the function words between two terms."""
    keys = [word.exact if word.weight else "" for word in words]
    return {
        word.low if word.kind == "place" else word.kind
        for word in words[keys.index(left) : keys.index(right)]
        if not word.weight
    } - {"stop"}


def _sequence(words: list[Word], keys: set[str]) -> list[str]:
    """A term counts where it first stands, and a value each time."""
    found: list[str] = []
    for word in words:
        if word.weight and word.exact in keys and (word.kind != "term" or word.exact not in found):
            found.append(word.exact)
    return found


def _blocks(ours: list[str], theirs: list[str]) -> list[list[str]]:
    """`ours` in the longest runs that `theirs` has too."""
    neighbours = set(pairwise(theirs))
    blocks = [[ours[0]]]
    for pair in pairwise(ours):
        if pair not in neighbours:
            blocks.append([])
        blocks[-1].append(pair[1])
    return blocks


def _groups(words: list[Word], keys: set[str]) -> list[set[str]]:
    groups: list[set[str]] = [set()]
    for word in words:
        if word.kind in ("comma", "and"):
            groups.append(set())
        elif word.weight and word.exact in keys:
            groups[-1].add(word.exact)
    return [group for group in groups if len(group) > 1]


def _crossed(ours: list[set[str]], theirs: list[set[str]]) -> bool:
    """Whether two pairs have changed partners: "A for X, B for Y" and "B for X, A for Y"."""
    return any(
        all(mine & yours for mine in (a - b, b - a) for yours in (c - d, d - c))
        for a, b in combinations(ours, 2)
        for c, d in combinations(theirs, 2)
    )


def _governed_apart(mine: list[Word], yours: list[Word], ours: list[str], theirs: list[str]) -> bool:
    """Whether a preposition leads to another term in each, or what a "to" leads to now stands where the doer does."""
    left, right = _governed(mine, ours), _governed(yours, theirs)
    if any(left[low].isdisjoint(right[low]) for low in left.keys() & right.keys()):
        return True
    receivers, those = left.get("to", set()), right.get("to", set())
    names = {word.exact for word in mine if word.capital} & {word.exact for word in yours if word.capital}
    if (names & receivers).difference(*right.values()) or (names & those).difference(*left.values()):
        return True  # "menus into English" are no "English menus"
    return theirs[0] in receivers - those or ours[0] in those - receivers


def _governed(words: list[Word], keys: list[str]) -> dict[str, set[str]]:
    governed: dict[str, set[str]] = {}
    reached: set[str] = set()
    for word in words:
        if word.kind in ("toward", "place", "with") or word.low == "by":
            reached = governed.setdefault("to" if word.kind == "toward" else word.low, set())
        elif not word.weight and word.kind != "stop":
            reached = set()
        elif word.exact in keys:
            reached.add(word.exact)
    return {low: reached for low, reached in governed.items() if reached}
