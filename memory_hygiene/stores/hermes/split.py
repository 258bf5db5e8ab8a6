"""Makes entries of a file that was written as plain Markdown. No word changes, and a heading stays with its text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memory_hygiene.stores.markdown.blocks import Block
from memory_hygiene.stores.markdown.entries import Dialect


def _section_level(blocks: Sequence[Block]) -> int:
    """The level of the headings that part the file, or 0. A lone title parts nothing."""
    levels = Counter(block.level for block in blocks if block.kind == "heading")
    return min((level for level, count in levels.items() if count > 1 or level > 1), default=0)


def _sections(blocks: Sequence[Block], text: str) -> Iterator[list[Block]]:
    """Each stretch under a heading or a lead-in, and each paragraph or bullet that is under none."""
    level = _section_level(blocks)
    section: list[Block] = []
    under_heading = under_lead = False
    for block in blocks:
        opens = block.kind == "heading" and block.level <= level
        is_bullet = block.kind == "item" and text[block.start] in "-*+"
        stands_alone = block.kind in ("text", "label") or (is_bullet and not under_lead)
        if (opens or (stands_alone and not under_heading)) and section and section[-1].kind not in ("heading", "label"):
            yield section
            section = []
        section.append(block)
        under_heading |= opens
        under_lead = under_lead or block.kind in ("text", "label")
    yield section


def _line(block: Block, text: str, bare: bool) -> str:
    """Marks that an entry does without make up for the room that the delimiters take."""
    if block.kind == "heading":
        return block.text(text).rstrip(":") + ":"
    source = text[block.start : block.end].rstrip()
    return block.text(text) if bare and block.kind == "item" and source[0] in "-*+" and "\n" not in source else source


def _entries(section: list[Block], text: str, limit: int) -> Iterator[str]:
    """Hermes edits no file with an entry over its ceiling, so a longer section goes on under its heading again."""
    too_long = section[-1].end - section[0].start > limit
    bare = too_long or sum(block.kind == "item" for block in section) == 1
    lines: list[str] = []
    heading: list[str] = []
    size = 0
    for block in section:
        line = _line(block, text, bare)
        if size + len(line) > limit and lines not in ([], heading):
            yield "\n".join(lines)
            lines = [] if block.kind == "heading" else list(heading)
            size = sum(len(one) + 1 for one in lines)
        heading = [line] if block.kind in ("heading", "label", "header") else heading
        lines.append(line)
        size += len(line) + 1
    yield "\n".join(lines)


def split(text: str, limit: int) -> list[str]:
    blocks = Dialect().blocks(text)
    return [entry for section in _sections(blocks, text) if section for entry in _entries(section, text, limit)]
