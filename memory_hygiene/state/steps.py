"""One file's part in a batch: look at it, write its new bytes beside it, rename them into place."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from memory_hygiene.errors import RefusedError, UnreadableError
from memory_hygiene.state import atomic
from memory_hygiene.state.atomic import Access
from memory_hygiene.state.changes import Change, Folder, Step
from memory_hygiene.state.formats import digest
from memory_hygiene.stores.files import read_bytes

_OWNER_ONLY = 0o600


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Turn a failure into a refusal that names the file."""
    try:
        yield
    except OSError as error:
        raise atomic.write_error(path, error, RefusedError) from None
    except UnreadableError as error:
        raise RefusedError(error.cause, error.remedy) from None


def _target(change: Change) -> Path:
    """A write goes through a symlink. A deletion takes the link, and leaves a file that others may share."""
    if change.after is None or change.link:
        return Path(os.path.realpath(change.path.parent)) / change.path.name
    return Path(os.path.realpath(change.path))


def _stamp(path: Path) -> str | None:
    status = atomic.status_of(path)
    return f"{status.st_ino}:{status.st_mtime_ns}" if status else None


def _compare(change: Change, target: Path) -> None:
    if _target(change) != target or read_bytes(target) != change.before:
        raise RefusedError(f"{change.path} has changed since it was read", "Run the command again.")


def _folders_to_make(change: Change, target: Path) -> tuple[Folder, ...]:
    missing = atomic.missing_folders(target.parent)
    if not missing:
        return ()
    parent = missing[0].parent
    usual = Access.within(parent, Access.of(parent).mode & 0o2775 | 0o700)
    former = {folder.path: folder.access for folder in change.folders}
    return tuple(Folder(path, former.get(path, usual)) for path in missing)


def _folders_to_remove(change: Change, target: Path) -> tuple[Folder, ...]:
    paths = {folder.path for folder in change.folders}
    if change.remove_folder and not change.path.parent.is_symlink():
        paths.add(target.parent)
    return tuple(Folder(path, Access.of(path)) for path in sorted(paths) if path.is_dir())


def _new_access(target: Path, folders: tuple[Folder, ...], sources: Iterable[Access]) -> Access:
    """As open as its folder, but no more open than the memory of the same owner that its text comes from."""
    parent = folders[0].path.parent if folders else target.parent
    access = Access.within(parent, Access.of(parent).mode & 0o664)
    mode = access.mode
    for source in sources:
        if source.uid == access.uid:
            mode &= source.mode
    return replace(access, mode=mode | _OWNER_ONLY)


def prepare(change: Change, sources: Iterable[Access] = ()) -> Step:
    """Check that the file is as the change expects, and note all that is needed to put it back."""
    with refusing(change.path):
        target = _target(change)
        _compare(change, target)
        old = None if change.before is None else Access.of(target)
        if change.after is None:
            link = os.readlink(target) if target.is_symlink() else None
            return Step(change, target, old, None, _folders_to_remove(change, target), link, _stamp(target))
        folders = _folders_to_make(change, target)
        new = change.access or old or _new_access(target, folders, sources)
        if change.private:
            new = replace(new, mode=_OWNER_ONLY)
        return Step(change, target, old, new, folders, None, _stamp(target))


def is_idle(step: Step) -> bool:
    return step.change.before == step.change.after and step.old == step.new


def draft_of(step: Step) -> Path:
    return atomic.temporary(step.target.parent, digest(step.target.name)[:16])


def _marker(step: Step) -> bytes:
    """A deletion renames the file over its draft, so that draft must not look like the file."""
    return b"" if step.change.before else b"\n"


def stage(step: Step) -> None:
    """All that needs disk space happens here, before any file of the batch is touched."""
    change, draft = step.change, draft_of(step)
    with refusing(change.path):
        if change.after is None or step.new is None:
            atomic.write_new(draft, _marker(step), Access.within(draft.parent, _OWNER_ONLY))
        else:
            for folder in step.folders:
                atomic.make_folder(folder.path, folder.access)
            if change.link:
                os.symlink(change.link, draft)
            else:
                atomic.write_new(draft, change.after, step.new, like=step.target)
        atomic.sync_folder(draft.parent)


def install(step: Step) -> None:
    with refusing(step.change.path):
        _compare(step.change, step.target)  # some writers take no lock
        if step.change.after is None:
            os.replace(step.target, draft_of(step))
        else:
            os.replace(draft_of(step), step.target)
        atomic.sync_folder(step.target.parent)


def was_installed(step: Step) -> bool:
    """Whether a staged step's rename happened. The draft tells, whatever was written to the file afterwards."""
    with refusing(step.change.path):
        draft = atomic.status_of(draft_of(step))
        if draft:
            waiting = stat.S_ISREG(draft.st_mode) and draft.st_size == len(_marker(step))
            return step.change.after is None and not waiting
        # Someone may have tidied the draft away, in which case the very same file is still there.
        return not step.stamp or step.stamp != _stamp(step.target) or read_bytes(step.target) != step.change.before


def discard_draft(step: Step) -> None:
    with refusing(step.change.path):
        atomic.remove_litter(draft_of(step))


def make_durable(step: Step) -> None:
    """For a rename whose process died before it could sync the folder."""
    with refusing(step.change.path), suppress(FileNotFoundError, NotADirectoryError):
        atomic.sync_folder(step.target.parent)


def remove_empty(folders: Iterable[Folder]) -> None:
    for path in sorted({folder.path for folder in folders}, reverse=True):
        with refusing(path):
            try:
                if not os.listdir(path):
                    atomic.remove_litter(path, os.rmdir)
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ENOTEMPTY, errno.EBUSY):
                    raise
