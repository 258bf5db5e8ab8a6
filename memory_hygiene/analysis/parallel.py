"""Shares pure work on a long list among the cores.

A pool's workers outlive a parent that is killed, and would keep its locks. These end with their one share.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import BinaryIO, TypeVar

Value = TypeVar("Value")
Result = TypeVar("Result")

_MOST_PROCESSES = 4
_BATCH = 500  # results are sent in batches, so that no second copy of them all is held


def _processes(shares: int) -> int:
    if sys.platform != "linux" or threading.active_count() > 1:  # elsewhere, forking is not safe
        return 1
    return max(1, min(len(os.sched_getaffinity(0)), _MOST_PROCESSES, shares))


def _end(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _fork(function: Callable[[Value], object], share: Sequence[Value], cleanup: ExitStack) -> BinaryIO:
    reader, writer = os.pipe()
    pipe = cleanup.enter_context(os.fdopen(reader, "rb"))
    with open(writer, "wb") as output:
        if pid := os.fork():
            cleanup.callback(_end, pid)
            return pipe
        try:
            # It holds no lock of its parent's, and its write fails once the parent is gone.
            os.closerange(3, writer)
            os.closerange(writer + 1, os.sysconf("SC_OPEN_MAX"))
            starts = range(0, len(share), _BATCH)
            output.writelines([pickle.dumps([*map(function, share[at : at + _BATCH])]) for at in starts])
            output.flush()
        finally:
            os._exit(0)


def each(function: Callable[[Value], Result], values: Sequence[Value], smallest_share: int = 500) -> Iterator[Result]:
    """Like `map`. Whatever another process fails to deliver is worked out here."""
    size = -(-len(values) // _processes(len(values) // smallest_share)) or 1
    shares = [values[start : start + size] for start in range(0, len(values), size)]
    with ExitStack() as cleanup:
        pipes: dict[int, BinaryIO] = {}
        with suppress(OSError):
            for number, share in enumerate(shares[1:], 1):
                pipes[number] = _fork(function, share, cleanup)
        for number, share in enumerate(shares):
            done = 0
            with suppress(EOFError, pickle.UnpicklingError):
                while number in pipes and done < len(share):
                    batch = pickle.load(pipes[number])
                    done += len(batch)
                    yield from batch
            yield from map(function, share[done:])
