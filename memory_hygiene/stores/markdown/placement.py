"""Where a new entry goes: under no heading or lead-in that would change what it means."""

import re
from collections.abc import Sequence
from itertools import pairwise

from memory_hygiene.stores.markdown.blocks import Block, is_open
from memory_hygiene.stores.markdown.leads import is_lead, leads_over
from memory_hygiene.stores.markdown.splice import Splice
from memory_hygiene.stores.markdown.wording import addition

_GENERAL = {"notes", "general", "general notes", "misc", "miscellaneous", "other", "other notes"}
_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[-/.月]\d\d?)(?!\d)")
_BULLETS = ("- ", "* ", "+ ")


def title_index(text: str, blocks: Sequence[Block], topic: bool) -> int | None:
    """The heading that names the whole file, if one does."""
    headings = [index for index, block in enumerate(blocks) if block.level]
    if not headings:
        return None
    first = blocks[headings[0]]
    title = first.text(text)
    alone = all(blocks[index].level > first.level for index in headings[1:])
    names_file = title.startswith(("MEMORY.md", "USER.md")) or (alone and (topic or first.level == 1))
    return headings[0] if names_file and not _DATE.search(title) else None


def _section(text: str, blocks: Sequence[Block], topic: bool) -> range:
    """A section for odds and ends if there is one, else what stands before the first section."""
    title = title_index(text, blocks, topic)
    headings = [index for index, block in enumerate(blocks) if block.level and index != title]
    top = 6
    for index, following in pairwise([*headings, len(blocks)]):
        top = min(top, blocks[index].level)
        if blocks[index].level == top and " ".join(re.findall(r"\w+", blocks[index].text(text).lower())) in _GENERAL:
            return range(index, following)
    return range(headings[0] if headings else len(blocks))


def insertion(text: str, blocks: Sequence[Block], new: str, topic: bool) -> Splice:
    """Add `new` as a bullet, or in a topic file as a paragraph."""
    section = _section(text, blocks, topic)
    usable = [index for index in section if blocks[index].kind not in ("rule", "marker")]
    if usable and usable[-1] == len(blocks) - 1 and is_open(text[blocks[-1].start :]):
        usable.pop()
    over = leads_over(blocks, text)
    while usable and (over[usable[-1]] or is_lead(blocks[usable[-1]], text)):
        usable.pop()
    last = blocks[usable[-1]] if usable else None
    at = last.end if last else 0
    marker = text[last.start : last.start + 2] if last and last.kind == "item" else ""
    lines = addition(new, None if topic else marker if marker in _BULLETS else "- ")
    joins = marker in _BULLETS and lines.startswith(marker) and not _is_loose(blocks, usable[-1])
    before = "\n" if last and not joins else ""
    after = "\n" if text[at : text.find("\n", at)].strip() and not joins else ""
    return Splice(at, at, before + lines + after)


def _is_loose(blocks: Sequence[Block], index: int) -> bool:
    return index > 0 and blocks[index - 1].kind == "item" and blocks[index - 1].end < blocks[index].start
