"""Brings entries back from the history."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory_hygiene.analysis.study import Study
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.merge import bookkeeping
from memory_hygiene.merge.batch import check_ceilings, memory_changes
from memory_hygiene.merge.layout import lay_out
from memory_hygiene.merge.past import Departure, contains, departures
from memory_hygiene.model import Document, Edit
from memory_hygiene.place import Place
from memory_hygiene.state.ledger import Decision, Sighting
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.masking import has_placeholder

_SHORTEST_ID = 6


@dataclass(frozen=True, slots=True)
class Restored:
    before: Study
    after: Study
    agent_edits: str | None = None


def _wanted(place: Place, study: Study, ids: Sequence[str], text: str | None) -> list[Departure]:
    gone = list(departures(place, study))
    found = []
    for wanted in ids:
        if len(wanted) >= _SHORTEST_ID and (there := next((i for i in study.items if i.id.startswith(wanted)), None)):
            raise RefusedError(f"entry {wanted} is in memory already, as {there.label}")
        matches = [one for one in gone if len(wanted) >= _SHORTEST_ID and one.id.startswith(wanted)]
        if len(matches) != 1:
            raise UsageError(f"no one entry in the history has the id {one_line(wanted, 40)}", "`find TEXT` gives ids.")
        found += matches
    if text is not None:
        matches = [one for one in gone if contains(one.entry.text, text)]
        if len(matches) != 1:
            raise UsageError(f"{len(matches)} entries in the history hold that text", "`find TEXT` gives their ids.")
        found += matches
    return list({one.id: one for one in found}.values())


def _unmasked(place: Place, study: Study, departure: Departure) -> str:
    """The history has no secret, so an entry that held one comes from the journal."""
    text = departure.entry.text
    if not has_placeholder(text) and "[WITHHELD]" not in text and "[PURGED]" not in text:
        return text
    blank = Document(departure.entry.file, None, None, "", (), 0)
    for record in reversed(place.journal.records()):
        for change in record.changes:
            if change.memory and change.before and str(change.path).endswith(departure.entry.file):
                for entry in place.editable.parse(blank, change.before).entries:
                    if entry.text != text and study.masker(entry.text, entry.context).text == text:
                        return entry.text
    raise RefusedError("that entry held a secret, and no journal has its value", "Write the entry again by hand.")


def _is_cut_from(part: str, whole: str) -> bool:
    """Whether `part` has no word of its own, so that putting `whole` in its place loses nothing."""
    words = iter(re.findall(r"\w+", whole.casefold()))
    return all(word in words for word in re.findall(r"\w+", re.sub(r"\$MEMORY_\w+", "", part).casefold()))


def _edit(place: Place, study: Study, departure: Departure) -> Edit:
    """A trimmed entry is made whole where it stands. Any other comes back at the end of its file."""
    document = study.store.document(departure.entry.file)
    if document is None:
        raise RefusedError(f"{one_line(departure.entry.file)} is gone", "Undo that merge, or create the file first.")
    text = _unmasked(place, study, departure)
    for item in study.items:
        beside = item.entry.file == document.name and item.entry.headings == departure.entry.headings
        if beside and "origin" in item.sighting and _is_cut_from(item.text, departure.entry.text):
            return Edit(document.name, item.entry.number, text)
    return Edit(document.name, None, text)


def restore(place: Place, ids: Sequence[str], text: str | None, direct: bool, via_agent: bool) -> Restored:
    if not ids and text is None:
        raise UsageError("name the entry to bring back", "Give --id, from `find` or a `vanished` finding, or --text.")
    host = place.editable
    with bookkeeping.changing(place):
        study = place.study(place.load(), place.ledger())
        wanted = _wanted(place, study, ids, text)
        with bookkeeping.host_lock(place):
            study = place.study(place.load(), place.ledger())
            edits = [_edit(place, study, departure) for departure in wanted]
            if len({(edit.file, edit.entry) for edit in edits if edit.entry}) < sum(bool(e.entry) for e in edits):
                raise RefusedError("two of these are wordings of the same entry", "Bring back one of them.")
            documents = lay_out(host, study.store, edits)
            check_ceilings(study.store, documents, host, sight=False)
            changes = memory_changes(host, study.store, edits, documents)
            after = bookkeeping.outcome_of(place, study, changes)
            if via_agent:
                return Restored(study, after, bookkeeping.edits_for_agent(study, edits))
            remedy = "Use --via-agent to have the agent make the edit, or --direct to accept that."
            bookkeeping.guard_outside_write(place, direct, remedy)
            merge = bookkeeping.new_merge(place, study.ledger, "restore")
            merge["decisions"] = [
                Decision(
                    proposal=one.id, action="RESTORE", category="restore", file=one.entry.file, entry=None, ids=[],
                    rules=[], before="", after=one.entry.text, destinations=[],
                )
                for one in wanted
            ]  # fmt: skip
            seen = {
                one.id: Sighting(first_seen=str(study.today), reviewed=True) for one in wanted if one.id in after.by_id
            }
            bookkeeping.write(place, study, after, merge, changes, seen, seen_losses=[one.id for one in wanted])
        bookkeeping.finish(place)
    return Restored(study, after)
