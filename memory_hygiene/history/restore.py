"""Brings entries back from the history."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memory_hygiene.analysis.remasking import as_it_was
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.history.reinstate import reinstated
from memory_hygiene.merge import bookkeeping, writer
from memory_hygiene.merge.departures import Departure, contains, departures
from memory_hygiene.merge.edits.batch import check_ceilings
from memory_hygiene.merge.mending import Mend, appending, as_sentences, heirs_of, is_masked, lost_clauses, mend_for
from memory_hygiene.merge.pinning import carried_pins
from memory_hygiene.model import Edit
from memory_hygiene.state.journal import Change
from memory_hygiene.state.ledger import Answers, Decision, EntryRecord
from memory_hygiene.text.inert import one_line

_SHORTEST_ID = 6


@dataclass(frozen=True, slots=True)
class Restored:
    before: Study
    after: Study
    agent_edits: str | None = None


def _wanted(context: StoreContext, study: Study, ids: Sequence[str], text: str | None) -> list[Departure]:
    gone = list(departures(context, study))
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
        if not matches and (there := next((item for item in study.items if contains(item.text, text)), None)):
            raise RefusedError(f"that text is in memory now, in {there.label}")
        if len(matches) != 1:
            raise UsageError(f"{len(matches)} entries in the history hold that text", "`find TEXT` gives their ids.")
        found += matches
    return list({one.id: one for one in found}.values())


def _unmasked(context: StoreContext, study: Study, departure: Departure) -> str:
    """The history has no secret, so an entry that held one comes from the journal."""
    text = departure.entry.text
    if not is_masked(text):
        return text
    for record in reversed(context.journal.records()):
        for change in record.changes:
            if change.memory and change.before and str(change.path).endswith(departure.entry.file):
                for entry in as_it_was(context.editable, study.store, departure.entry.file, change.before).entries:
                    if entry.text != text and study.masker(entry.text, entry.context).text == text:
                        return entry.text
    raise RefusedError("that entry held a secret, and no journal has its value", "Write the entry again by hand.")


def _sorted_out(
    context: StoreContext, study: Study, wanted: Sequence[Departure]
) -> tuple[dict[Departure, Mend], dict[Departure, str]]:
    """The mends to entries that are still there in part, and the text of each that comes back as one of its own."""
    mends: dict[Departure, Mend] = {}
    whole = {}
    alarmed = {loss["id"] for loss in study.ledger.losses} | {pin["id"] for pin in study.ledger.pins}
    for departure in wanted:
        text, lost = None, lost_clauses(study, departure)
        if departure.id in alarmed and is_masked(departure.entry.text):
            # The alarm is about the rule beside the secret. The secret itself is better left out.
            context.run.tell(f"Entry {departure.id} held a secret, which is not brought back.")
        else:
            text = _unmasked(context, study, departure)
        taken = [mend.heir for mend in mends.values()]
        if mend := mend_for(study, departure, text, [one for one in heirs_of(study, departure) if one not in taken]):
            mends[departure] = mend
        elif text or lost:
            whole[departure] = text or as_sentences(lost)
    if not mends and not whole:
        raise RefusedError("there is nothing to bring back but a secret", "Write the entry again by hand.")
    return mends, whole


def _edits(mend: Mend) -> list[Edit]:
    file = mend.heir.entry.file
    return [Edit(file, mend.heir.entry.number, mend.text), *[Edit(file, None, mend.rest)] * bool(mend.rest)]


def _record(
    context: StoreContext, study: Study, after: Study, wanted: Mapping[Departure, str], changes: list[Change]
) -> None:
    merge = bookkeeping.new_merge(context, study.ledger, "restore")
    merge["decisions"] = [
        Decision(
            proposal=one.id, action="RESTORE", category="restore", file=one.entry.file, entry=None, ids=[], rules=[],
            before="", after=study.masker(one.entry.text).text, destinations=[],
        )
        for one in wanted
    ]  # fmt: skip
    seen = {one.id: EntryRecord(first_seen=str(study.today), reviewed=True) for one in wanted if one.id in after.by_id}
    pins = carried_pins(study, after, {one.id: study.masker(text).text for one, text in wanted.items()})
    answers = Answers(sightings=seen, seen_losses=[one.id for one in wanted], pins=pins)
    bookkeeping.write(context, study, after, merge, changes, answers)


def restore(context: StoreContext, ids: Sequence[str], text: str | None, direct: bool, via_agent: bool) -> Restored:
    if not ids and text is None:
        raise UsageError("name the entry to bring back", "Give --id, from `find` or a `vanished` finding, or --text.")
    host = context.editable
    with bookkeeping.changing(context):
        study = context.study(context.load(), context.ledger())
        wanted = _wanted(context, study, ids, text)
        with bookkeeping.host_lock(context):
            study = context.study(context.load(), context.ledger())
            mends, whole = _sorted_out(context, study, wanted)
            edits = [edit for mend in mends.values() for edit in _edits(mend)]
            documents = reinstated(host, study.store, edits, whole)
            check_ceilings(study.store, documents, host, sight=False)
            live = {document.name: document.raw for document in study.store.documents}
            changes = [
                Change(one.path, live.get(one.name), one.raw, True, host.separator) for one in documents if one.path
            ]
            after = bookkeeping.outcome_of(context, study, changes)
            if writer.goes_to_agent(study, changes, direct, via_agent):
                edits += [appending(host, study.store, one.entry, text) for one, text in whole.items()]
                return Restored(study, after, writer.for_agent(study, changes, host.agent_edits(study.store, edits)))
            _record(context, study, after, {one: mend.text for one, mend in mends.items()} | whole, changes)
        bookkeeping.finish(context)
    return Restored(study, after)
