"""Edits as calls of Hermes's `memory` tool."""

from collections.abc import Sequence

from memory_hygiene.errors import RefusedError
from memory_hygiene.model import Document, Edit
from memory_hygiene.stores.hermes import format, repair
from memory_hygiene.stores.hermes.scan import blocked_by

Operation = dict[str, str]
_REMEDY = "Apply the plan without --via-agent."


def _replace(old: str, new: str) -> Operation:
    return {"action": "replace", "old_text": old, "content": new}


def _change(entries: list[str], old: str, new: str | None) -> list[Operation]:
    """Hermes selects by substring, so entries that contain `old` are set aside while it changes."""
    around = sorted((entry for entry in entries if old in entry and entry != old), key=len, reverse=True)
    aside = {entry: f"<<memory-hygiene:{number}>>" for number, entry in enumerate(around)}
    entries[entries.index(old) : entries.index(old) + 1] = [new] if new else []
    return [
        *(_replace(entry, mark) for entry, mark in aside.items()),
        _replace(old, new) if new else {"action": "remove", "old_text": old},
        *(_replace(mark, entry) for entry, mark in aside.items()),
    ]


def _operations(document: Document, edits: Sequence[Edit]) -> list[Operation]:
    # Hermes holds one copy of an exact repeat, so removing the second copy here must not remove that one.
    entries = list(dict.fromkeys(entry.text for entry in document.entries))
    wanted = format.edited(document.entries, edits)
    operations = []
    for edit in edits:
        old = document.entries[edit.entry - 1].text if edit.entry else None
        if old is not None and old in entries and old not in wanted:
            new = (edit.text or "").strip()
            operations += _change(entries, old, None if new in entries else new)
    operations += [{"action": "add", "content": text} for text in dict.fromkeys(wanted) if text not in entries]
    tidying = next((edit for edit in edits if edit.entry or not edit.text), None)
    if operations or not entries or not tidying:
        return operations
    # Only a repeat or a byte order mark is to go. Writing that entry again as it is makes Hermes drop it.
    same = document.entries[(tidying.entry or 1) - 1].text
    return _change(entries, same, same)


def calls(document: Document, edits: Sequence[Edit], limit: int) -> list[dict[str, object]]:
    """`limit` is the one that Hermes itself enforces, whatever ours is."""
    texts = [entry.text for entry in document.entries]
    reshaped = repair.edited(document, edits) != format.edited(document.entries, edits)
    if reshaped or format.trips_drift_guard(document.text) or format.as_hermes_splits(document.text) != texts:
        raise RefusedError(f"the agent cannot edit {document.name} until its § lines are repaired", _REMEDY)
    if any(len(text) > limit for text in texts):
        raise RefusedError(f"Hermes refuses to edit {document.name} while one entry is over its ceiling", _REMEDY)
    operations = _operations(document, edits)
    if any(blocked_by(operation.get("content", "")) for operation in operations):
        raise RefusedError(f"Hermes's scan would reject the new text of {document.name}", _REMEDY)
    target = "user" if document.role == "user" else "memory"
    if format.size(format.DELIMITER.join(format.edited(document.entries, edits))) <= limit:
        return [{"target": target, "operations": operations}] if operations else []
    if all(operation["action"] == "remove" for operation in operations):
        return [{"target": target, **operation} for operation in operations]
    raise RefusedError(f"Hermes refuses a batch that leaves {document.name} over its ceiling", _REMEDY)
