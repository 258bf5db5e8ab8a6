"""Carrying the open record to one of its two ends, from wherever it stopped.

Committing, rolling back and recovering are all the same round: save the record, stage every draft, save it as
staged, rename. So each of them can be killed anywhere, and the next recovery reads the same kind of evidence.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from memory_hygiene.errors import RefusedError
from memory_hygiene.state import atomic, formats, steps, units
from memory_hygiene.state.changes import Record, Recovery, Step, to_json
from memory_hygiene.state.reversal import invert
from memory_hygiene.state.threeway import ConflictError, rebase
from memory_hygiene.stores.files import read_bytes

_ROLLBACK_ATTEMPTS = 3


def _live(step: Step) -> bytes | None:
    with steps.refusing(step.change.path):
        return read_bytes(step.change.path)


def _refresh(step: Step, force: bool) -> Step:
    """A step that is still to do, worked out again for the file as it is now."""
    if step.done:
        return step
    change, live = step.change, _live(step)
    if change.after is None and live not in (None, change.before) and not force:
        raise ConflictError
    after = rebase(change.before, change.after, live, change.separator, force)
    fresh = steps.prepare(replace(change, before=live, after=after), [step.new] if step.new else [])
    folders = {folder.path: folder for folder in (*fresh.folders, *step.folders)}
    return replace(fresh, folders=tuple(folders[path] for path in sorted(folders)), done=steps.is_idle(fresh))


def _lost_its_text(step: Step) -> bool:
    """Whether a destination no longer holds what it was given, so that memory must not give it up."""
    change = step.change
    if not step.done or change.memory:
        return False
    given = units.gained(change.before, change.after, change.separator)
    return not given.issubset(units.split(_live(step), change.separator))


def _may_overfill(step: Step) -> bool:
    """Whether memory is to grow although it is no longer what the ceiling was checked against."""
    change = step.change
    grows = len(change.after or b"") > len(change.before or b"")
    return not step.done and change.memory and grows and _live(step) != change.before


class OpenRecord:
    def __init__(self, file: Path, build: Callable[[dict[str, Any]], Record]) -> None:
        self.file, self._build = file, build

    def load(self) -> Record | None:
        return formats.load(self.file, self._build)

    def save(self, record: Record) -> None:
        with steps.refusing(self.file):
            atomic.replace_private(self.file, formats.encode(to_json(record)))

    def observe(self) -> Record | None:
        """The open record, with the steps that have really happened marked as done."""
        record = self.load()
        if not record or not record.staged:
            return record
        seen, reached = [], True
        for step in record.work:
            if not step.done:
                reached = reached and steps.was_installed(step)
            seen.append(replace(step, done=step.done or reached))
        return replace(record.with_work(seen), staged=True)

    def run(self, record: Record) -> None:
        """One round. The record is saved as not staged first, because from then on a missing draft means nothing."""
        self.save(record)
        self._discard_drafts(record)
        waiting = [step for step in record.work if not step.done]
        for step in waiting:
            steps.stage(step)
        self.save(replace(record, staged=True))
        for step in waiting:
            steps.install(step)
        self._tidy(record)

    def _discard_drafts(self, record: Record) -> None:
        for step in (*record.steps, *(record.rollback or ())):
            steps.discard_draft(step)

    def _tidy(self, record: Record) -> None:
        self._discard_drafts(record)
        unwanted = [step for step in record.work if step.change.after is None]
        if record.rollback is not None:
            unwanted += [step for step in record.steps if step.change.before is None]
        steps.remove_empty(folder for step in unwanted for folder in step.folders)

    def roll_back(self) -> None:
        for _ in range(_ROLLBACK_ATTEMPTS - 1):
            with suppress(RefusedError):  # a writer that takes no lock may get in the way of this round too
                return self._roll_back_once()
        return self._roll_back_once()

    def _roll_back_once(self) -> None:
        record = self.observe()
        if not record:
            return
        if record.rollback is None:
            inverses = (steps.prepare(invert(step, force=True)) for step in reversed(record.steps) if step.done)
            work = [step for step in inverses if not steps.is_idle(step)]
        else:
            work = [_refresh(step, force=True) for step in record.rollback]
        given_up = replace(record, rollback=tuple(work), staged=False)
        if work or record.staged:
            self.run(given_up)
        else:
            self._tidy(given_up)  # writes nothing, so it works on a full disk
        with steps.refusing(self.file):
            atomic.remove_litter(self.file)

    def _finish(self, record: Record) -> Record | None:
        """The finished record, if the batch can still be finished without harm."""
        with suppress(ConflictError, RefusedError):
            if not any(_lost_its_text(step) or _may_overfill(step) for step in record.steps):
                record = record.with_work([_refresh(step, force=False) for step in record.steps])
                self.run(record)
                return record
        return None

    def recover(self) -> Recovery | None:
        record = self.observe()
        if not record:
            return None
        for step in record.work:
            if step.done:
                steps.make_durable(step)
        if record.rollback is None:
            done = [step.done for step in record.steps]
            if all(done):  # the caller may have begun its bookkeeping, so there is no way back
                self._tidy(record)
                return Recovery(record, finished=True)
            if any(done) and (finished := self._finish(record)):
                return Recovery(finished, finished=True)
        self.roll_back()
        return Recovery(record, finished=False)
