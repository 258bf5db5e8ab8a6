"""Instruction files, with the files that they take in by `@path`."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from memory_hygiene.stores.base import Beside
from memory_hygiene.stores.markdown.folders import is_markdown, peek

_CODE = re.compile(r"(?<!`)`++[^`]*+`++")
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]{1,400}+)")


def _imports(file: Path) -> Iterator[Path]:
    """Only Markdown is followed: a line of text must not get a key file read."""
    for name in _IMPORT.findall(_CODE.sub("", peek(file))):
        if is_markdown(name := name.rstrip(".")):
            yield Path(os.path.normpath(file.parent / os.path.expanduser(name)))


def with_imports(files: Iterable[Beside], depth: int) -> list[Beside]:
    found = {file.path: file for file in files}
    level = list(found.values())
    for _ in range(depth):
        level = [Beside(path, file.loaded) for file in level for path in _imports(file.path)]
        level = [file for file in level if found.setdefault(file.path, file) is file]
    return list(found.values())
