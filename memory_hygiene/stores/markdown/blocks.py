"""A Markdown text as a flat list of blocks. Every line that is not blank lies in exactly one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from memory_hygiene.model import EntryKind, Span
from memory_hygiene.stores.markdown.tokens import block_tokens

Kind = Literal["text", "item", "row", "code", "html", "heading", "label", "header", "rule", "frontmatter", "marker"]

PROBE = "\n\n# Next"  # a heading, unless the text before it was left open
_ENTRY_KINDS: dict[Kind, EntryKind] = {"text": "text", "html": "text", "item": "item", "row": "row", "code": "code"}
_KINDS: dict[str, Kind] = {
    "paragraph_open": "text",
    "quote": "text",
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
    "hr": "rule",
}
_FRONTMATTER = re.compile(r"""---[ \t]*+\n(?=(?:[ \t]*+(?:#[^\n]*+)?\n)*+(?:---|["']?\w[\w .'"-]*+:))""")
_FRONTMATTER_END = re.compile(r"^(?:---|\.\.\.)[ \t]*+$", re.MULTILINE)
_LIST_MARKER = re.compile(r"[ \t]*+(?:[-*+]|[0-9]++[.)])")
_EXTRA_BULLETS = re.compile(r"(?:[ \t]++-(?=[ \t]))*+")
# A no-break space after a marker, as some keyboards and web pages leave it. An agent reads it as any other space.
_HARD_SPACE = re.compile(r"^([ \t]*+(?:#{1,6}|[-*+]|[0-9]{1,9}[.)]))\xa0", re.MULTILINE)
_MAX_UNDERLINED = 80


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    start: int  # of its first line, or of the host's markers above it
    end: int  # just after its last line end
    span: Span  # its text: no list marker, no heading marks, nothing of the host's
    level: int = 0  # of a heading

    @property
    def entry_kind(self) -> EntryKind | None:
        return _ENTRY_KINDS.get(self.kind) if self.span[0] < self.span[1] else None

    def text(self, source: str) -> str:
        return source[self.span[0] : self.span[1]]


def terminated(text: str) -> str:
    """The text with a final line end, which is what the offsets of blocks assume."""
    return text + "\n" if text and not text.endswith("\n") else text


def _block(kind: Kind, text: str, start: int, end: int, skip: int = 0, level: int = 0) -> Block:
    """`skip` is the length of what opens the block and is not its text."""
    lines = text[start:end].rstrip(" \t\n")
    body = lines[skip:].lstrip()
    first = start + len(lines) - len(body)
    return Block(kind, start, text.index("\n", start + len(lines)) + 1, (first, first + len(body.rstrip())), level)


def _item(text: str, start: int, end: int) -> Block:
    marker = _LIST_MARKER.match(text, start)
    after = marker.end() if marker else start
    if "\n" not in text[after:end].rstrip() and (extra := _EXTRA_BULLETS.match(text, after)):
        after = extra.end()  # a bullet copied into a bullet reads `- - text`
    return _block("item", text, start, end, after - start)


def _heading(text: str, start: int, end: int, level: int, title: str, underlined: bool) -> Iterator[Block]:
    if underlined and (len(title) > _MAX_UNDERLINED or "\n" in title or title.endswith(tuple(".!。！"))):
        # A sentence with a rule right under it is a memory, whatever a renderer makes of it.
        rule = text.rindex("\n", start, end - 1) + 1
        yield _block("text", text, start, rule)
        yield _block("rule", text, rule, end)
    else:
        first = text.index(title, start if underlined else text.index("#", start) + level)
        yield Block("heading", start, end, (first, first + len(title)), level)


def _frontmatter_end(text: str) -> int:
    """Its YAML is never parsed, so invalid YAML is as good as valid."""
    opening = _FRONTMATTER.match(text)
    closing = opening and _FRONTMATTER_END.search(text, opening.end())
    return closing.end() + 1 if closing else 0


def _scan(text: str) -> Iterator[Block]:
    body = _frontmatter_end(text)
    if body:
        yield _block("frontmatter", text, 0, body)
    starts = list(accumulate((len(line) + 1 for line in text[body:].split("\n")), initial=body))
    tokens = block_tokens(_HARD_SPACE.sub(r"\1 ", text[body:]) if "\xa0" in text else text[body:])
    for index, token in enumerate(tokens):
        is_item = token.type == "list_item_open"
        if token.map is None or token.level != (1 if is_item else 0):
            continue
        first, last = token.map
        start, end = starts[first], starts[last]
        if is_item:
            yield _item(text, start, end)
        elif token.type == "heading_open":
            yield from _heading(text, start, end, int(token.tag[1]), tokens[index + 1].content, last > first + 1)
        elif token.type == "table":
            yield _block("header", text, start, starts[first + 2])
            yield from (_block("row", text, starts[row], starts[row + 1]) for row in range(first + 2, last))
        elif token.type in _KINDS:
            yield _block(_KINDS[token.type], text, start, end)


@lru_cache(maxsize=8)
def scan(text: str) -> tuple[Block, ...]:
    """The blocks of a text with LF line ends. Cached, because a merge reads, edits and checks the same text."""
    return tuple(_scan(terminated(text)))


def is_comment(block: Block, text: str) -> bool:
    """Whether the block is an HTML comment, with nothing after it on its last line."""
    body = block.text(text)
    return block.kind == "html" and body.startswith("<!--") and body.find("-->") == len(body) - len("-->")


def is_open(body: str) -> bool:
    """Whether the text ends inside a fence, comment or the like, which would swallow what follows."""
    return scan(body + PROBE)[-1].kind != "heading"
