"""Writing one file so that a crash leaves either its old bytes or its new ones."""

import errno
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memory_hygiene.errors import HygieneError

_PREFIX, _SUFFIX = ".mh-", ".tmp"
# What a file system answers when it has no such feature, as opposed to failing at it.
_UNSUPPORTED = (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS)


@dataclass(frozen=True, slots=True)
class Access:
    """Who owns a file or folder, and who may use it."""

    mode: int
    uid: int
    gid: int

    @classmethod
    def of(cls, path: Path) -> "Access":
        status = os.stat(path)
        return cls(stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid)

    @classmethod
    def within(cls, folder: Path, mode: int) -> "Access":
        """For something new in `folder`. Root hands it to the folder's owner, who must be able to open it."""
        parent = cls.of(folder)
        return cls(mode, parent.uid, parent.gid) if os.geteuid() == 0 else cls(mode, os.geteuid(), -1)

    def give(self, descriptor: int) -> None:
        status = os.fstat(descriptor)
        if status.st_uid != self.uid:
            os.fchown(descriptor, self.uid, self.gid)
        elif self.gid not in (-1, status.st_gid):
            with suppress(PermissionError):  # an owner may hold a file of a group that they are not in
                os.fchown(descriptor, -1, self.gid)
        if stat.S_IMODE(status.st_mode) != self.mode:
            os.fchmod(descriptor, self.mode)


def write_error(path: Path, error: OSError, kind: type[HygieneError] = HygieneError) -> HygieneError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        remedy = "Free some space and try again."
    elif error.errno in (errno.EBUSY, errno.EXDEV):
        remedy = "A file that is mounted on its own cannot be replaced safely: mount its folder instead."
    else:
        remedy = "Check the owner and permissions of it and of its folder."
    return kind(f"cannot write {path}: {error.strerror}", remedy)


def status_of(path: Path) -> os.stat_result | None:
    """None only if nothing is there. Unlike os.path.lexists, a folder that cannot be searched is an error."""
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def remove(path: Path) -> None:
    if status_of(path):
        os.unlink(path)


def temporary(folder: Path, token: str) -> Path:
    return folder / f"{_PREFIX}{token}{_SUFFIX}"


def sweep(folder: Path) -> None:
    """Remove what a killed writer left in one of our own folders. Only for the holder of the state lock."""
    for path in folder.glob(temporary(folder, "*").name):
        os.unlink(path)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
    finally:
        os.close(descriptor)


def remove_litter(path: Path, how: Callable[[Path], None] | None = None) -> None:
    """Remove what would do no harm if a power cut brought it back, so a disk too full to sync is no obstacle."""
    if status_of(path):
        (how or os.unlink)(path)
        with suppress(OSError):
            sync_folder(path.parent)


def make_folder(folder: Path, access: Access) -> None:
    with suppress(FileExistsError):
        os.mkdir(folder, 0o700)
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        access.give(descriptor)
    finally:
        os.close(descriptor)
    sync_folder(folder.parent)


def missing_folders(folder: Path) -> list[Path]:
    """What has to be made for `folder` to exist, outermost first."""
    return [one for one in (*reversed(folder.parents), folder) if not status_of(one)]


def make_private_folder(folder: Path) -> None:
    for one in missing_folders(folder):
        make_folder(one, Access.within(one.parent, 0o700))


def _copy_attributes(source: Path, descriptor: int) -> None:
    """Access lists and security labels are extended attributes, and may be what lets the agent in."""
    if hasattr(os, "listxattr"):
        with suppress(OSError):
            for name in os.listxattr(source):
                with suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(source, name))


def write_new(path: Path, data: bytes, access: Access, durable: bool = True, like: Path | None = None) -> None:
    """Create a file that does not exist. It is never more open than `access`, even for a moment."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        if like:
            _copy_attributes(like, descriptor)
        access.give(descriptor)
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(descriptor, rest) :]
        if durable:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_private(path: Path, data: bytes, durable: bool = True) -> None:
    """`write_private` for callers that handle the OSError themselves."""
    status = status_of(path)
    if not status:
        make_private_folder(path.parent)
    elif not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EEXIST, "it is not a regular file")
    elif status.st_size == len(data) and stat.S_IMODE(status.st_mode) == 0o600 and path.read_bytes() == data:
        return
    draft = temporary(path.parent, os.urandom(8).hex())
    try:
        write_new(draft, data, Access.within(path.parent, 0o600), durable)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            remove(draft)
        raise
    if durable:
        sync_folder(path.parent)


def write_private(path: Path, data: bytes, durable: bool = True) -> None:
    """Replace a file in one step, mode 0600, making its folders. The same content is not written again."""
    try:
        replace_private(path, data, durable)
    except OSError as error:
        raise write_error(path, error) from None
