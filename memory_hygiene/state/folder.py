"""Where one store's state lives, and the lock that gives it one writer at a time."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from memory_hygiene.errors import RefusedError
from memory_hygiene.state import formats
from memory_hygiene.state.atomic import Access, make_private_folder, replace_private, sweep, write_error
from memory_hygiene.state.shape import check_shape
from memory_hygiene.stores.locks import lock_file, take

INBOX = "inbox.json"  # beside the stores' folders
_LABEL = "store.json"
_CREATE_TIMEOUT = 10


def _store_named(body: dict[str, Any]) -> str:
    check_shape(body["store"], str, "store")
    return str(body["store"])


def _read_label(folder: Path) -> str | None:
    return formats.load(folder / _LABEL, _store_named)


class StateFolder:
    def __init__(self, root: Path, store: str) -> None:
        self.root = root
        self.store = store
        tail = "-".join(store.split("/")[-2:]).lower()
        slug = re.sub(r"[^a-z0-9]+", "-", tail)[-40:].strip("-") or "store"
        self.path = root / f"{slug}-{formats.digest(store)[:12]}"
        self.reports = self.path / "reports"
        self.history = self.path / "history"
        self.journal = self.path / "journal"
        self.ledger = self.path / "ledger.json"
        self.cache = self.path / "cache.json"
        self.memo = self.path / "memo.txt"

    def exists(self) -> bool:
        return _read_label(self.path) is not None

    def create(self) -> None:
        if not self.exists():
            with self.lock(_CREATE_TIMEOUT):
                pass

    @contextmanager
    def lock(self, timeout: float) -> Iterator[None]:
        """Create the folder and hold it. The kernel lets go when the process dies, so no lock is ever stale."""
        with ExitStack() as stack:
            try:
                make_private_folder(self.path)
                # The folder itself is the lock: there is no lock file to delete, or to leave with the wrong owner.
                descriptor = stack.enter_context(lock_file(self.path, os.O_RDONLY | os.O_DIRECTORY))
                if not take(descriptor, time.monotonic() + timeout):
                    cause = f"another memory-hygiene holds the lock on {self.path}"
                    raise RefusedError(cause, "Try again when it has finished.")
                if not self.exists():
                    Access.within(self.root, 0o700).give(descriptor)
                    replace_private(self.path / _LABEL, formats.encode({"store": self.store}))
                for folder in (self.path, self.reports, self.journal):
                    sweep(folder)
            except OSError as error:
                raise write_error(self.path, error, RefusedError) from None
            yield


def known_stores(root: Path) -> list[str]:
    """Every store that has state under `root`."""
    return sorted(store for label in root.glob(f"*/{_LABEL}") if (store := _read_label(label.parent)))
