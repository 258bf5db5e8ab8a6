"""A lock belongs to the process that took it."""

import os
import signal
from contextlib import ExitStack

import pytest

from memory_hygiene.errors import RefusedError
from memory_hygiene.state.folder import StateFolder
from memory_hygiene.stores.hermes.lock import locked


@pytest.fixture(params=["state", "hermes"])
def lock(request, tmp_path):
    if request.param == "state":
        return lambda: StateFolder(tmp_path, "/store").lock(0)
    return lambda: locked([tmp_path / "MEMORY.md"], 0)


def test_a_child_that_outlives_a_killed_parent_holds_no_lock(lock):
    reader, writer = os.pipe()
    if not (parent := os.fork()):
        try:
            with lock():
                if not os.fork():
                    os.write(writer, b"%d" % os.getpid())
                signal.pause()
        finally:
            os._exit(0)
    os.close(writer)
    child = int(os.read(reader, 20))
    os.close(reader)
    os.kill(parent, signal.SIGKILL)
    os.waitpid(parent, 0)
    try:
        with lock():
            os.kill(child, 0)  # it is still alive
    finally:
        os.kill(child, signal.SIGKILL)


def test_a_child_that_leaves_the_block_does_not_free_its_parents_lock(lock):
    with ExitStack() as held:
        held.enter_context(lock())
        if not (child := os.fork()):
            try:
                held.close()
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        with pytest.raises(RefusedError), lock():
            pass
