"""What a night leaves behind: the dated report, the cache, the ledger and the snapshot."""

import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from memory_hygiene.analysis.parsed import remember_entries
from memory_hygiene.analysis.result import Audit
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import HygieneError
from memory_hygiene.report import markdown
from memory_hygiene.report.decisions import merge_message
from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.ledger import changed_ids

_HEADING = b"# Memory audit"


def _report_path(context: StoreContext) -> Path:
    name = f"{context.run.today}.md"
    if not context.settings.report_dir:
        return context.folder.reports / name
    folder = Path(context.settings.report_dir).expanduser().absolute()
    # The first store to use a folder gets the plain name; others that share it get one of their own.
    with suppress(OSError):
        others = sorted(folder.glob("????-??-??.md"))
        if others and markdown.store_line(context.path).encode() not in others[-1].read_bytes()[:8192]:
            return folder / context.folder.path.name / name
    return folder / name


def reports_in(folder: Path) -> list[Path]:
    """Only our own: the folder may be one that the owner keeps other dated notes in."""
    found = []
    for path in sorted(folder.glob("????-??-??.md")):
        with suppress(OSError), path.open("rb") as file:
            if re.fullmatch(r"[\d-]+", path.stem) and file.read(len(_HEADING)) == _HEADING:
                found.append(path)
    return found


def report_folders(context: StoreContext) -> list[Path]:
    return list(dict.fromkeys([context.folder.reports, _report_path(context).parent]))


def _prune(context: StoreContext, folder: Path) -> None:
    oldest = context.run.today - timedelta(min(context.settings.keep_reports_days, 36500))
    if min((path.stem for path in folder.glob("????-??-??.md")), default="9") < oldest.isoformat():
        for path in reports_in(folder):
            if path.stem < oldest.isoformat():
                with suppress(OSError):
                    path.unlink()
    try:
        context.journal.prune(context.run.today - timedelta(min(context.settings.keep_journal_days, 36500)))
    except HygieneError as error:  # the audit is whole and saved by now
        context.run.tell(f"An old undo record could not be cleared away: {error}")


def close_waiting(context: StoreContext, study: Study) -> None:
    """A merge that was left to the agent is done once memory shows any of its edits."""
    live = study.by_id.keys()
    for merge in study.ledger.merges:
        if merge["state"] == "waiting" and (changed_ids(merge) - live or live & merge["produced"]):
            merge["state"] = "done"
            context.history.record(study.snapshot, merge_message(merge), context.run.now, "merge", merge["id"], True)


def save_snapshot(context: StoreContext, study: Study) -> None:
    """The ledger goes first: it holds the losses that the new snapshot would otherwise hide."""
    study.ledger.save(context.folder.ledger)
    if study.host and not study.interrupted:
        if any(merge["state"] == "waiting" for merge in study.ledger.merges):
            close_waiting(context, study)
            study.ledger.save(context.folder.ledger)
        # A file that could not be read keeps its last snapshot.
        files = {**context.history.latest(), **study.snapshot} if study.store.problems else study.snapshot
        if warning := context.history.record(files, f"Snapshot of {study.today}", context.run.now, "night"):
            context.run.tell(warning)


def save_night(context: StoreContext, audit: Audit) -> None:
    """`audit` holds this one store. The caller holds the state lock."""
    store = audit.stores[0]
    path = _report_path(context)
    if path.exists() and path not in reports_in(path.parent):
        path = path.parent / context.folder.path.name / path.name
    write_private(path, markdown.render_audit(audit).encode("utf-8", "replace"), durable=False)
    store.report = path
    store.study.ledger.last_audit = context.run.now.isoformat()
    context.save_cache(store.study.ledger)
    remember_entries(context.host, store.study.snapshot, context.memo)
    context.memo.save(context.folder.memo)
    save_snapshot(context, store.study)
    _prune(context, path.parent)
