"""The entries that have left memory, as the history has them."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory_hygiene.analysis.provenance import live_entries
from memory_hygiene.analysis.remasking import remasked, snapshot_entries, unchanged_files
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.model import Entry
from memory_hygiene.state.history import Commit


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
