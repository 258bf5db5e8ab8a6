"""From blocks to entries, with what a host adds to Markdown set aside."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory_hygiene.model import Entry
from memory_hygiene.stores.markdown.blocks import Block, scan
from memory_hygiene.stores.markdown.leads import is_label, labels, leads, leads_over
from memory_hygiene.stores.markdown.markup import closed_tags, is_markup, nesting

_MAX_QUOTED = 200


class Dialect:
    """What a host's own writing adds to Markdown. Plain Markdown has nothing of the kind."""

    def blocks(self, text: str) -> Sequence[Block]:
        blocks = list(scan(text))
        for index, _ in list(leads(blocks, text)):
            if is_label(blocks[index].text(text)):
                blocks[index] = replace(blocks[index], kind="label")
        return blocks

    def is_generated(self, heading: str) -> bool:
        return False

    def is_kept_by_host(self, block: Block, text: str) -> bool:
        return False


def _has_its_place(block: Block, text: str) -> bool:
    """A numbered step and a code block belong where they stand, however often they recur."""
    return block.kind == "code" or (block.kind == "item" and text[block.start : block.span[0]].lstrip()[:1].isdigit())


def _quoted(block: Block, text: str) -> str:
    """A lead or tag as each entry under it carries it: whole or not at all, since half a secret cannot be masked."""
    length = block.span[1] - block.span[0]
    return block.text(text) if length <= _MAX_QUOTED else f"({length} characters)"


def read_entries(name: str, text: str, dialect: Dialect) -> Iterator[Entry]:
    blocks, closed = dialect.blocks(text), closed_tags(text)
    leading = {blocks[index] for index, _ in leads(blocks, text)}
    above: list[tuple[int, str]] = []
    headings: tuple[str, ...] = ()
    tags: list[str] = []
    header = ""
    number, line, counted = 0, 1, 0
    for block, over, label in zip(blocks, leads_over(blocks, text), labels(blocks, text), strict=True):
        if block.kind == "heading":
            above = [*(heading for heading in above if heading[0] < block.level), (block.level, block.text(text))]
            headings = tuple(words for _, words in above if words and not dialect.is_generated(words))
        elif block.kind == "header":
            header = block.text(text).partition("\n")[0].strip()
        elif kind := block.entry_kind:
            number += 1
            line += text.count("\n", counted, block.span[0])
            counted = block.span[0]
            path = (*headings, label) if label else headings
            limits = [*tags[-3:], *(_quoted(lead, text) for lead in over)]
            limits += [f"line {line}"] * _has_its_place(block, text)
            context = "\n".join([" > ".join([*headings, *limits])] * bool(limits) + [header] * (kind == "row"))
            kept = block in leading or is_markup(block, text, closed) or dialect.is_kept_by_host(block, text)
            yield Entry(name, number, block.text(text), line, block.span, path, kind, context, kept_by_host=kept)
            depth = nesting(block, text, closed)
            tags = [*tags[-9:], _quoted(block, text)] if depth > 0 else tags[: max(len(tags) + depth, 0)]
