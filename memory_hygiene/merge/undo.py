"""Reverses a merge, and keeps all that was written since."""

from dataclasses import dataclass
from pathlib import Path

from memory_hygiene.analysis.study import Study
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.merge import bookkeeping
from memory_hygiene.place import Place
from memory_hygiene.state.journal import Change, Record
from memory_hygiene.state.ledger import Merge
from memory_hygiene.state.threeway import ConflictError, rebase
from memory_hygiene.stores.files import read_bytes
from memory_hygiene.text.inert import one_line


@dataclass(frozen=True, slots=True)
class Undone:
    merge: Merge
    before: Study
    after: Study
    changes: list[Change]


def _target(place: Place, merge_id: str | None) -> tuple[Merge, Record]:
    merges = place.ledger().merges
    standing = [merge for merge in merges if merge["kind"] != "undo" and merge["state"] != "undone"]
    merge = next((merge for merge in reversed(standing) if merge_id in (None, merge["id"])), None)
    if merge is None and merge_id and not any(one["id"] == merge_id for one in merges):
        raise UsageError(f"there is no merge {one_line(merge_id, 40)}", "`memory-hygiene log` lists them.")
    if merge is None:
        raise RefusedError(f"{merge_id} is an undo, or has been undone" if merge_id else "there is no merge to undo")
    if not (record := place.journal.get(merge["id"])):
        cause = f"the journal of merge {merge['id']} has expired or was purged"
        raise RefusedError(cause, "Bring back single entries with `memory-hygiene restore`.")
    return merge, record


def _agents_part(place: Place, record: Record) -> list[Change]:
    """The reverse of those edits that the agent has made."""
    changes, separator = [], place.editable.separator
    for name, *texts in record.meta.get("left_to_agent", ()):
        before, after = (text if text is None else text.encode() for text in texts)
        live = read_bytes(Path(name))
        try:
            restored = rebase(after, before, live, separator)
        except ConflictError:
            cause = f"the agent's edits to {Path(name).name} are not the ones that were approved"
            raise RefusedError(cause, "Bring back single entries with `memory-hygiene restore`.") from None
        if restored != live:
            changes.append(Change(Path(name), live, restored, True, separator, in_order=True))
    return changes


def preview(place: Place, merge_id: str | None) -> Undone:
    merge, record = _target(place, merge_id)
    changes = [*_agents_part(place, record), *place.journal.reversal(record)]
    before = place.study(place.load(), place.ledger())
    return Undone(merge, before, bookkeeping.outcome_of(place, before, changes), changes)


def undo(place: Place, merge_id: str | None = None, direct: bool = False) -> Undone:
    with bookkeeping.changing(place):
        with bookkeeping.host_lock(place):
            undone = preview(place, merge_id)
            _, record = _target(place, undone.merge["id"])
            # A merge that was written from outside has paid that cost already.
            if record.meta.get("left_to_agent") and any(change.memory for change in undone.changes):
                bookkeeping.guard_outside_write(place, direct, "Repeat with --direct to accept that.")
            merge = bookkeeping.new_merge(place, undone.before.ledger, "undo")
            merge["plan"] = undone.merge["id"]
            former = {key: value for key, value in record.meta["former"].items() if key in undone.after.by_id}
            bookkeeping.write(place, undone.before, undone.after, merge, undone.changes, former, undoes=merge["plan"])
        bookkeeping.finish(place)
    return undone
