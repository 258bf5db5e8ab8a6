"""Reads the JSON lines that `check` and `plan --drafts` take."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memory_hygiene.errors import UnreadableError, UsageError
from memory_hygiene.stores.limits import limit_lines
from memory_hygiene.stores.structured import parse_json


def read_lines(file: Path, fields: Mapping[str, type]) -> list[tuple[Any, ...]]:
    """The values of these fields, for each line that is not blank. Errors never quote a line."""
    name = "stdin" if str(file) == "-" else str(file)
    try:
        raw = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}", "Check the path.") from None
    except UnicodeDecodeError as error:
        raise UsageError(f"{name} is not UTF-8 at byte {error.start}", "Save it as UTF-8.") from None
    limit_lines(text, name)
    shape = json.dumps({key: 1 if kind is int else "..." for key, kind in fields.items()})
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = parse_json(line, name)
        except UnreadableError:
            row = None
        if not isinstance(row, dict) or any(type(row.get(key)) is not kind for key, kind in fields.items()):
            raise UsageError(f"line {number} of {name} cannot be used", f"Each line must be like {shape}.")
        rows.append(tuple(row[key] for key in fields))
    return rows
