"""Tells which clauses of the entries that went overnight are still said, in any words."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.compare import closest, difference, missing
from memory_hygiene.detect.compare.loss import Search
from memory_hygiene.model import Entry

if TYPE_CHECKING:
    from memory_hygiene.judge import Judge

_MAX_PAIRS = 20_000  # twins are matched pair by pair
_ALPHABETS = (0x250, 0x3000)  # where Latin letters end, and where those of China, Japan and Korea begin


def unsaid(study: Study, gone: Mapping[Entry, Sequence[str]], fresh: Sequence[Item]) -> set[str]:
    """An entry that went as a repeat lives on in its twin, so that twin is read as leniently as a rewording."""
    texts, clauses = [item.text for item in study.items], [clause for some in gone.values() for clause in some]
    lost = {clauses[at] for at in missing(clauses, texts, [item.text for item in fresh])}
    for entry, some in gone.items() if len(gone) * len(texts) <= _MAX_PAIRS else ():
        own = [clause for clause in some if clause in lost]
        if 0 < len(own) < len(some) and (twin := closest(entry.text, texts)):
            lost -= set(own) - {own[at] for at in missing(own, (), [texts[twin[0]]])}
    return lost


def successor(entry: Entry, fresh: Sequence[Item]) -> Item | None:
    """The new entry that stands in its place."""
    near = [item for item in fresh if item.entry.file == entry.file]
    return near[0] if len(near) == 1 else next((item for item in near if item.entry.number == entry.number), None)


def _script(text: str) -> int:
    scripts = [sum(ord(char) >= first for first in _ALPHABETS) for char in text if char.isalpha()]
    return max(range(len(_ALPHABETS) + 1), key=scripts.count)


def may_be_translated(entry: Entry, fresh: Sequence[Item]) -> bool:
    """A rule in another script has taken its very place. No word can show whether it is the same rule."""
    heir = successor(entry, fresh)
    in_place = heir and heir.entry.number == entry.number and "origin" not in heir.record
    return bool(heir and in_place and heir.stands_in(heir.whole) and _script(heir.text) != _script(entry.text))


def second_opinions(judge: "Judge", study: Study, rules: Mapping[str, Entry], fresh: Sequence[Item]) -> dict[str, bool]:
    """Whether each of these clauses is lost, where it was reworded and the words alone cannot tell."""
    search, pairs = Search([item.text for item in fresh]), []
    memory = "\n".join(item.text for item in study.items)
    for clause, entry in rules.items():
        near, heir = next(search.counterparts(clause), None), successor(entry, fresh)
        wording = near.new.text if near else heir.text if heir else ""
        if wording and clause not in memory and difference(clause, wording).verdict == "unsure":
            pairs.append((clause, wording))
    answers = zip(pairs, judge.check(pairs) if pairs else (), strict=True)
    return {clause: one.verdict == "differs" for (clause, _), one in answers if one and one.verdict != "unsure"}
