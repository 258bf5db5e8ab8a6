"""Recognises the state of a store that has been moved or renamed."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from memory_hygiene.state.folder import StateFolder, known_stores
from memory_hygiene.state.history import History

Gone = tuple[StateFolder, set[str]]  # with the lines of its last snapshot


def _lines(texts: Iterable[str]) -> set[str]:
    return {line for text in texts for line in text.split("\n") if line[:1] != "#" and any(map(str.isalpha, line))}


def gone_stores(root: Path) -> list[Gone]:
    paths = (path for path in known_stores(root) if path.startswith("/") and not os.path.lexists(path))
    return [(folder := StateFolder(root, path), _lines(History(folder).latest().values())) for path in paths]


def best_match(gone: Sequence[Gone], texts: Iterable[str]) -> StateFolder | None:
    """The one that had most of these lines, if that is more than half of them."""
    lines = _lines(texts)
    folder, known = max(gone, key=lambda one: len(one[1] & lines))
    return folder if 2 * len(known & lines) > len(lines) else None
