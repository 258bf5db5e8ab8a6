"""From an export's text to its JSON value and the line of each record."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.limits import limit_lines
from memory_hygiene.stores.structured import parse_json

LINE_SUFFIXES = (".jsonl", ".ndjson")
_GAP = re.compile(r"[\s,:]*")
_SCAN = json.JSONDecoder().raw_decode


@dataclass(frozen=True, slots=True)
class Parsed:
    value: Any
    lines: list[int] | None = None  # for JSON Lines, the line of each item of `value`
    broken: Sequence[int] = ()  # the lines that are not JSON


def _parse_lines(text: str, path: Path) -> Parsed:
    limit_lines(text, path)
    values, lines, broken = [], [], []
    # Not splitlines(): U+2028 may stand raw inside a JSON string.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                values.append(parse_json(line, path))
                lines.append(number)
            except UnreadableError:
                broken.append(number)
    return Parsed(values, lines, broken)


def _starts_with_record(text: str, path: Path) -> bool:
    try:
        return isinstance(parse_json(text.lstrip().partition("\n")[0], path), dict | str)
    except UnreadableError:
        return False


def parse(text: str, path: Path) -> Parsed:
    """One JSON value, or JSON Lines: the suffix does not tell, since some servers keep lines in a .json file."""
    if not text.strip():
        if path.suffix.lower() in LINE_SUFFIXES:
            return Parsed([], [])
        # A failed export leaves just this behind, and must not pass for an empty store.
        raise UnreadableError(f"{path} is empty, which is not JSON", "Export it again; an empty store is [].")
    try:
        value = parse_json(text, path)
    except UnreadableError:
        if path.suffix.lower() in LINE_SUFFIXES or _starts_with_record(text, path):
            parsed = _parse_lines(text, path)
            if parsed.value:
                return parsed
        raise
    if isinstance(value, str):
        # Some exporters encode their JSON twice.
        return Parsed(parse_json(value, path)) if value.lstrip().startswith(("{", "[")) else Parsed([value])
    return Parsed(value)


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _find_member(text: str, position: int, key: str) -> int | None:
    """Where the value under `key` starts, in the object that starts at `position`."""
    if text[position] != "{":
        return None
    position = _skip(text, position + 1)
    while text[position] != "}":
        name, position = _SCAN(text, position)
        position = _skip(text, position)
        if name == key:
            return position
        position = _skip(text, _SCAN(text, position)[1])
    return None


def item_lines(text: str, container: str) -> list[int]:
    """The line on which each item of the list at this dotted path starts. `text` is valid JSON."""
    position: int | None = _skip(text, 0)
    for key in container.split(".") if container else ():
        position = None if position is None else _find_member(text, position, key)
    if position is None or text[position] != "[":
        return []
    lines, line, counted = [], 1, 0
    position = _skip(text, position + 1)
    while text[position] != "]":
        line += text.count("\n", counted, position)
        lines.append(line)
        counted, position = position, _skip(text, _SCAN(text, position)[1])
    return lines
