"""Which project a memory folder belongs to. Its name is the project's path with a dash for every other character."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memory_hygiene.stores.markdown.folders import names_in

_CWD = re.compile(rb'"cwd": ?("/(?:[^"\\]|\\.){0,4096}+")')
_TRANSCRIPTS = 5
_HEAD = 1 << 16


def encoded(path: object) -> str:
    return re.sub("[^A-Za-z0-9]", "-", str(path))


def _working_folders(folder: Path) -> Iterator[Path]:
    """Where the first few transcripts say that their sessions ran."""
    transcripts = (folder / name for name in names_in(folder) if name.endswith(".jsonl"))
    for transcript in list(filter(os.path.isfile, transcripts))[:_TRANSCRIPTS]:
        with suppress(OSError, ValueError), transcript.open("rb") as file:
            if (found := _CWD.search(file.read(_HEAD))) and (name := json.loads(found[1])).isprintable():
                yield Path(name)


def _on_disk(folder: Path, rest: str) -> Iterator[Path]:
    """The folders below this one whose path has that name."""
    for name in names_in(folder):
        part = f"-{encoded(name)}"
        if f"{rest}-".startswith(f"{part}-") and os.path.isdir(folder / name):
            yield from _on_disk(folder / name, rest[len(part) :]) if rest != part else [folder / name]


def project_of(memory: Path) -> Path | None:
    """It may be gone, if a transcript names it. Transcripts are deleted after a month, so the disk is tried too."""
    name = memory.parent.name
    if not name.startswith("-") or not memory.match("projects/*/memory"):
        return None
    named = (one for cwd in _working_folders(memory.parent) for one in (cwd, *cwd.parents) if encoded(one) == name)
    return next(named, None) or next(_on_disk(Path("/"), name), None)
