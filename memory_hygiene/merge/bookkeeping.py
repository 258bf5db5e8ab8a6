"""Writes a batch through the journal, and then the ledger and the history. After a crash, `recover` resumes here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Literal, cast

from memory_hygiene.analysis.build import read_store
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import HygieneError, RefusedError
from memory_hygiene.merge.edits.layout import store_with
from memory_hygiene.model import Store
from memory_hygiene.night.news import note_size
from memory_hygiene.report.decisions import merge_message
from memory_hygiene.state.journal import Change, Record, UnfinishedError
from memory_hygiene.state.ledger import Answers, JournalMeta, Ledger, Merge, PinChanges


def new_merge(context: StoreContext, ledger: Ledger, kind: Literal["merge", "undo", "restore"]) -> Merge:
    number = 1 + sum(merge["id"].startswith(str(context.run.today)) for merge in ledger.merges)
    while ledger.merge(merge_id := f"{context.run.today}-{number}") or context.journal.get(merge_id):
        number += 1
    at = context.run.now.isoformat()
    return Merge(id=merge_id, at=at, kind=kind, state="done", plan="", decisions=[], removed=[], produced=[])


def outcome_of(context: StoreContext, study: Study, changes: Sequence[Change]) -> Study:
    """The store as these changes would leave it."""
    contents = {change.path: change.after for change in changes if change.memory}
    store = store_with(context.editable, study.store, contents)
    # A secret that leaves for .env is still one wherever else it stands.
    known = [secret.value for item in study.items for secret in item.masked.secrets if secret.spreads]
    return read_store(context.editable, store, context.settings, study.today, study.ledger, study.memo, known=known)


def meta_of(record: Record) -> JournalMeta:
    return cast(JournalMeta, record.meta)


def _text(raw: bytes | None) -> str | None:
    return None if raw is None else raw.decode()


def write(
    context: StoreContext,
    before: Study,
    after: Study,
    merge: Merge,
    changes: Sequence[Change],
    answers: Answers,
    left_to_agent: Sequence[Change] = (),
) -> None:
    """Change the files. The caller holds both locks, and calls `finish` once it has let go of the host's."""
    merge["produced"] = [item.id for item in after.items if item.id not in before.by_id]
    changed = {*merge["produced"], *(entry_id for decision in merge["decisions"] for entry_id in decision["ids"])}
    produced = {entry_id: after.by_id[entry_id].record for entry_id in merge["produced"]}
    meta = JournalMeta(
        merge=merge,
        before=before.snapshot_against(after),
        after=after.snapshot_against(before),
        sightings=produced | answers["sightings"],
        kept_files=answers.get("kept_files", []),
        seen_losses=answers.get("seen_losses", []),
        pins=answers.get("pins", PinChanges(ended=[], begun=[])),
        former={item.id: item.record for item in before.items if item.id in changed},
        sizes={one.name: (one.size, one.limit) for one in after.store.documents if one.limit},
        left_to_agent=[(str(one.path), _text(one.before), _text(one.after)) for one in left_to_agent],
        undoes=merge["plan"] if merge["kind"] == "undo" else "",
    )
    try:
        before.ledger.save(context.folder.ledger)  # with the losses that the "before" snapshot would hide
    except HygieneError as error:
        raise RefusedError(error.cause, error.remedy) from None
    context.journal.commit(merge["id"], changes, str(context.run.today), meta)


def remember(ledger: Ledger, answers: Answers) -> None:
    ledger.entries.update(answers["sightings"])
    ledger.kept_files = sorted({*ledger.kept_files, *answers.get("kept_files", ())})
    ledger.losses = [loss for loss in ledger.losses if loss["id"] not in answers.get("seen_losses", ())]
    if pins := answers.get("pins"):
        replaced = {pin["id"] for pin in (*pins["ended"], *pins["begun"])}
        ledger.pins = [*(pin for pin in ledger.pins if pin["id"] not in replaced), *pins["begun"]]
    ledger.review.pop("answers", None)


def _update(ledger: Ledger, meta: JournalMeta) -> None:
    merge = meta["merge"]
    ledger.add_merge(merge)
    remember(ledger, meta)
    if undone := ledger.merge(meta.get("undoes", "")):
        undone["state"] = "undone"
    for name, (size, limit) in meta["sizes"].items() if merge["state"] == "done" else ():
        note_size(ledger, name, merge["at"][:10], size, limit)


def finish(context: StoreContext) -> None:
    """Do the bookkeeping of the open record, and close it. Doing it twice does no harm."""
    record = context.journal.interrupted()
    if not record:
        return
    meta = meta_of(record)
    merge = meta["merge"]
    when, history = datetime.fromisoformat(merge["at"]), context.history
    try:
        history.enqueue(meta["before"], f"Before {merge['kind']} {record.id}", when, "before", record.id, True)
        if merge["state"] == "done":
            history.enqueue(meta["after"], merge_message(merge), when, merge["kind"], record.id, True)
        ledger = context.ledger()
        _update(ledger, meta)
        ledger.save(context.folder.ledger)
    except HygieneError as error:
        raise UnfinishedError(error) from None
    context.journal.close(record.id)
    if warning := history.flush():
        context.run.tell(warning)


def _identity(context: StoreContext) -> Store:
    """Enough of a store to lock it, though its files may be half changed."""
    return Store(context.path, context.editable.name, None, ())


@contextmanager
def host_lock(context: StoreContext) -> Iterator[None]:
    with context.editable.lock(_identity(context), context.settings.lock_timeout):
        yield


def recover(context: StoreContext) -> str | None:
    """Finish or roll back an interrupted merge, and say which. The caller holds the state lock."""
    if not context.journal.interrupted():
        # A kill before the record was complete may have left its draft, and one after its end a queued commit.
        context.journal.recover()
        context.history.flush()
        return None
    with host_lock(context):
        recovery = context.journal.recover()
    if not recovery:
        return None
    finish(context)
    return f"The interrupted merge {recovery.record.id} was {'finished' if recovery.finished else 'rolled back'}."


@contextmanager
def changing(context: StoreContext) -> Iterator[None]:
    """Hold the state for a change, with any interrupted one settled first. The host's lock always comes second."""
    _identity(context)  # a store that can only be audited is refused before any state is made for it
    with context.folder.lock(context.settings.lock_timeout):
        if news := recover(context):
            context.run.tell(news)
        yield


def settle(context: StoreContext) -> None:
    """Recover before a question is asked, so that no lock is held while it waits."""
    if context.journal.interrupted():
        with changing(context):
            pass
