"""Tags, comments and other tools' markers: they work where they stand, so they are not ours to tidy."""

import re
from collections import Counter

from memory_hygiene.stores.markdown.blocks import Block

_NAME = r"[^\W\d][\w:.-]{0,60}+"
_TAG = re.compile(rf"<(/?)({_NAME})(?:\s[^<>]{{0,500}}+)?(?<!/)>")
_INDENT = re.compile(r"^[ \t>]*+", re.MULTILINE)
_CODE = re.compile(r"`[^`\n]*+`")
# A line that is a comment, a link's definition, an import, or a directive of a site generator.
_MARKER = re.compile(
    r"^[ \t>]*+(?:<!--|<\?|\{/\*|\{%|\{\{[<%]|%%|:::|\[(?:TOC|\[_TOC_\])\]|\[[^\]\n]{1,200}+\]: ++\S++(?: ++[\"'(]|$)"
    r"|@[~.\w-]*+[/.]\S++$|<(?:br|hr|img)\b|<\w[^<>\n]*+(?<=/)>)",
    re.MULTILINE,
)
_EDGE = re.compile(r"<!--[^<>\n]{0,100}?(?<![a-z])(?:(begin|start)|end)(?![a-z])", re.IGNORECASE)


def closed_tags(text: str) -> set[str]:
    """The names that the file closes somewhere. `<your name>` is a blank to fill in, and no tag."""
    return {match[2] for match in _TAG.finditer(text) if match[1]}


def _tags(body: str, closed: set[str]) -> list[re.Match[str]]:
    return [match for match in _TAG.finditer(_CODE.sub(lambda code: "x" * len(code[0]), body)) if match[2] in closed]


def _balance(tags: list[re.Match[str]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for tag in tags:
        counts[tag[2]] += -1 if tag[1] else 1
    return counts


def is_markup(block: Block, text: str, closed: set[str]) -> bool:
    """Whether a cut in this block could take a marker, or one tag of a pair."""
    if block.kind == "code":
        return False
    body = block.text(text)
    tags = _tags(body, closed)
    starts = {indent.end() for indent in _INDENT.finditer(body)} if tags else set()
    opens_line = any(tag.start() in starts for tag in tags)
    return opens_line or any(_balance(tags).values()) or bool(_MARKER.search(body))


def nesting(block: Block, text: str, closed: set[str]) -> int:
    """How many tags or marked regions the block opens, less those that it closes."""
    body = block.text(text)
    if edge := _EDGE.match(body):
        return 1 if edge[1] else -1
    return 0 if block.kind == "code" else _balance(_tags(body, closed)).total()
