"""Hermes's `pre_tool_call` hook: works out what a call of its `memory` tool would do."""

import json
import os
from pathlib import Path
from typing import Any

from memory_hygiene.guard.write import Text, Write, read_file

_FOLDED = str.maketrans("‘’“”‐‑‒–—", "''\"\"-----")


def file_of(call: dict[str, Any], state_dir: Path | None) -> Path | None:
    """Hermes hands its environment on to a hook, and with it the profile in use."""
    if call["tool_name"] != "memory" or not call.get("tool_input"):
        return None
    home = Path(os.environ.get("HERMES_HOME", "").strip() or "~/.hermes").expanduser()
    return home / "memories" / ("USER.md" if call["tool_input"].get("target") == "user" else "MEMORY.md")


def _entries(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.split("\n§\n")))))


def _fold(text: str) -> str:
    return " ".join(text.translate(_FOLDED).split())


def _chosen(entries: list[str], old: str) -> int | None:
    """As the most lenient Hermes chooses: the whole entry, a part of it, or a part with other quotes and spaces."""
    matches = (
        [at for at, entry in enumerate(entries) if old == entry]
        or [at for at, entry in enumerate(entries) if old in entry]
        or [at for at, entry in enumerate(entries) if _fold(old) in _fold(entry)]
    )
    return matches[0] if old and len({entries[at] for at in matches}) == 1 else None


def _apply(entries: list[str], operation: dict[str, Any]) -> None:
    """Text that Hermes would find no place for is still checked, as an addition."""
    action, old = operation.get("action"), (operation.get("old_text") or "").strip()
    new = (operation.get("content") or operation.get("new_text") or "").strip()
    at = _chosen(entries, old) if action in ("replace", "patch", "remove") else None
    if at is None:
        entries += [new] if action != "remove" else []
    elif action == "patch":
        entry = entries[at]
        entries[at] = entry.replace(old, new, 1) if old in entry else _fold(entry).replace(_fold(old), new, 1)
    else:
        entries[at] = new if action == "replace" else ""


def write_of(call: dict[str, Any], path: Path) -> Write:
    before = _entries(read_file(path))
    entries, operations = list(before), call["tool_input"].get("operations")
    if isinstance(operations, str) and operations:  # some models send a list as its JSON
        operations = json.loads(operations)
    for operation in operations or [call["tool_input"]]:
        _apply(entries, operation or {})
    after = _entries("\n§\n".join(filter(None, entries)))
    return Write(path, [*map(Text, before)], [*map(Text, after)])


def refusal(message: str) -> dict[str, object]:
    return {"action": "block", "message": message}
