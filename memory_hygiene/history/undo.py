"""Reverses a merge, and keeps all that was written since."""

import os
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from memory_hygiene.analysis.provenance import live_entries
from memory_hygiene.analysis.remasking import remasked, snapshot_entries
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.destinations.paths import root_of
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.merge import bookkeeping, writer
from memory_hygiene.merge.bookkeeping import meta_of
from memory_hygiene.merge.edits.layout import lay_out
from memory_hygiene.model import Edit
from memory_hygiene.state.journal import Change, Record
from memory_hygiene.state.ledger import Answers, EntryRecord, Merge
from memory_hygiene.state.threeway import ConflictError, rebase
from memory_hygiene.stores.files import decode, read_bytes
from memory_hygiene.stores.markdown.instructions import instructions
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.pointer import is_pointer, leads_to


@dataclass(frozen=True, slots=True)
class Undone:
    merge: Merge
    before: Study
    after: Study
    changes: list[Change]
    record: Record
    notes_left: list[Path]
    agent_edits: str | None = None  # what the agent must do first. Nothing is undone until then


def _known_merges(context: StoreContext) -> list[Merge]:
    """Oldest first. The journal also knows the merges that the ledger has dropped, or lost when it was deleted."""
    merges = context.ledger().merges
    noted = {merge["id"] for merge in merges}
    forgotten = [meta_of(record)["merge"] for record in context.journal.records(without=noted)]
    undone = {merge["plan"] for merge in (*forgotten, *merges) if merge["kind"] == "undo"}
    for merge in forgotten:
        if merge["id"] in undone:
            merge["state"] = "undone"
    return [*forgotten, *merges]


def _target(context: StoreContext, merge_id: str | None) -> tuple[Merge, Record]:
    merges = _known_merges(context)
    standing = [merge for merge in merges if merge["kind"] != "undo" and merge["state"] != "undone"]
    merge = next((merge for merge in reversed(standing) if merge_id in (None, merge["id"])), None)
    if merge is None and merge_id and not any(one["id"] == merge_id for one in merges):
        raise UsageError(f"there is no merge {one_line(merge_id, 40)}", "`memory-hygiene log` lists them.")
    if merge is None:
        raise RefusedError(f"{merge_id} is an undo, or has been undone" if merge_id else "there is no merge to undo")
    if not (record := context.journal.get(merge["id"])):
        cause = f"the journal of merge {merge['id']} has expired or was purged"
        raise RefusedError(cause, "Bring back single entries with `memory-hygiene restore`.")
    return merge, record


def _agents_part(context: StoreContext, record: Record) -> list[Change]:
    """The reverse of those edits that the agent has made."""
    changes, separator = [], context.editable.separator
    for name, *texts in meta_of(record).get("left_to_agent", ()):
        before, after = (text if text is None else text.encode() for text in texts)
        path = Path(str(name))
        live = read_bytes(path)
        try:
            restored = rebase(after, before, live, separator)
        except ConflictError:
            cause = f"the agent's edits to {path.name} are not the ones that were approved"
            raise RefusedError(cause, "Bring back single entries with `memory-hygiene restore`.") from None
        if restored != live:
            changes.append(Change(path, live, restored, True, separator, in_order=True))
    return changes


def _needed_pointers(merge: Merge, before: Study, after: Study) -> list[Edit]:
    """The pointers that would go with this merge, although a later one has moved text behind them."""
    later = takewhile(lambda one: one["id"] != merge["id"], reversed(before.ledger.merges))
    decisions = (decision for one in later if one["state"] != "undone" for decision in one["decisions"])
    files = [root_of(before) / os.path.expanduser(path) for one in decisions for path in one["destinations"]]
    stranded = [file for file in files if not any(leads_to(text, file) for text in after.loaded_texts())]
    return [
        Edit(item.entry.file, None, item.entry.text)
        for item in before.items
        if is_pointer(item.text) and item.id not in after.by_id and any(leads_to(item.text, one) for one in stranded)
    ]


def _former_records(context: StoreContext, record: Record, after: Study) -> dict[str, EntryRecord]:
    """What the ledger knew of the entries that come back, by the ids that they have today."""
    meta = meta_of(record)
    old = snapshot_entries(context.editable, after.store, meta["before"], meta["before"])
    new_ids = remasked(old, live_entries(after))
    former = {new_ids.get(key, key): one for key, one in meta["former"].items()}
    return {key: one for key, one in former.items() if key in after.by_id}


def preview(context: StoreContext, merge_id: str | None) -> Undone:
    merge, record = _target(context, merge_id)
    changes = [*_agents_part(context, record), *context.journal.reversal(record)]
    for change in changes:
        if decode(change.before)[1]:
            raise RefusedError(f"{change.path} is no longer valid UTF-8", "Convert it, and undo again.")
    before = context.study(context.load(), context.ledger())
    # A note that the agent has written to since is its own now. The moved text does no harm there.
    left = [one for one in changes if not one.memory and writer.risks_of(before, [one]).outside]
    changes = [one for one in changes if one not in left]
    after = bookkeeping.outcome_of(context, before, changes)
    # What a judge called sensitive has to be withheld from the moment that it is back.
    if withheld := {key: one for key, one in _former_records(context, record, after).items() if one.get("withheld")}:
        before.ledger.entries |= withheld
        after = bookkeeping.outcome_of(context, before, changes)
    if pointers := _needed_pointers(merge, before, after):
        pointing = {document.path: document.raw for document in lay_out(context.editable, after.store, pointers)}
        changes = [replace(change, after=pointing.get(change.path, change.after)) for change in changes]
        after = bookkeeping.outcome_of(context, before, changes)
    return Undone(merge, before, after, changes, record, [one.path for one in left])


def _agent_edits(undone: Undone, direct: bool) -> str | None:
    study, changes = undone.before, [one for one in undone.changes if one.memory and one.before != one.after]
    if doubt := writer.risks_of(study, changes).doubt:
        # A merge that was written from outside has paid that cost already.
        if meta_of(undone.record).get("left_to_agent") and not direct:
            raise RefusedError(doubt, "Repeat with --direct to accept that.")
        return None
    if not writer.goes_to_agent(study, changes, direct, via_agent=False):
        return None
    wanted = {change.path: change.after for change in changes}
    files = {one.name: wanted[one.path] for one in study.store.documents if one.path and one.path in wanted}
    return writer.for_agent(study, changes, instructions(study.store, files))


def undo(context: StoreContext, merge_id: str | None = None, direct: bool = False) -> Undone:
    with bookkeeping.changing(context):
        with bookkeeping.host_lock(context):
            undone = preview(context, merge_id)
            record = undone.record
            if edits := _agent_edits(undone, direct):
                return replace(undone, agent_edits=edits)
            merge = bookkeeping.new_merge(context, undone.before.ledger, "undo")
            merge["plan"] = undone.merge["id"]
            answers = Answers(sightings=_former_records(context, record, undone.after))
            if pins := meta_of(record).get("pins"):
                answers["pins"] = {"ended": pins["begun"], "begun": pins["ended"]}
            bookkeeping.write(context, undone.before, undone.after, merge, undone.changes, answers)
        bookkeeping.finish(context)
    return undone
