"""Every state that a store's files have been seen in, as an ordinary git repository.

A snapshot goes to a durable queue first and to git second, so that no failure of git can lose one.
The caller holds the state lock around every call that writes.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from memory_hygiene.errors import HygieneError, UnreadableError, UsageError
from memory_hygiene.state import atomic, formats
from memory_hygiene.state.folder import StateFolder
from memory_hygiene.state.git import GitError
from memory_hygiene.state.repository import Repository
from memory_hygiene.state.snapshots import KINDS, Commit, Snapshot

__all__ = ["Commit", "History"]

_PACK_EVERY = 50
_RECENT = 64
_READ_AHEAD = 128


def _reason(error: GitError | OSError) -> str:
    return str(error.strerror if isinstance(error, OSError) else error)


def _is_repeat(last: Snapshot, kind: str, merge: str | None, digest: str) -> bool:
    seen = [(one, files) for one, of, files in last.recent if of == merge]
    if kind == "before" and all(one == kind for one, _ in seen):
        # A merge that was refused may be tried again on other text, which has to be kept before it is changed.
        return seen[-1:] == [(kind, digest)]
    return any(one == kind for one, _ in seen)


class _Scrubber:
    """Scrubs each distinct text once, however many commits hold it."""

    def __init__(self, scrub: Callable[[str], str]) -> None:
        self._scrub = scrub
        self._results: dict[str, str] = {}

    def _text(self, text: str) -> str:
        if text not in self._results:
            self._results[text] = self._scrub(text)
        return self._results[text]

    def snapshot(self, old: Snapshot) -> Snapshot:
        files: dict[str, str] = {}
        for name, text in old.files.items():
            free = self._text(name)
            while free in files:  # two names that differed only in the secret
                free += "~"
            files[free] = self._text(text)
        was = old.commit
        commit = Commit.of(was.id, was.when, self._text(was.text), was.kind, was.merge, was.key)
        # A digest of the old text would let someone test guesses at a short password.
        return Snapshot(commit, files, old.number, tuple((kind, merge, "") for kind, merge, _ in old.recent))

    @property
    def changed(self) -> int:
        return sum(old != new for old, new in self._results.items())


class History:
    def __init__(self, folder: StateFolder) -> None:
        self._repository = Repository(folder.history)
        self._queue = folder.path / "history-queue"
        self._latest = folder.path / "history.json"

    def _queued(self) -> list[Path]:
        return [path for _, path in formats.numbered(self._queue)]

    def _last(self) -> Snapshot | None:
        found = (formats.load(path, Snapshot.from_json) for path in (*self._queued()[-1:], self._latest))
        return next(filter(None, found), None)

    def _waiting(self) -> list[Snapshot]:
        """The queue, oldest first, without what reached git just before a crash."""
        queue = [one for path in self._queued() if (one := formats.load(path, Snapshot.from_json))]
        newest = self._repository.commits("--max-count=1", "--grep=^Snapshot: ") if queue else []
        keys = [snapshot.commit.key for snapshot in queue]
        return queue[keys.index(newest[0].key) + 1 :] if newest and newest[0].key in keys else queue

    def enqueue(
        self,
        files: Mapping[str, str],
        message: str,
        when: datetime,
        kind: str,
        merge: str | None = None,
        always: bool = False,
    ) -> None:
        """Keep exactly these files as a commit that goes to git with the next `flush`."""
        if kind not in KINDS:
            raise ValueError(f"unknown kind of commit: {kind}")
        files = dict(sorted(files.items()))
        last = self._last()
        digest = formats.digest(files)[:16]
        changed = not last or last.files != files or not (self._queued() or os.path.isdir(self._repository.folder))
        if (changed or always) and not (last and _is_repeat(last, kind, merge, digest)):
            when = (when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)).replace(microsecond=0)
            number, recent = (last.number + 1, last.recent) if last else (1, ())
            if merge:
                recent = (*recent, (kind, merge, digest))[-_RECENT:]
            key = formats.digest([last and last.commit.key, when.isoformat(), kind, merge])[:12]
            snapshot = Snapshot(Commit.of("", when, message, kind, merge, key), files, number, recent)
            atomic.write_private(self._queue / f"{number:06}.json", formats.encode(snapshot.to_json()))

    def record(
        self,
        files: Mapping[str, str],
        message: str,
        when: datetime,
        kind: str,
        merge: str | None = None,
        always: bool = False,
    ) -> str | None:
        """`enqueue`, then `flush`."""
        self.enqueue(files, message, when, kind, merge, always)
        return self.flush()

    def flush(self) -> str | None:
        """If git fails, the commits wait for a later call and a warning is returned."""
        try:
            self._flush()
        except (GitError, OSError) as error:
            where = self._repository.work_tree
            return f"The history in {where} is behind: {_reason(error)}. Its commits are kept and go in on a later run."
        return None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self._repository.prepare()
            atomic.sweep(self._queue)
            atomic.sweep(self._queue.parent)
            yield
        finally:
            self._repository.hand_over()

    def _flush(self) -> None:
        paths = self._queued()
        last = self._last() if paths else None
        if not last:
            return
        with self._writing():
            self._repository.write_work_tree(last.files)
            if waiting := self._waiting():
                self._repository.append(waiting)
            self._repository.write_index()
            atomic.replace_private(self._latest, formats.encode(last.to_json()))
            for path in paths:  # oldest first: what a crash leaves still ends with the commit that git has
                os.unlink(path)
                atomic.sync_folder(self._queue)
            if any(snapshot.number % _PACK_EVERY == 0 for snapshot in waiting):
                with suppress(GitError):  # the commits are in, and the next packing takes these objects too
                    self._repository.pack()

    def latest(self) -> dict[str, str]:
        """The files of the last snapshot, without git."""
        last = self._last()
        return last.files if last else {}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (GitError, OSError) as error:
            cause = f"cannot read the history in {self._repository.work_tree}: {_reason(error)}"
            raise UnreadableError(cause, "Check that git is installed, and run `git fsck` there.") from None

    def log(self, limit: int | None = None) -> list[Commit]:
        """Newest first. A commit that still waits for git has an id that starts with "queued-"."""
        with self._reading():
            waiting = [snapshot.commit for snapshot in reversed(self._waiting())]
            options = [] if limit is None else [f"--max-count={limit}"]
            return [*waiting, *self._repository.commits(*options)][:limit]

    def files_at(self, commit_id: str) -> dict[str, str]:
        """The files of a commit, by its id or the first four or more characters of it."""
        with self._reading():
            for snapshot in self._waiting():
                if snapshot.commit.id == commit_id:
                    return snapshot.files
            if re.fullmatch(r"[0-9a-f]{4,40}", commit_id):
                found = self._repository.commits("--max-count=1", "--ignore-missing", start=commit_id)
                if found:
                    return self._repository.files(found)[0]
        raise UsageError(f"the history has no commit {commit_id!r}", "Take an id from `memory-hygiene log`.")

    def _committed(self) -> Iterator[tuple[Commit, dict[str, str]]]:
        commits = self._repository.commits()
        for start in range(0, len(commits), _READ_AHEAD):
            some = commits[start : start + _READ_AHEAD]
            yield from zip(some, self._repository.files(some), strict=True)

    def timeline(self) -> Iterator[tuple[Commit, dict[str, str]]]:
        """Every commit with its files, newest first."""
        with self._reading():
            for snapshot in reversed(self._waiting()):
                yield snapshot.commit, snapshot.files
            yield from self._committed()

    def rewrite(self, scrub: Callable[[str], str]) -> int:
        """Pass every text, file name and message through `scrub`. Returns how many distinct ones changed.

        After a crash the history is whole, old or new, and a second call clears away what is left of the old.
        """
        scrubber = _Scrubber(scrub)
        try:
            for path in (self._latest, *self._queued()):
                if snapshot := formats.load(path, Snapshot.from_json):
                    atomic.replace_private(path, formats.encode(scrubber.snapshot(snapshot).to_json()))
            if self._queue.exists() or self._repository.work_tree.exists():
                with self._writing():
                    self._repository.write_work_tree(self.latest())
                    old = [Snapshot(commit, files) for commit, files in self._committed()][::-1]
                    new = [scrubber.snapshot(snapshot) for snapshot in old]
                    if new != old:
                        self._repository.replace_all(new)
                    self._repository.forget_the_rest()
        except (GitError, OSError) as error:
            cause = f"cannot rewrite the history in {self._repository.work_tree}: {_reason(error)}"
            raise HygieneError(cause, "It may still hold the secret: mend that and run purge again.") from None
        return scrubber.changed
