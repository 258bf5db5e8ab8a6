"""Lines that do a heading's work: a bold line, or a lead-in that ends in a colon."""

import re
from collections.abc import Iterator, Sequence

from memory_hygiene.stores.markdown.blocks import Block

_BOLD = re.compile(r"(\*\*|__)(?:(?!\1)[^\n])++(?<![.!。！])\1[:：]?")
_WORD = re.compile(r"[0-9]{4}-[0-9-]{2,5}+|[\u2e80-\ud7ff]{1,2}+|[^\W\u2e80-\ud7ff]{1,20}+")
_PLAIN = re.compile(r"[\w /&()-]{1,40}+")
_ORDER = re.compile(r"(?i)(?:always|never|no|not|only|avoid|use|prefer|keep|ask|be) ")


def _title(line: str) -> str:
    return line.strip("*_:： ")


def _announces(line: str) -> bool:
    return line.rstrip("*_").endswith((":", "："))


def is_label(line: str) -> bool:
    """Whether a lead only names what follows. Like a heading, it is then no entry, and goes with the last one."""
    name = _title(line)
    return bool(_PLAIN.fullmatch(name)) and len(_WORD.findall(name)) <= 1 + _announces(line) and not _ORDER.match(name)


def is_lead(block: Block, text: str) -> bool:
    return block.kind in ("text", "label") and (_announces(block.text(text)) or _is_bold(block, text))


def _is_bold(block: Block, text: str) -> bool:
    return block.kind in ("text", "label") and bool(_BOLD.fullmatch(block.text(text)))


def _end(blocks: Sequence[Block], text: str, index: int, bold: bool) -> int:
    """A bold line holds until the next one. A lead-in holds for the list, table or code after it, or one paragraph."""
    end = index + 1
    while end < len(blocks) and blocks[end].kind not in ("heading", "rule") and not _is_bold(blocks[end], text):
        if not bold and blocks[end].kind in ("text", "label"):
            return end + (end == index + 1 and not is_lead(blocks[end], text))
        end += 1
    return end


def leads(blocks: Sequence[Block], text: str) -> Iterator[tuple[int, range]]:
    """Each lead, and the blocks that it holds for."""
    for index, block in enumerate(blocks):
        if is_lead(block, text) and (held := range(index + 1, _end(blocks, text, index, _is_bold(block, text)))):
            yield index, held


def leads_over(blocks: Sequence[Block], text: str) -> list[list[Block]]:
    """For each block, the leads that hold for it."""
    over: list[list[Block]] = [[] for _ in blocks]
    for index, held in leads(blocks, text):
        for inner in held:
            over[inner].append(blocks[index])
    return over


def labels(blocks: Sequence[Block], text: str) -> list[str]:
    """For each block, the label right above it or its list. A bold date says nothing of the paragraphs further down."""
    names = [""] * len(blocks)
    for index, block in enumerate(blocks):
        for inner in range(index + 1, _end(blocks, text, index, bold=False)) if block.kind == "label" else ():
            names[inner] = _title(block.text(text))
    return names
