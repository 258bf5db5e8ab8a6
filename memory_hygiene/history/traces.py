"""Finds the files in which a value still stands, in the agents' own folders. It changes none of them."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.database import read_only

_CHUNK = 1 << 22
_SQLITE = b"SQLite format 3\0"
_COMPRESSED = (b"\x28\xb5\x2f\xfd", b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ")  # Zstandard, gzip, zip, xz
_PROGRAMS = {"node_modules", "site-packages", "__pycache__", "venv", ".venv", "hermes-agent"}


@dataclass(slots=True)
class Traces:
    holding: list[str] = field(default_factory=list)
    unsearched: list[str] = field(default_factory=list)  # compressed, or unreadable, in whole or in part


def _spellings(values: Iterable[str]) -> set[bytes]:
    """A transcript is JSON, and the arguments of a tool call are JSON inside that."""
    forms = set(values)
    for _ in range(2):
        forms |= {json.dumps(form, ensure_ascii=escape)[1:-1] for form in forms for escape in (True, False)}
    return {form.encode("utf-8", "replace") for form in forms}


def _cells(path: Path) -> Iterator[bytes]:
    """In the file itself a long text is scattered over pages."""
    with read_only(path) as database:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
        for (table,) in database.execute(query).fetchall():
            quoted = table.replace('"', '""')
            for row in database.execute(f'SELECT * FROM "{quoted}"'):
                yield from (
                    one.encode() if isinstance(one, str) else one for one in row if isinstance(one, str | bytes)
                )


def _holds(path: Path, needles: set[bytes]) -> bool | None:
    """None where it was not found, but may lie in a compressed part."""
    overlap = max(map(len, needles))
    with path.open("rb") as file:
        start = chunk = file.read(_CHUNK)
        while not any(needle in chunk for needle in needles):
            if not (more := file.read(_CHUNK)):
                break
            chunk = chunk[-overlap:] + more
        else:
            return True
    compressed = start.startswith(_COMPRESSED)
    for cell in _cells(path) if start.startswith(_SQLITE) else ():
        if any(needle in cell for needle in needles):
            return True
        compressed |= cell.startswith(_COMPRESSED)
    return None if compressed else False


def _files(root: Path, skipped: Path, unsearched: list[str]) -> Iterator[Path]:
    """Links to folders are not followed: they may lead anywhere."""
    if not os.path.isdir(root):
        yield root
        return
    for folder, children, names in os.walk(root, onerror=lambda error: unsearched.append(error.filename)):
        if ".git" in children:
            unsearched.append(os.path.join(folder, ".git"))
        children[:] = [one for one in children if one not in (*_PROGRAMS, ".git") and Path(folder, one) != skipped]
        yield from (Path(folder, name) for name in names)


def find_traces(roots: Iterable[Path], values: Iterable[str], skipped: Path) -> Traces:
    needles, traces = _spellings(values), Traces()
    files = (file for root in roots for file in _files(root, skipped, traces.unsearched))
    for path in dict.fromkeys(files) if needles else ():
        try:
            found = os.path.isfile(path) and _holds(path, needles)
        except (OSError, UnreadableError):
            found = None
        if found is not False:
            (traces.holding if found else traces.unsearched).append(str(path))
    return Traces(sorted(traces.holding), sorted(set(traces.unsearched)))
