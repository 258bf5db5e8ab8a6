"""Adds an item to a list in a YAML or JSON file, or takes one out, and leaves every other byte alone.

JSON is YAML in its flow style, so one parser gives the positions in both.
"""

import json
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import yaml

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*+|/\*.*?\*/|\t', re.DOTALL)

Member = tuple[yaml.Node, yaml.Node]  # a key and its value, or an item of a list twice


def json_as_yaml(text: str) -> str:
    """Comments and tabs become spaces, so positions stay as they are."""
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)


def _members(node: yaml.Node) -> list[Member]:
    if isinstance(node, yaml.SequenceNode):
        return [(item, item) for item in node.value]
    return list(node.value) if isinstance(node, yaml.MappingNode) else []


def _is_flow(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and bool(node.flow_style)


def _end(node: yaml.Node) -> int:
    """The parser lets a block run on over the comments after it."""
    members = _members(node)
    return _end(members[-1][1]) if members and not _is_flow(node) else int(node.end_mark.index)


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _next_line(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _block(value: Any, indent: int) -> str:
    return textwrap.indent(yaml.safe_dump(value, sort_keys=False, width=10_000, allow_unicode=True), " " * indent)


def _into_flow(text: str, node: yaml.Node, value: Any) -> str:
    """As its first member, on lines of its own."""
    at, members = node.start_mark.index + 1, _members(node)
    line = text[_line_start(text, at) : at]
    margin = line[: len(line) - len(line.lstrip())]
    inner = textwrap.indent(json.dumps(value, indent=2, ensure_ascii=False)[2:-2], margin)
    closing = "," if members else f"\n{margin}"
    return f"{text[:at]}\n{inner}{closing}{text[at:]}"


def with_item(text: str, plain: str, keys: Sequence[str], item: Any) -> str:
    """`plain` is `text` as YAML. Whatever is missing of `keys` is made."""
    node, key, missing = yaml.compose(plain, yaml.SafeLoader), None, list(keys)
    while node and missing and (found := [one for one in _members(node) if one[0].value == missing[0]]):
        (key, node), missing = found[-1], missing[1:]
    value: Any = [item]
    for name in reversed(missing):
        value = {name: value}
    if node and _is_flow(node) and (_members(node) or key is None or plain.lstrip("\ufeff \r\n").startswith("{")):
        return _into_flow(text, node, value)
    if node is None or key is None:
        return text + "\n" * (text[-1:] not in ("", "\n")) + _block(value, node.start_mark.column if node else 0)
    if _members(node):
        at, column = _line_start(text, node.start_mark.index), node.start_mark.column
        return text[:at] + _block(value, column) + text[at:]
    # The key has nothing yet, or `{}`, `[]` or `null`.
    at = _next_line(text, _end(node))
    line = text[: node.start_mark.index].rstrip(" ") + text[_end(node) : at].removesuffix("\n")
    return f"{line}\n{_block(value, key.start_mark.column + 2)}{text[at:]}"


def _paths(node: yaml.Node, wanted: Callable[[str], bool]) -> Iterator[list[tuple[yaml.Node, int]]]:
    """The way to each wanted string: every container, and the position in it."""
    for position, (_, value) in enumerate(_members(node)):
        if isinstance(value, yaml.ScalarNode) and wanted(value.value):
            yield [(node, position)]
        yield from ([(node, position), *path] for path in _paths(value, wanted))


def _cut(text: str, node: yaml.Node, position: int) -> str:
    members = _members(node)
    start, end = members[position][0].start_mark.index, _end(members[position][1])
    if not _is_flow(node):
        start, end = _line_start(text, start), _next_line(text, end)
        comments = [line for line in text[start:end].splitlines(keepends=True) if line.lstrip().startswith("#")]
        return text[:start] + "".join(comments) + text[end:]
    before, after = text[:start].rstrip(), text[end:]
    if after.lstrip().startswith(","):
        return before + after.lstrip()[1:]
    return before.removesuffix(",") + after if position else before + after.lstrip()


def without_item(text: str, plain: str, wanted: Callable[[str], bool]) -> str:
    """Takes out the first list item that holds a wanted string, and the lists and keys that this leaves empty."""
    root = yaml.compose(plain, yaml.SafeLoader)
    path = next(_paths(root, wanted), []) if root else []
    lists = [at for at, (node, _) in enumerate(path) if isinstance(node, yaml.SequenceNode)]
    if not lists:
        return text
    at = lists.pop()
    while at and len(_members(path[at][0])) == 1:
        at = lists.pop() if lists else at - 1  # an item goes whole once its own list is empty
    return _cut(text, *path[at])
