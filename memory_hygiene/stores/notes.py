"""Reading the fact files and handoff notes that earlier merges wrote."""

import fnmatch
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from memory_hygiene.config import Folders
from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.base import Passage
from memory_hygiene.stores.files import read_text


def read_passages(
    kind: Literal["fact", "handoff", "backup"], root: Path, folder: str, pattern: str, remarks: list[str]
) -> Iterator[Passage]:
    """The files in `folder` that match `pattern`. One that cannot be read adds to `remarks`."""
    place = root / os.path.expanduser(folder)
    try:
        names = fnmatch.filter(os.listdir(place), pattern)
    except OSError as error:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            remarks.append(f"A folder was not compared with memory: cannot list {place}: {error.strerror}.")
        return
    for name in sorted(names):
        try:
            yield Passage(kind, f"{folder}/{name}", read_text(place / name) or "")
        except UnreadableError as error:
            remarks.append(f"A file was not compared with memory: {error}")


def read_notes(root: Path, folders: Folders, remarks: list[str]) -> tuple[Passage, ...]:
    return (
        *read_passages("fact", root, folders.facts, "*.md", remarks),
        *read_passages("handoff", root, folders.handoff, "session_handoff*.md", remarks),
    )
