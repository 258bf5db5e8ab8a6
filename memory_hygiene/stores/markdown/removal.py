"""What goes with a removed entry: headings, labels and table headers left empty, spare rules and blank lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from memory_hygiene.stores.markdown.blocks import Block
from memory_hygiene.stores.markdown.leads import leads, leads_over
from memory_hygiene.stores.markdown.splice import Splice


def _owned(blocks: Sequence[Block], index: int) -> range:
    """The rows of a header, or the section of a heading."""
    owner, end = blocks[index], index + 1
    while end < len(blocks) and (
        blocks[end].kind == "row" if owner.kind == "header" else not 0 < blocks[end].level <= owner.level
    ):
        end += 1
    return range(index + 1, end)


def with_emptied(text: str, blocks: Sequence[Block], removed: set[int], spared: int | None) -> set[int]:
    """The removed blocks, and those that stood there only for their sake."""
    gone, held = set(removed), dict(leads(blocks, text))
    for index in reversed(range(len(blocks))):
        if blocks[index].kind in ("heading", "label", "header") and index != spared:
            content = [inner for inner in held.get(index) or _owned(blocks, index) if blocks[inner].kind != "rule"]
            if content and gone.issuperset(content):
                gone.update(range(index, content[-1]))
    kept = [-1, *(index for index in range(len(blocks)) if index not in gone), len(blocks)]
    divides = {-1, len(blocks), *(index for index, block in enumerate(blocks) if block.kind in ("rule", "frontmatter"))}
    for before, after in pairwise(kept):
        if after > before + 1 and {before, after} <= divides:  # nothing is left between two rules
            spare = [index for index in (after, before) if 0 <= index < len(blocks) and blocks[index].kind == "rule"]
            gone.update(spare[:1])
    return gone


def partings(text: str, blocks: Sequence[Block], gone: set[int]) -> Iterator[Splice]:
    """A rule before each block that would otherwise slip under a lead-in that was never meant for it."""
    before = leads_over(blocks, text)
    kept = [index for index in range(len(blocks)) if index not in gone]
    for index, over in zip(kept, leads_over([blocks[index] for index in kept], text), strict=True):
        if index - 1 in gone and not set(over) <= set(before[index]):
            yield Splice(blocks[index].start, blocks[index].start, "***\n\n")  # `---` could underline a heading


def removals(text: str, blocks: Sequence[Block], gone: set[int]) -> Iterator[Splice]:
    """Each run of blocks goes with the smaller of the two gaps beside it."""
    for is_gone, run in groupby(range(len(blocks)), gone.__contains__):
        if is_gone:
            indices = list(run)
            first, last = indices[0], indices[-1]
            start, end = blocks[first].start, blocks[last].end
            before = blocks[first - 1].end if first else 0
            after = blocks[last + 1].start if last + 1 < len(blocks) else len(text)
            wider_after = text.count("\n", end, after) > text.count("\n", before, start)
            if first and (wider_after or last + 1 == len(blocks)):
                yield Splice(before, end)
            else:
                yield Splice(start, after)
