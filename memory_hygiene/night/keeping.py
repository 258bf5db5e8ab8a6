"""What a night leaves behind: the dated report, the ledger and the snapshot."""

import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from memory_hygiene.analysis.result import Audit
from memory_hygiene.analysis.study import Study
from memory_hygiene.errors import HygieneError
from memory_hygiene.night.reuse import report_text
from memory_hygiene.place import Place
from memory_hygiene.report import markdown
from memory_hygiene.report.decisions import merge_message
from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.ledger import changed_ids

_HEADING = b"# Memory audit"


def _report_path(place: Place) -> Path:
    name = f"{place.run.today}.md"
    if not place.settings.report_dir:
        return place.folder.reports / name
    folder = Path(place.settings.report_dir).expanduser().absolute()
    # The first store to use a folder gets the plain name; others that share it get one of their own.
    with suppress(OSError):
        others = sorted(folder.glob("????-??-??.md"))
        if others and markdown.store_line(place.path).encode() not in others[-1].read_bytes()[:8192]:
            return folder / place.folder.path.name / name
    return folder / name


def reports_in(folder: Path) -> list[Path]:
    """Only our own: the folder may be one that the owner keeps other dated notes in."""
    found = []
    for path in sorted(folder.glob("????-??-??.md")):
        with suppress(OSError), path.open("rb") as file:
            if re.fullmatch(r"[\d-]+", path.stem) and file.read(len(_HEADING)) == _HEADING:
                found.append(path)
    return found


def report_folders(place: Place) -> list[Path]:
    return list(dict.fromkeys([place.folder.reports, _report_path(place).parent]))


def _prune(place: Place, folder: Path) -> None:
    oldest = place.run.today - timedelta(min(place.settings.keep_reports_days, 36500))
    if min((path.stem for path in folder.glob("????-??-??.md")), default="9") < oldest.isoformat():
        for path in reports_in(folder):
            if path.stem < oldest.isoformat():
                with suppress(OSError):
                    path.unlink()
    try:
        place.journal.prune(place.run.today - timedelta(min(place.settings.keep_journal_days, 36500)))
    except HygieneError as error:  # the audit is whole and saved by now
        place.run.tell(f"An old undo record could not be cleared away: {error}")


def close_waiting(place: Place, study: Study) -> None:
    """A merge that was left to the agent is done once memory shows any of its edits."""
    live = study.by_id.keys()
    for merge in study.ledger.merges:
        if merge["state"] == "waiting" and (changed_ids(merge) - live or live & merge["produced"]):
            merge["state"] = "done"
            place.history.record(study.snapshot, merge_message(merge), place.run.now, "merge", merge["id"], True)


def save_snapshot(place: Place, study: Study) -> None:
    """The ledger goes first: it holds the losses that the new snapshot would otherwise hide."""
    study.ledger.save(place.folder.ledger)
    if study.host and not study.interrupted:
        if any(merge["state"] == "waiting" for merge in study.ledger.merges):
            close_waiting(place, study)
            study.ledger.save(place.folder.ledger)
        # A file that could not be read keeps its last snapshot.
        files = {**place.history.latest(), **study.snapshot} if study.store.problems else study.snapshot
        if warning := place.history.record(files, f"Snapshot of {study.today}", place.run.now, "night"):
            place.run.tell(warning)


def save_night(place: Place, audit: Audit) -> None:
    """`audit` holds this one store. The caller holds the state lock."""
    store = audit.stores[0]
    path = _report_path(place)
    if path.exists() and path not in reports_in(path.parent):
        path = path.parent / place.folder.path.name / path.name
    write_private(path, report_text(audit, path.parent).encode("utf-8", "replace"), durable=False)
    store.report = path
    store.study.ledger.last_audit = place.run.now.isoformat()
    save_snapshot(place, store.study)
    _prune(place, path.parent)
