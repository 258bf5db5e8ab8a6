"""File locks that stay with the process that took them.

A forked child shares its parent's open files, and with them each flock, for as long as it lives.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fcntl import LOCK_EX, LOCK_NB, LOCK_UN, flock
from pathlib import Path
from time import monotonic, sleep

_open: set[int] = set()


def _let_go_in_child() -> None:
    """The numbers stay in use, since the child may yet unlock and close them."""
    for descriptor in _open:
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, descriptor, inheritable=False)
        os.close(nothing)


os.register_at_fork(after_in_child=_let_go_in_child)


@contextmanager
def lock_file(path: Path, flags: int) -> Iterator[int]:
    """A descriptor for `take`. The lock ends with the block."""
    descriptor = os.open(path, flags, 0o600)
    _open.add(descriptor)
    try:
        yield descriptor
    finally:
        with suppress(OSError):
            flock(descriptor, LOCK_UN)  # closing is not enough while a new child has yet to let go
        _open.discard(descriptor)
        os.close(descriptor)


def take(descriptor: int, deadline: float) -> bool:
    """Whether the lock came before `deadline`, by the monotonic clock."""
    while True:
        try:
            flock(descriptor, LOCK_EX | LOCK_NB)
        except BlockingIOError:
            if monotonic() >= deadline:
                return False
            sleep(0.002)  # a busy agent leaves only short gaps between its writes
        else:
            return True
