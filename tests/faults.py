"""Runs any callable with the disk failing, or the process dying, at its Nth change to the file system.

    for fault in FAULTS["kill"].everywhere():
        home = fresh_copy()
        fault.run(lambda: apply(home))
        ...  # recover, and check

The loop ends by itself after the first run that the fault did not reach. It patches `os`, so it sees `os.write` and
`Path.mkdir`, but not a write through the built-in `open` or by a child process.
"""

import errno
import os
import stat
import sys
import traceback
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from memory_hygiene.errors import HygieneError

FREEING = ("unlink", "remove", "rmdir")
CALLS = ("open", "write", "fsync", "replace", "rename", "mkdir", "symlink", "link", "fchmod", "fchown", *FREEING)
KILLED = 137


def _changes_the_disk(name, arguments):
    if name == "open":
        return bool(arguments[1] & os.O_CREAT)
    return name != "write" or stat.S_ISREG(os.fstat(arguments[0]).st_mode)


@contextmanager
def intercepted(hook):
    """Call `hook(name, arguments, real)` before each change to the disk.

    fsync is seen but not carried out: it makes no difference to a process that dies, and it is slow.
    """
    originals = {name: getattr(os, name) for name in CALLS}

    def wrap(name, real):
        def call(*arguments, **keywords):
            if _changes_the_disk(name, arguments):
                hook(name, arguments, real)
            return None if name == "fsync" else real(*arguments, **keywords)

        return call

    try:
        for name, real in originals.items():
            setattr(os, name, wrap(name, real))
        yield
    finally:
        for name, real in originals.items():
            setattr(os, name, real)


def unsynced():
    """For the parts of a test that need no fault, and no waiting for the disk either."""
    return intercepted(lambda *_: None)


@dataclass
class Fault:
    code: int | None = None  # an errno; None kills the process
    lasting: bool = False  # later calls fail too, until `run` returns and "the disk is freed"
    only: tuple[str, ...] = CALLS  # the calls that count, for a quicker sweep
    at: int = 0
    reached: bool = field(default=False, init=False)
    error: HygieneError | None = field(default=None, init=False)
    _seen: int = field(default=0, init=False, repr=False)

    def everywhere(self, only=CALLS):
        """This fault at each call in turn. Run each one before asking for the next."""
        at = 0
        while True:
            fault = replace(self, at=at, only=only)
            yield fault
            if not fault.reached:
                assert at, "the action changed nothing, so no fault was tried"
                return
            at += 1

    def _hook(self, name, arguments, real):
        if self.reached:
            if not self.lasting or (self.code == errno.ENOSPC and name in FREEING):
                return
        else:
            self._seen += name in self.only
            if self._seen <= self.at:
                return
            self.reached = True
            if name == "write":
                real(arguments[0], arguments[1][: len(arguments[1]) // 2])
        if self.code is None:
            os._exit(KILLED)
        raise OSError(self.code, os.strerror(self.code))

    def _attempt(self, action):
        with intercepted(self._hook):
            try:
                action()
            except HygieneError as error:
                self.error = error

    def run(self, action):
        """Sets `reached`, and `error` if a failing disk gave a HygieneError. Any other exception fails the test."""
        if self.code is not None:
            self._attempt(action)
            return self
        child = os.fork()
        if not child:
            try:
                with intercepted(self._hook):
                    action()
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                sys.stderr.flush()
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, KILLED), f"the action failed by itself before {self}"
        self.reached = status == KILLED
        return self


FAULTS = {
    "kill": Fault(),
    "full-once": Fault(errno.ENOSPC),
    "full": Fault(errno.ENOSPC, lasting=True),
    "denied-once": Fault(errno.EACCES),
    "denied": Fault(errno.EACCES, lasting=True),
}


def tree(root):
    """All that is under `root`, to compare: each path's mode, owner and bytes (a symlink's target)."""
    found = {}
    for path in sorted(root.rglob("*")):
        status = path.lstat()
        content = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None
        found[str(path.relative_to(root))] = (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid, content)
    return found
