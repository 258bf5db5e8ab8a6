"""Hermes's own locks: an flock on a file beside each memory file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from fcntl import LOCK_EX, LOCK_NB, flock
from pathlib import Path
from time import monotonic, sleep

from memory_hygiene.errors import RefusedError


def _open(file: Path) -> int:
    lock = file.with_name(f"{file.name}.lock")
    try:
        descriptor = os.open(lock, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)
        if os.geteuid() == 0 and os.fstat(descriptor)[3:5] == (1, 0):
            # One link, and root's: the agent's user must be able to open it too.
            owner = os.stat(file if file.exists() else file.parent)
            os.fchown(descriptor, owner.st_uid, owner.st_gid)
    except OSError as error:
        raise RefusedError(f"cannot open {lock}: {error.strerror}", "Run this as the agent's user.") from None
    return descriptor


def _take(descriptor: int, deadline: float) -> bool:
    while True:
        try:
            flock(descriptor, LOCK_EX | LOCK_NB)
        except BlockingIOError:
            if monotonic() >= deadline:
                return False
            sleep(0.002)  # a busy agent leaves only short gaps between its writes
        else:
            return True


@contextmanager
def locked(files: Iterable[Path], timeout: float) -> Iterator[None]:
    """The lock files stay afterwards: removing one would let two writers each lock their own."""
    deadline = monotonic() + timeout
    with ExitStack() as held:
        for file in sorted(files):
            descriptor = _open(file)
            held.callback(os.close, descriptor)
            if not _take(descriptor, deadline):
                raise RefusedError(
                    f"{file.name} stayed locked for {timeout:g} s, so nothing was changed",
                    "Try again when the agent is idle, or raise lock_timeout.",
                )
        yield
