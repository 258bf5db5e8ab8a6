"""From blocks to entries, with what a host adds to Markdown set aside."""

from collections.abc import Iterator, Sequence

from memory_hygiene.model import Entry
from memory_hygiene.stores.markdown.blocks import Block, scan


class Dialect:
    """What a host's own writing adds to Markdown. Plain Markdown has nothing of the kind."""

    def blocks(self, text: str) -> Sequence[Block]:
        return scan(text)

    def is_generated(self, heading: str) -> bool:
        return False

    def is_pinned(self, block: Block, text: str) -> bool:
        return False


def read_entries(name: str, text: str, dialect: Dialect) -> Iterator[Entry]:
    above: list[tuple[int, str]] = []
    headings: tuple[str, ...] = ()
    header = ""
    number, line, counted = 0, 1, 0
    for block in dialect.blocks(text):
        if block.kind == "heading":
            above = [*(heading for heading in above if heading[0] < block.level), (block.level, block.text(text))]
            headings = tuple(title for _, title in above if title and not dialect.is_generated(title))
        elif block.kind == "header":
            header = block.text(text).partition("\n")[0].strip()
        elif kind := block.entry_kind:
            number += 1
            line += text.count("\n", counted, block.span[0])
            counted = block.span[0]
            context = header if kind == "row" else ""
            pinned = dialect.is_pinned(block, text)
            yield Entry(name, number, block.text(text), line, block.span, headings, kind, context, pinned=pinned)
