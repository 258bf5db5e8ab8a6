"""What the fitted weights look at in one unit: its words, the classes of its words, and its shape."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from memory_hygiene.detect.stale.cues import CLOCK, DATE, NUMBER, THING, TICKET, VERSION, Hit
from memory_hygiene.detect.stale.signs import Unit
from memory_hygiene.text.patterns import pattern

_SHAPES = frozenset({NUMBER, DATE, VERSION, THING, CLOCK, TICKET})
# A word's class is the first of these that is among its kinds.
_CLASSES = (
    "be", "was", "have", "article", "preposition", "conjunction", "negation", "rule", "habit", "condition", "finished",
    "progress", "happened", "changed", "handled", "stative", "past", "present", "doing", "ing", "command", "base",
    "state", "recent", "today", "now", "so-far", "work", "world", "filler",
)  # fmt: skip
_STEM, _ENDING = 4, 3  # letters
_LONG = 12  # words

Feature = tuple[str, ...]
# The marks before and after a unit; the lean, nature and doubt of its own verdict; its tense, whether the verb opens
# it and is finite; and its length, which is 0 for a label.
Shape = tuple[str, str, int, str, str, str, bool, bool, int]


class Word(NamedTuple):
    """A word, or a phrase that is one cue."""

    first: str
    last: str
    name: str  # of its class
    features: list[Feature]


def word_of(hit: Hit) -> Word:
    """All numbers are spelled alike, and so are all dates, versions and paths."""
    kinds, said = hit
    if len(kinds) == 1 and kinds <= _SHAPES:
        said = min(kinds) + ("%" if said.endswith("%") else "/#" if NUMBER in kinds and "/" in said else "")
    elif not said.isalpha():
        said = pattern(r"\d+").sub("0", said)
    words = (list(said) if "\u3400" <= said[:1] <= "\u9fff" else said.split()) or ["@"]
    found: list[Feature] = [*zip(words), *pairwise(words), *(("Kind", kind) for kind in sorted(kinds))]
    found += [(affix,) for word in words if len(word) > _STEM for affix in (word[:_STEM] + "*", "*" + word[-_ENDING:])]
    other = "plural" if said.endswith("s") else "word"
    name = next(filter(kinds.__contains__, _CLASSES), None) or min(kinds, default=other)
    return Word(words[0], words[-1], f"[{name}]", found)


def shapes(units: list[Unit], in_brackets: bool = False) -> Iterator[tuple[Unit, Shape]]:
    """Every unit, with what it is like apart from its words."""
    for index, unit in enumerate(units, 1):
        nature, lean, _, carries = unit.own
        tense, _, _, opens, finite, _, _ = unit.verb
        before = "bracket" if in_brackets else unit.joint
        after = units[index].joint if index < len(units) else "end"
        length = 0 if unit.label else min(len(unit.hits), _LONG)
        yield unit, (before, after, lean, nature, carries, tense, opens, finite, length)
        for _, held in unit.asides:
            yield from shapes(held, True)


def shape_features(shape: Shape) -> list[Feature]:
    before, after, lean, nature, carries, tense, opens, finite, length = shape
    return [
        ("Between", before, after),
        ("Grammar", str(lean)),
        ("Grammar", str(lean), nature, *carries.split()),
        ("Tense", tense or "none"),
        ("Tense", tense or "none", *["opens"] * opens, *["finite"] * finite, "after", before),
        ("Length", str(length)),
    ]


def date_features(unit: Unit) -> list[Feature]:
    return [("Date", one.role, "passed" if one.passed else "ahead") for one in unit.dates]


def sequences(firsts: Sequence[str], lasts: Sequence[str], names: Sequence[str]) -> Iterator[Feature]:
    """Pairs of words, and pairs and triples of classes. ^ and $ are the ends of the unit."""
    classes = ("[^]", *names, "[$]")
    return chain(zip(("^", *lasts), (*firsts, "$")), pairwise(classes), zip(classes, classes[1:], classes[2:]))  # noqa: B905


def features(unit: Unit, shape: Shape) -> list[Feature]:
    """All of them, for fitting. `scoring` adds up the same ones, and remembers the sums that recur."""
    found = shape_features(shape) + date_features(unit)
    if unit.hits:
        firsts, lasts, names, own = zip(*map(word_of, unit.hits), strict=True)
        found += chain(sequences(firsts, lasts, names), *own)
    return found
