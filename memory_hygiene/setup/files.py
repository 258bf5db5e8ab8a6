"""Writing the files that are installed outside the state folder."""

import os
import tempfile
from pathlib import Path

from memory_hygiene.errors import UsageError


def put(path: Path, data: bytes) -> None:
    """Create or replace a file in one step, so that a reader never sees half of it."""
    target = Path(os.path.realpath(path))  # people link such files into their dotfiles
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            with open(Path(folder, target.name), "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, target)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}", "Check its folder and the free space.") from None


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot remove {path}: {error.strerror}", "Check its folder's permissions.") from None
