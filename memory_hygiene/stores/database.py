"""Reading another program's SQLite database without writing to it or beside it."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from memory_hygiene.errors import UnreadableError

if TYPE_CHECKING:
    import sqlite3


@contextmanager
def read_only(path: Path) -> Iterator["sqlite3.Connection"]:
    """Any failure, in a query too, raises UnreadableError."""
    import sqlite3

    file = Path(os.path.realpath(path))
    if not os.path.isfile(file):
        raise UnreadableError(f"cannot read {path}: it is not a regular file")
    # Plain read-only access would create or change the -shm and -wal files. `immutable` would miss what they hold.
    in_use = any(os.path.exists(f"{file}-{side}") for side in ("wal", "journal"))
    mode = "mode=ro&readonly_shm=1" if in_use else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?{mode}", uri=True, timeout=2)) as database:
            database.text_factory = lambda raw: raw.decode("utf-8", "replace")
            yield database
    except sqlite3.Error as error:
        raise UnreadableError(f"cannot read {path}: {error}") from None
