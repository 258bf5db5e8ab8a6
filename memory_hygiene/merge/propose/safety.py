"""Recommended means safe to approve unread. This is the one place that decides it, from the form of the change."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from memory_hygiene.analysis.item import Item
from memory_hygiene.lang.clauses import leading_link, marker_end, sentences
from memory_hygiene.model import Category, Cut, Span
from memory_hygiene.stores.markdown.folders import is_instructions
from memory_hygiene.text.patterns import pattern

_OVER = (Category.EVENT, Category.STATUS, Category.EXPIRED, Category.DEBRIS)
_AROUND = " \n*_~[].!?。！？"


@lru_cache(maxsize=8)
def _sentence_edges(text: str, hook: int) -> tuple[set[int], list[int]]:
    """Where sentences start, but for numbered steps, and where they end. Every cut of an entry asks."""
    found = sentences(text, hook)
    return {parts[0].start for parts in found if parts[0].joint != "item"}, [parts[-1].end for parts in found]


def _is_whole_sentences(item: Item, span: Span) -> bool:
    """Not part of a sentence, a bracket or a list."""
    text, (start, end) = item.text, span
    hook = leading_link(text)[1]
    if not text[hook:start].strip(_AROUND) and not text[end:].strip(_AROUND):
        return not pattern(r"line \d++\Z").search(item.entry.context)  # a numbered step belongs to its list
    line = text.rfind("\n", 0, start) + 1
    starts, ends = _sentence_edges(text, hook)
    ended = bisect_right(ends, end)
    opens, closes = start in starts, ended > 0 and not text[ends[ended - 1] : end].strip(_AROUND)
    return opens and closes and marker_end(text, line) == line and not text[:line].rstrip().endswith((":", "："))


def _is_bare_stamp(item: Item, span: Span) -> bool:
    """A prefix, or a bracket of its own."""
    before, stamp, after = item.text[: span[0]], item.text[slice(*span)], item.text[span[1] :]
    prefix = not before.strip(_AROUND) and after.lstrip(_AROUND).startswith((":", "：", "—", "–", "- "))
    return prefix or (stamp[0] in "(（" and stamp[-1] in ")）")


def _is_safe(item: Item | None, cut: Cut) -> bool:
    if item is None:
        return cut.category is Category.REPAIR
    if cut.category is Category.TAUGHT:
        return True
    if cut.category is Category.STAMP:
        return all(_is_bare_stamp(item, span) for span in cut.spans)
    if cut.category is Category.DUPLICATE or cut.category in _OVER:
        return all(_is_whole_sentences(item, span) for span in cut.spans)
    return cut.category is Category.POISON  # only hidden text is ever proven


def is_recommended(file: str, item: Item | None, cuts: Sequence[Cut], doubted_secret: bool = False) -> bool:
    """Whether these cuts may be recommended, together with moving the entry's secrets if it has any.

    A cut is `proven` for an exact or filler-only repeat whose copy stays loaded, for two independent signs that text
    is over, for a date on a rule, and for a fault in a file's form. Everything else is the owner's call.
    """
    if doubted_secret or (cuts and (is_instructions(file) or (item and item.beside))):
        return False
    return all(cut.proven and _is_safe(item, cut) for cut in cuts)
