"""What the detectors made of each text, so that they need not read it again. It is safe to delete."""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from memory_hygiene.state.atomic import write_private

_DETECTORS = ("analysis", "detect", "lang", "stores/markdown", "stores/openclaw", "text")


def memo_key(*parts: object) -> str:
    """Twice as long as an id, so that no one can craft poison that shares its key with a harmless text."""
    return hashlib.sha256("\0".join(map(str, parts)).encode("utf-8", "surrogatepass")).hexdigest()[:32]


@cache
def _tool() -> str:
    """Its version, and the detectors' own files, since two installs from git may share a version."""
    package, files = Path(__file__).parents[1], []
    for folder, below, names in (found for top in _DETECTORS for found in os.walk(package / top)):
        below[:] = [name for name in below if name != "__pycache__"]
        files += [(name, (one := os.stat(f"{folder}/{name}")).st_size, one.st_mtime_ns) for name in names]
    return memo_key((package / "__init__.py").read_bytes(), sys.version, sorted(files))


class Memo:
    """JSON values by `memo_key`. Only what this run has used is saved again."""

    def __init__(self, path: Path | None = None) -> None:
        self._stored: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        self._seal = ""
        with suppress(OSError, ValueError):
            seal, _, body = (path.read_text("ascii") if path else "").partition("\n")
            # The seal fails for another version of the tool, and for any damage.
            if body and seal == memo_key(_tool(), body):
                self._stored, self._seal = json.loads(body), seal

    def get(self, key: str) -> Any:
        if key not in self._used and key in self._stored:
            self._used[key] = self._stored[key]
        return self._used.get(key)

    def put(self, key: str, value: object) -> None:
        self._used[key] = value

    def remembered(self, work: Callable[[], object], *parts: object) -> Any:
        """The result of `work`, which these parts settle. Its tuples may come back as lists."""
        if (value := self.get(key := memo_key(*parts))) is None:
            self.put(key, value := work())
        return value

    def forget(self, key: str) -> None:
        self._used.pop(key, None)

    def save(self, path: Path) -> None:
        body = json.dumps(self._used, separators=(",", ":"), sort_keys=True)
        if (seal := memo_key(_tool(), body)) != self._seal:
            write_private(path, f"{seal}\n{body}".encode("ascii"), durable=False)
