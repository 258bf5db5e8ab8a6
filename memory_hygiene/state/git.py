"""Running git on our own repository, cut off from everything that the user has set up for theirs.

GitPython's `Repo` reads the user's settings and variables, so only its process runner and its parser are used.
"""

import os
import shutil
from pathlib import Path
from typing import Any

_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.attributesFile=/dev/null",
    "core.excludesFile=/dev/null",
    "core.logAllRefUpdates=false",
    "core.ignoreCase=false",
    "core.fsync=committed,reference,pack-metadata",
    "i18n.logOutputEncoding=UTF-8",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.allow=never",
)
_ENVIRONMENT = (
    "LC_ALL=C",
    "GIT_CONFIG_NOSYSTEM=1",
    "GIT_CONFIG_GLOBAL=/dev/null",
    "GIT_ATTR_NOSYSTEM=1",
    "GIT_NO_REPLACE_OBJECTS=1",
)


class GitError(Exception):
    """Git is missing or has failed. The text never quotes git's input."""


def _runner(folder: Path) -> Any:
    # GitPython reads GIT_* variables and runs git while it is being imported.
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("GIT_")}
    try:
        from git import Git
    except Exception:  # ImportError or one of its own, depending on how git is broken
        raise GitError("git cannot be run") from None
    finally:
        os.environ.update(hidden)
    return Git(folder)


def tree_entries(raw: bytes) -> list[tuple[str, int, str]]:
    """The id, mode and name of each entry of a tree that `run` has read."""
    from git.objects.fun import tree_entries_from_data

    return [(sha.hex(), mode, name) for sha, mode, name in tree_entries_from_data(raw)]


def run(work_tree: Path, *arguments: str, feed: bytes = b"") -> bytes:
    from subprocess import PIPE

    program = shutil.which("git")
    if not program:
        raise GitError("git is not installed")
    # GitPython can add variables but not take them away, hence `env -i`. Naming GIT_DIR outright stops git from
    # searching upwards for a repository, and from refusing one that belongs to another user.
    command = ["/usr/bin/env", "-i", f"PATH={os.environ.get('PATH', os.defpath)}", "GIT_DIR=.git", *_ENVIRONMENT]
    command += [os.path.abspath(program), *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
    runner = _runner(work_tree)
    from git import GitCommandNotFound

    try:
        process = runner.execute(command, istream=PIPE, as_process=True, umask=0o077)
    except GitCommandNotFound:
        raise GitError("git cannot be run") from None
    output: bytes = process.communicate(feed)[0]
    if process.returncode:
        raise GitError(f"git {arguments[0]} failed with status {process.returncode}")
    return output
