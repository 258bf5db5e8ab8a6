"""Hermes's own locks: an flock on a file beside each memory file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from errno import EDQUOT, ENOSPC
from pathlib import Path
from time import monotonic

from memory_hygiene.errors import RefusedError
from memory_hygiene.stores.locks import lock_file, take

_REMEDY = "Run this as the agent's user."


def _open(file: Path, held: ExitStack) -> int:
    """The agent cannot write its memory unless it can open this file, so it must never belong to anyone else."""
    lock = file.with_name(f"{file.name}.lock")
    try:
        owner = os.stat(file if file.exists() else file.parent)
        if os.geteuid() not in (0, owner.st_uid) and not os.path.lexists(lock):
            raise RefusedError(f"{file} belongs to another user", _REMEDY)
        descriptor = held.enter_context(lock_file(lock, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK))
        status = os.fstat(descriptor)
        # With a second link, it could be a file of root's that the user has linked here.
        if status.st_uid == 0 != owner.st_uid and status.st_nlink == 1 and os.geteuid() == 0:
            os.fchown(descriptor, owner.st_uid, owner.st_gid)
    except OSError as error:
        remedy = "Free some space and try again." if error.errno in (ENOSPC, EDQUOT) else _REMEDY
        raise RefusedError(f"cannot open {lock}: {error.strerror}", remedy) from None
    return descriptor


@contextmanager
def locked(files: Iterable[Path], timeout: float) -> Iterator[None]:
    """The lock files stay afterwards: removing one would let two writers each lock their own."""
    deadline = monotonic() + timeout
    with ExitStack() as held:
        for file in sorted(files):
            if not take(_open(file, held), deadline):
                raise RefusedError(
                    f"{file.name} stayed locked for {timeout:g} s, so nothing was changed",
                    "Try again when the agent is idle, or raise lock_timeout.",
                )
        yield
