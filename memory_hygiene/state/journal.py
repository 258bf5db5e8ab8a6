"""The only way a store is changed: in batches that apply whole or not at all, and can be undone.

The caller holds the state lock and the host's locks around every call that writes.
"""

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from memory_hygiene.errors import HygieneError, RefusedError, UnreadableError
from memory_hygiene.state import atomic, formats, steps
from memory_hygiene.state.batch import OpenRecord
from memory_hygiene.state.changes import Change, Record, Recovery, Step, record_from_json
from memory_hygiene.state.folder import StateFolder
from memory_hygiene.state.reversal import reverse

__all__ = ["Change", "Journal", "Record", "Recovery", "UnfinishedError"]


class UnfinishedError(RefusedError):
    """A batch could be neither finished nor rolled back. Files may have changed, so this is not exit status 3."""

    exit_code = 2

    def __init__(self, failure: HygieneError) -> None:
        remedy = f"{failure.remedy} The merge is left interrupted: run `memory-hygiene recover` first."
        super().__init__(failure.cause, remedy)


def _rank(change: Change) -> int:
    """Text arrives at its destination before it leaves memory, and a file goes last of all."""
    if change.in_order:
        return 0
    return 2 if change.after is None else int(change.memory)


def _plan(changes: Iterable[Change]) -> tuple[Step, ...]:
    ordered = [replace(change, path=change.path.absolute()) for change in sorted(changes, key=_rank)]
    sources = [old for change in ordered if change.memory and (old := steps.prepare(change).old)]
    planned: dict[Path, Step] = {}
    for change in ordered:
        step = steps.prepare(change, sources)
        if steps.is_idle(step):
            continue
        if step.target in planned:
            cause = f"{planned[step.target].change.path} and {change.path} are the same file"
            raise RefusedError(cause, "Change it through one name at a time.")
        planned[step.target] = step
    return tuple(planned.values())


def _name(id: str) -> str:
    return f"{quote(id, safe='', errors='surrogatepass')[:200]}.json"


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _strings(item)


def _contents(record: Record) -> Iterator[bytes]:
    for change in record.changes:
        yield from filter(None, (change.before, change.after, os.fsencode(change.path)))
    for text in _strings(record.meta):
        yield text.encode("utf-8", "replace")


class Journal:
    def __init__(self, folder: StateFolder, meta_shape: object = Any) -> None:
        self._build = partial(record_from_json, meta_shape=meta_shape)
        self._folder = folder.journal
        self._open = OpenRecord(folder.journal / "open.json", self._build)

    def commit(self, id: str, changes: Iterable[Change], date: str, meta: Mapping[str, Any]) -> None:
        """Make all the changes or none. The record stays open until `close`, so bookkeeping survives a crash."""
        if self.interrupted():
            raise RefusedError("an earlier merge was interrupted", "Run `memory-hygiene recover` first.")
        if self.get(id):
            raise RefusedError(f"merge {id} has been applied already", "Make a new plan.")
        record = Record(id, date, dict(meta), _plan(changes))
        try:
            self._open.run(record)
        except (RefusedError, KeyboardInterrupt) as failure:
            try:
                self._open.roll_back()
            except HygieneError as second:
                raise UnfinishedError(failure if isinstance(failure, RefusedError) else second) from None
            raise

    def close(self, id: str) -> None:
        """File the open record among the ones that can be undone. Closing it again does nothing."""
        record = self._open.observe()
        if not record or record.id != id:
            return
        if record.rollback is not None or not all(step.done for step in record.steps):
            raise RefusedError(f"merge {id} was interrupted", "Run `memory-hygiene recover` first.")
        try:
            self._open.save(record.with_work([replace(step, stamp=None) for step in record.steps]))
            with steps.refusing(self._open.file):
                os.replace(self._open.file, self._folder / f"{formats.next_number(self._folder)}-{_name(id)}")
                atomic.sync_folder(self._folder)
        except RefusedError as failure:
            raise UnfinishedError(failure) from None

    def interrupted(self) -> Record | None:
        """The open record. This reads one file and changes nothing."""
        return self._open.load()

    def recover(self) -> Recovery | None:
        """Finish the open record, which then awaits `close`, or roll it back and drop it."""
        try:
            with steps.refusing(self._folder):
                atomic.sweep(self._folder)
            return self._open.recover()
        except RefusedError as failure:
            raise UnfinishedError(failure) from None

    def _closed(self, wanted: Callable[[str], bool]) -> Iterator[Record]:
        """`wanted` chooses by the file's name after its number, so that no other record is read."""
        for _, path in formats.numbered(self._folder):
            if wanted(path.name.partition("-")[2]) and (record := formats.load(path, self._build)):
                yield record

    def records(self, without: Iterable[str] = ()) -> list[Record]:
        """The closed records, oldest first, but for those with these ids."""
        unwanted = set(map(_name, without))
        return list(self._closed(lambda name: name not in unwanted))

    def get(self, id: str) -> Record | None:
        """A record, open or closed."""
        candidates = (self.interrupted(), *self._closed(lambda name: name == _name(id)))
        return next((record for record in candidates if record and record.id == id), None)

    def reversal(self, record: Record) -> list[Change]:
        """The changes that undo `record` and keep all that was written since. Commit them as a new record."""
        earlier: list[Step] = []
        later: list[Step] = []
        side = earlier
        for _, path in formats.numbered(self._folder):
            # Other records only help with clearing up, so a damaged one must not stand in the way of this undo.
            with suppress(UnreadableError):
                if other := formats.load(path, self._build):
                    if other.id == record.id:
                        side = later
                    else:
                        side += other.steps
        return reverse(record.steps, earlier, later)

    def _drop(self, unwanted: Callable[[Record], bool]) -> list[str]:
        dropped, damaged = [], []
        with steps.refusing(self._folder):
            atomic.sweep(self._folder)
            for _, path in formats.numbered(self._folder):
                try:
                    if (record := formats.load(path, self._build)) and unwanted(record):
                        os.unlink(path)
                        atomic.sync_folder(self._folder)
                        dropped.append(record.id)
                except UnreadableError as error:  # it must not keep the secrets in the other records alive
                    damaged.append(error)
        if damaged:
            raise damaged[0]
        return dropped

    def prune(self, before: datetime.date) -> None:
        """Forget the closed records of earlier days, and with them the secrets that they may hold."""
        self._drop(lambda record: record.date < before.isoformat())

    def purge(self, holds_secret: Callable[[bytes], bool]) -> list[str]:
        """Remove the closed records that hold a secret in a file's bytes, a path or `meta`. Returns their ids."""
        return self._drop(lambda record: any(map(holds_secret, _contents(record))))
