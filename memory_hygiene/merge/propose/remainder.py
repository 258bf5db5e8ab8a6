"""What cuts leave of an entry, and whether that reads well."""

from collections.abc import Sequence
from dataclasses import replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.lang import trim
from memory_hygiene.lang.wellformed import flaw
from memory_hygiene.model import Category, Cut
from memory_hygiene.text.spans import union

_MOST_TRIED = 20  # cuts that are tried one by one, which keeps a very long entry linear
_MAY_TAKE_ALL = (Category.EVENT, Category.STATUS, Category.PASSING, Category.EXPIRED, Category.DRIFT)


def remainder(item: Item, cuts: Sequence[Cut]) -> str:
    spans = union(span for cut in cuts for span in cut.spans)
    if tuple(spans) == item.whole:
        return ""
    return trim.cut(item.text, spans) if spans else item.text


def readable(item: Item, cuts: list[Cut]) -> list[Cut]:
    """Those of the cuts that leave good text. If none does, the whole entry is offered, or nothing."""
    if not flaw(item.text, remainder(item, cuts)):
        return cuts
    good: list[Cut] = []
    for cut in cuts[:_MOST_TRIED]:
        if not flaw(item.text, remainder(item, [*good, cut])):
            good.append(cut)
    if good or cuts[0].category not in _MAY_TAKE_ALL or item.entry.link or item.stands_in(item.whole):
        return good
    return [replace(cuts[0], spans=item.whole, proven=False)]
