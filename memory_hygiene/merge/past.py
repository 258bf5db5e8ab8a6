"""Searches the history for entries: where a text went, and when."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory_hygiene.analysis.provenance import live_entries
from memory_hygiene.analysis.remasking import remasked, snapshot_entries, unchanged_files
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.model import Entry
from memory_hygiene.state.history import Commit
from memory_hygiene.text.inert import one_line


@dataclass(frozen=True, slots=True)
class Departure:
    """An entry that memory once held, masked."""

    id: str
    entry: Entry
    commit: Commit | None  # the first without it; None if it left after the last snapshot
    file_text: str  # of its file, in the last snapshot with it
    beside: frozenset[str]  # the ids of the entries that stood there with it


def departures(context: StoreContext, study: Study) -> Iterator[Departure]:
    """Each entry that is no longer in memory, the most recent to leave first."""
    seen, later = set(study.by_id), None
    live = live_entries(study)
    parsed: set[tuple[str, str]] = set()
    for commit, files in context.history.timeline():
        names = [name for name, text in files.items() if (name, text) not in parsed]
        parsed.update(files.items())
        entries = snapshot_entries(context.editable, study.store, files, names)
        beside = frozenset(entries)
        if later is None or later.kind in ("night", "before"):  # what a merge changed has really changed
            unseen = {key: one for key, one in entries.items() if key in live or key not in seen}
            seen.update(remasked(unseen, live, unchanged_files(study.store, study.ledger, str(commit.when.date()))))
        for entry_id, entry in entries.items():
            if entry_id not in seen:
                seen.add(entry_id)
                yield Departure(entry_id, entry, later, files[entry.file], beside)
        later = commit


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


def contains(text: str, wanted: str) -> bool:
    return _fold(wanted) in _fold(text)


def _how(study: Study, departure: Departure) -> str:
    commit = departure.commit
    if commit is None:
        return "since the last audit, outside a merge"
    if not commit.merge or commit.kind == "before":
        return f"by {commit.when:%Y-%m-%d}, outside a merge"
    merge = study.ledger.merge(commit.merge)
    decision = next((one for one in (merge["decisions"] if merge else ()) if departure.id in one["ids"]), None)
    what = f": {decision['action']} to {', '.join(decision['destinations']) or 'the history alone'}" if decision else ""
    return f"on {commit.when:%Y-%m-%d}, in {commit.kind} {commit.merge}{what}"


def find(context: StoreContext, wanted: str) -> list[str]:
    """Lines for the user; none if the text is nowhere."""
    study = context.study(context.load(), context.ledger())
    lines = [f"Now in {item.label}: {one_line(item.text, 300)}" for item in study.items if contains(item.text, wanted)]
    around = [(f"the skill {skill.name}", skill.body) for skill in study.surroundings.skills or ()]
    around += [(passage.name, passage.text) for passage in study.surroundings.passages]
    lines += [
        f"Now in {one_line(name)}"
        for name, text in around
        if contains(text, wanted) and contains(study.masker(text).text, wanted)
    ]
    for departure in departures(context, study):
        if contains(text := study.masker(departure.entry.text).text, wanted):
            lines += [
                f"Left {one_line(departure.entry.file)} {one_line(_how(study, departure))}",
                f"  {one_line(text, 600)}",
                f"  To bring it back: {study.restore_command([departure.id])}",
            ]
    return lines
