"""Running git on our own repository, cut off from everything that the user has set up for theirs.

GitPython's `Repo` reads the user's settings and variables, and it is slow to import, so only its parser is used.
"""

import os
import shutil
from pathlib import Path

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
_ENVIRONMENT = {
    # This stops git from searching upwards for a repository, and from refusing one that belongs to another user.
    "GIT_DIR": ".git",
    "LC_ALL": "C",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
}


class GitError(Exception):
    """Git is missing or has failed. The text never quotes git's input."""


def tree_entries(raw: bytes) -> list[tuple[str, int, str]]:
    """The id, mode and name of each entry of a tree that `run` has read."""
    # GitPython reads GIT_* variables and runs git while it is being imported.
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("GIT_")}
    try:
        from git.objects.fun import tree_entries_from_data
    except Exception:  # ImportError or one of its own, depending on how git is broken
        raise GitError("git cannot be run") from None
    finally:
        os.environ.update(hidden)
    return [(sha.hex(), mode, name) for sha, mode, name in tree_entries_from_data(raw)]


def run(work_tree: Path, *arguments: str, feed: bytes = b"") -> bytes:
    import subprocess

    program = shutil.which("git")
    if not program:
        raise GitError("git is not installed")
    command = [os.path.abspath(program), *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
    environment = {"PATH": os.environ.get("PATH", os.defpath), **_ENVIRONMENT}
    try:
        done = subprocess.run(
            command, input=feed, capture_output=True, cwd=work_tree, env=environment, umask=0o077, check=False
        )
    except OSError:
        raise GitError("git cannot be run") from None
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed with status {done.returncode}")
    return done.stdout
