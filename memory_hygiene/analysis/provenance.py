"""Follows entries from one snapshot to the next: which are reworded, which came back, and what was lost."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from memory_hygiene.analysis.compare import passages_around
from memory_hygiene.analysis.gate import WITHHELD, entry_ids
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Document, Entry
from memory_hygiene.state.ledger import Loss
from memory_hygiene.stores.base import EditableHost
from memory_hygiene.text import poison
from memory_hygiene.text.overlap import Text, closest, find_covered, missing, says
from memory_hygiene.text.reading import read
from memory_hygiene.text.spans import touches

LOSS_DAYS = 30
# Rewordings are matched pair by pair, so a store that was replaced wholesale is not searched for them.
_MAX_PAIRS = 20_000


def snapshot_entries(host: EditableHost, files: Mapping[str, str], names: Iterable[str]) -> dict[str, Entry]:
    """The entries of a masked snapshot, by id."""
    blanks = (Document(name, None, None, "", (), 0) for name in names)
    entries = [entry for blank in blanks for entry in host.parse(blank, files[blank.name].encode()).entries]
    return dict(zip(entry_ids((entry, entry.text) for entry in entries), entries, strict=True))


def _inherit(study: Study, fresh: list[Item], gone: dict[str, Entry]) -> None:
    ids = [entry_id for entry_id in gone if entry_id in study.ledger.entries]
    for item in fresh if len(fresh) * len(ids) <= _MAX_PAIRS else ():
        if twin := closest(item.text, [gone[entry_id].text for entry_id in ids]):
            earlier_id = ids.pop(twin[0])
            earlier = study.ledger.entries[earlier_id]
            item.sighting["first_seen"] = earlier["first_seen"]
            item.sighting["changed"] = study.today.isoformat()
            item.sighting["origin"] = earlier.get("origin", earlier_id)


def _note_returns(study: Study, fresh: list[Item]) -> None:
    merges = [merge for merge in reversed(study.ledger.merges) if merge["state"] == "done" and merge["removed"]]
    ours = {entry_id for merge in study.ledger.merges for entry_id in merge["produced"]}
    for item in fresh if merges else ():
        back = (merge["id"] for merge in merges if any(says(item.text, clause) for clause in merge["removed"]))
        if item.id not in ours and (merge_id := next(back, None)):
            item.sighting["returned"] = merge_id


def _worth_keeping(study: Study, entry: Entry) -> list[str]:
    reading = read(entry.text, study.today, entry.headings, code=entry.kind == "code")
    junk = [cut.span for cut in reading.cuts if cut.category != "stamp"]
    junk += [threat.span for threat in poison.scan(entry.text) if threat.severity != "note"]
    clauses = [clause.text for clause in reading.clauses if clause.lasting and not touches(clause.span, junk)]
    # Taking a secret out of memory is what the audit asks for.
    return [clause for clause in clauses if "[SECRET-" not in clause and clause != WITHHELD]


def _unsaid(study: Study, clauses: list[str]) -> set[str]:
    """Those clauses that are neither in memory, however worded, nor moved to somewhere near it."""
    clauses = [clauses[index] for index in missing(clauses, [item.text for item in study.items])] if clauses else []
    if not clauses:
        return set()
    # The fact store mirrors every add and forgets nothing, so a copy there is no move.
    passages = [passage.text for passage, _ in passages_around(study) if passage.kind != "fact-store"]
    covers = find_covered([Text(clause, ((0, len(clause)),)) for clause in clauses], passages)
    return set(clauses) - {clauses[cover.text] for cover in covers if cover.sure}


def _note_losses(study: Study, gone: dict[str, Entry]) -> None:
    """A loss stays on record until the text is back, a merge has shown it, or it is a month old."""
    asked = {
        entry_id
        for merge in study.ledger.merges
        if merge["state"] == "waiting"
        for decision in merge["decisions"]
        for entry_id in decision["ids"]
    }
    oldest = (study.today - timedelta(LOSS_DAYS)).isoformat()
    losses = [loss for loss in study.ledger.losses if loss["day"] > oldest and loss["id"] not in gone]
    losses += [
        Loss(id=entry_id, file=entry.file, day=study.today.isoformat(), clauses=_worth_keeping(study, entry))
        for entry_id, entry in gone.items()
        if entry_id not in asked and not entry.pinned
    ]
    unsaid = _unsaid(study, [clause for loss in losses for clause in loss["clauses"]])
    for loss in losses:
        loss["clauses"] = [clause for clause in loss["clauses"] if clause in unsaid]
    emptied = study.emptied_files()
    study.ledger.losses = [loss for loss in losses if loss["clauses"] or loss["file"] in emptied]


def track(study: Study, previous: Mapping[str, str]) -> None:
    if study.host:
        fresh = [item for item in study.items if item.id not in study.ledger.entries]
        # What could not be read today has not vanished.
        whole = {document.name for document in study.store.documents if not document.damage}
        absent = set() if study.store.problems else set(previous) - {doc.name for doc in study.store.documents}
        changed = [name for name in previous if name in whole | absent and previous[name] != study.snapshot.get(name)]
        earlier = snapshot_entries(study.host, previous, changed)
        withheld = [item.entry.text for item in study.items if item.sighting.get("withheld")]
        gone = {key: entry for key, entry in earlier.items() if key not in study.by_id and entry.text not in withheld}
        _inherit(study, fresh, gone)
        _note_returns(study, fresh)
        _note_losses(study, gone)
    unread = study.ledger.entries if study.store.problems else {}
    study.ledger.entries = {**unread, **{item.id: item.sighting for item in study.items}}
