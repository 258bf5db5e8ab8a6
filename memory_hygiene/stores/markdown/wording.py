"""Fitting new text to the place that it goes to."""

import re

from memory_hygiene.stores.markdown.blocks import PROBE, Block, scan

_CHILD = re.compile(r"^([ \t]++)(?:[-*+]|[0-9]++[.)])[ \t]++(.*)", re.MULTILINE)


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def refusal(text: str) -> str | None:
    """Why this text would break the Markdown around it, if it would."""
    text = tidy(text)
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in set(text)):
        return "it holds a character that a text file cannot"
    *blocks, following = scan(f"\n{text}{PROBE}")  # the blank line keeps it from being read as frontmatter
    if following.kind != "heading":
        return "it leaves a code fence or an HTML comment open"
    if any(block.kind == "heading" for block in blocks):
        return "it holds a heading line"
    return None if any(block.entry_kind for block in blocks) else "it holds no text"


def _one_line(text: str) -> str:
    return " ".join(filter(None, (line.strip() for line in text.split("\n"))))


def _under(marker: str, text: str) -> str:
    """The text as it is if it makes one list item, else with its further lines indented under the marker."""
    if "\n" not in text or len(scan(marker + text)) == 1:
        return text
    first, *rest = text.split("\n")
    return "\n".join([first, *(" " * len(marker.expandtabs(4)) + line if line.strip() else "" for line in rest)])


def _row(text: str) -> str:
    line = _one_line(text)
    return line if [block.kind for block in scan(f"|a|\n|-|\n{line}")] == ["header", "row"] else f"| {line} |"


def _words(line: str) -> set[str]:
    return set(re.findall(r"\w+", line.partition("\n")[0].casefold()))


def _promoted(old: str, new: str) -> str | None:
    """Where a child has taken its parent's place, the text with that child's siblings raised beside it."""
    words = _words(new)
    child = next((child for child in _CHILD.finditer(old) if words <= _words(child[2])), None)
    if child is None or words <= _words(old):
        return None
    raised = re.sub(f"\n{child[1]}", "\n", new)
    return raised if all(block.kind == "item" for block in scan(f"- {raised}")) else None


def replacement(source: str, block: Block, text: str) -> str:
    """What takes the place of a block's text."""
    if text == block.text(source):
        return text
    if block.kind == "row":
        return _row(text)
    if block.kind != "item":
        return text
    line = source.rfind("\n", 0, block.span[0]) + 1
    if source[block.start : line].lstrip().startswith("<!--") and "\n" not in block.text(source):
        return _one_line(text)  # the host's marker holds for a bullet of one line only
    marker = source[line : block.span[0]]
    return _promoted(block.text(source), text) or _under(marker if marker.strip() else "-".ljust(len(marker)), text)


def addition(text: str, marker: str | None) -> str:
    """The lines of a new entry: a bullet with this marker, or a paragraph. A code fence stays one."""
    blocks = scan(text)
    kinds = [block.kind for block in blocks]
    if marker is None or kinds == ["code"]:
        return text + "\n"
    return marker + _under(marker, blocks[0].text(text) if kinds == ["item"] else text) + "\n"
