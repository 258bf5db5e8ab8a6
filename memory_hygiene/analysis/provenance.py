"""Follows entries from one snapshot to the next: which are reworded, and which came back after a merge."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.pins import follow_pins
from memory_hygiene.analysis.remasking import Live, remasked, snapshot_entries, unchanged_files
from memory_hygiene.analysis.study import Study
from memory_hygiene.analysis.vanishing import UNREADABLE, note_losses
from memory_hygiene.detect.compare import closest, says
from memory_hygiene.model import Entry, Store
from memory_hygiene.state.ledger import EntryRecord, Merge
from memory_hygiene.stores.base import EditableHost

if TYPE_CHECKING:
    from memory_hygiene.judge import Judge

# Rewordings are matched pair by pair, so a store that was replaced wholesale is not searched for them.
_MAX_PAIRS = 20_000
_GARBLED = 0.2  # the share of a text that could not be decoded


def live_entries(study: Study) -> Live:
    return {item.id: (item.entry, item.masked) for item in study.items}


def _hand_down(study: Study, heir: EntryRecord, earlier_id: str) -> None:
    """Its age, but no KEEP and no review: those were given to other words."""
    earlier = study.ledger.entries[earlier_id]
    heir["first_seen"] = earlier["first_seen"]
    heir["changed"] = study.today.isoformat()
    heir["origin"] = earlier.get("origin", earlier_id)


def _inherit(study: Study, fresh: list[Item], gone: Mapping[str, Entry]) -> None:
    """Of an entry that was split, each part is an heir."""
    ids = [entry_id for entry_id in gone if entry_id in study.ledger.entries]
    texts = [gone[entry_id].text for entry_id in ids]
    for item in fresh if 0 < len(fresh) * len(ids) <= _MAX_PAIRS else ():
        if twin := closest(item.text, texts):
            _hand_down(study, item.record, ids[twin[0]])


def _removed_by(item: Item, merges: list[Merge]) -> str | None:
    """The merge that took out what this entry says, unless it is the owner who brought it back."""
    for merge in reversed(merges):
        if merge["state"] == "undone":
            continue
        if item.id in merge["produced"] or (
            merge["kind"] != "merge" and item.record.get("origin") in merge["produced"]
        ):
            return None
        if merge["state"] == "done" and any(says(item.text, clause) for clause in merge["removed"]):
            return merge["id"]
    return None


def _is_garbled(text: str) -> bool:
    return text.count(UNREADABLE) > _GARBLED * len(text)


def _was_beside(host: EditableHost, store: Store, name: str) -> bool:
    if name.startswith(("/", "~/")) or name.partition("/")[0] == host.daily_notes:
        return True
    return any(file.path == (store.root or Path()) / name for file in host.beside(Path(store.path)))


def _compare(study: Study, host: EditableHost, previous: Mapping[str, str], judge: "Judge | None") -> None:
    store, known = study.store, study.ledger.entries
    # What could not be read today has not vanished. A stray byte spoils only its own word.
    whole = {document.name for document in store.documents if not (document.damage and _is_garbled(document.text))}
    absent = set() if store.problems else set(previous) - {document.name for document in store.documents}
    # The snapshot after a merge has the files beside memory that it changed. Those may come and go.
    absent = {name for name in absent if not _was_beside(host, store, name)}
    changed = [name for name in previous if name in whole | absent and previous[name] != study.snapshot.get(name)]
    earlier = snapshot_entries(host, store, previous, changed)
    new_ids = remasked(earlier, live_entries(study), unchanged_files(store, study.ledger))
    earlier = {new_ids.get(key, key): entry for key, entry in earlier.items()}
    withheld = {item.entry.text for item in study.items if item.record.get("withheld")}
    gone = {key: entry for key, entry in earlier.items() if key not in study.by_id and entry.text not in withheld}
    # The ledger still knows an entry that a merge removed since the last audit, but the snapshot does not.
    fresh = [
        item for item in study.items if item.id not in known or (item.entry.file in changed and item.id not in earlier)
    ]
    _inherit(study, [item for item in fresh if item.id not in known], gone)
    for item in fresh:
        if not item.beside and (merge_id := _removed_by(item, study.ledger.merges)):
            item.record["returned"] = merge_id
    note_losses(study, gone, fresh, judge)


def track(study: Study, previous: Mapping[str, str], judge: "Judge | None") -> None:
    if study.host:
        follow_pins(study)
        _compare(study, study.host, previous, judge)
    # Text that a judge called sensitive must be withheld again, should it come back.
    kept = {key: one for key, one in study.ledger.entries.items() if study.store.problems or one.get("withheld")}
    study.ledger.entries = {**kept, **{item.id: item.record for item in study.items}}
