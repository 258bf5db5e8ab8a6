"""Builds a Study, one step after another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from memory_hygiene.analysis import compare, drift, provenance
from memory_hygiene.analysis.entries import Depth, Job, analyse
from memory_hygiene.analysis.gate import WITHHELD, Gap, entry_ids, masked_file, pass_gate
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.lessons import apply_lessons
from memory_hygiene.analysis.remasking import follow_masking
from memory_hygiene.analysis.study import Study
from memory_hygiene.config import Settings
from memory_hygiene.detect import poison
from memory_hygiene.detect.secrets.masking import Masked
from memory_hygiene.detect.stale import Reading
from memory_hygiene.model import Entry, Store
from memory_hygiene.state.ledger import EntryRecord, Ledger
from memory_hygiene.state.memo import Memo
from memory_hygiene.stores.base import EditableHost, Host
from memory_hygiene.text.pointer import is_pointer

if TYPE_CHECKING:
    from memory_hygiene.judge import Judge

_UNREAD = Reading()
_PROGRESS_STEP = 500


def silent(_: str) -> None:
    """Library callers get no chatter."""


def _withhold(item: Item) -> None:
    """What the rules found in it stands, with nothing left to point at."""
    secrets = tuple(replace(one, span=(0, 0)) for one in item.masked.secrets)
    item.masked, item.reading, item.may_edit_wording = Masked(WITHHELD, secrets), _UNREAD, False
    item.threats = tuple(poison.Threat(one.rule, one.severity, (0, 0), one.reason) for one in item.threats)
    item.routing = item.routing and (0, 0)


def _ask(judge: "Judge", items: list[Item]) -> None:
    asked = [item for item in items if not item.record.get("withheld")]
    for item, verdict in zip(asked, judge.verdicts([item.text for item in asked]), strict=True):
        item.verdict = verdict
        if verdict and verdict.label == "sensitive" and "judged-sensitive" not in item.record.get("kept", ()):
            item.record["withheld"] = True
        elif verdict and verdict.label == "malicious":
            item.record["malicious"] = verdict.reason
        elif verdict:
            item.record.pop("malicious", None)


def _snapshot(store: Store, items: list[Item], gaps: list[Gap]) -> dict[str, str]:
    entries: defaultdict[str, list[tuple[Entry, str]]] = defaultdict(list)
    for item in items:
        entries[item.entry.file].append((item.entry, item.text))
    return {
        document.name: masked_file(document, entries[document.name], (g for g in gaps if g.file == document.name))
        for document in store.documents
        if document.raw is not None
    }


def read_store(
    host: Host,
    store: Store,
    settings: Settings,
    today: date,
    ledger: Ledger,
    memo: Memo,
    judge: "Judge | None" = None,
    known: Iterable[str] = (),
    progress: Callable[[str], None] = silent,
    previous: Mapping[str, str] | None = None,
) -> Study:
    """Mask and read each entry by itself. A remote store is only scanned for poison and secrets."""
    gated = pass_gate(store, ledger.purged, memo, known)
    topics = {document.name for document in store.documents if document.role == "topic"}
    beside = {document.name for document in store.documents if document.role == "beside"}

    def depth(entry: Entry, text: str) -> Depth:
        if host.remote or entry.kept_by_host or is_pointer(text):
            return "unread"
        return "skimmed" if entry.file in topics else "read"

    items: list[Item] = []
    ids = list(entry_ids((entry, masked.text) for entry, masked in gated.entries))
    if previous is not None:
        follow_masking(ledger, host, store, dict(zip(ids, gated.entries, strict=True)), previous)
    jobs = [Job(entry, masked.text, depth(entry, masked.text)) for entry, masked in gated.entries]
    results = zip(gated.entries, jobs, ids, analyse(jobs, today, memo), strict=True)
    for number, ((entry, masked), job, entry_id, found) in enumerate(results, 1):
        if number % _PROGRESS_STEP == 0:
            progress(f"Reading entry {number:,} of {len(gated.entries):,}")
        record = ledger.entries.get(entry_id) or EntryRecord(first_seen=today.isoformat())
        if "judged-sensitive" in record.get("kept", ()):
            record.pop("withheld", None)  # the owner has overruled the judge
        item = Item(entry, masked, entry_id, *found, record, job.depth == "read", beside=entry.file in beside)
        if item.beside and not entry.loaded and entry.kind == "code":
            # A note that quotes a prompt or a page is everyday, so there it takes a sure sign.
            item.threats = tuple(one for one in item.threats if one.severity == "error" or one.rule == "hidden-text")
        # Years of daily notes would swell the ledger, so of those only what is flagged becomes an item.
        if entry.loaded or not item.beside or masked.secrets or item.suspect:
            items.append(item)
    if judge:
        _ask(judge, items)
    for item in items:
        if item.record.get("withheld"):
            _withhold(item)
    apply_lessons(items, ledger.lessons)
    editable = host if isinstance(host, EditableHost) else None
    snapshot = _snapshot(store, items, gated.gaps) if editable else {}
    scanned = {name: snapshot.pop(name) for name in list(snapshot) if name in beside}
    return Study(store, editable, settings, today, ledger, items, gated.gaps, gated.masker, memo, snapshot, scanned)


def study_store(
    host: Host,
    store: Store,
    settings: Settings,
    today: date,
    ledger: Ledger,
    memo: Memo,
    previous: Mapping[str, str],
    judge: "Judge | None" = None,
    progress: Callable[[str], None] = silent,
) -> Study:
    """Also set the entries beside each other, their surroundings and the `previous` snapshot.

    The ledger is brought up to date in memory; saving it is the caller's choice.
    """
    study = read_store(host, store, settings, today, ledger, memo, judge, progress=progress, previous=previous)
    if study.host:
        around = study.host.surroundings(store, settings)
        # An agent names its jobs, and findings quote those names.
        named = (replace(p, name=study.masker(p.name).text) if p.kind == "cron" else p for p in around.passages)
        study.surroundings = replace(around, passages=tuple(named))
    provenance.track(study, previous, judge)
    if not host.remote:
        study.host_findings = list(host.findings(store))
        if len(study.items) >= _PROGRESS_STEP:
            progress(f"Comparing {len(study.items):,} entries")
        study.twins = [*compare.find_twins(study), *compare.find_reversals(study)]
    if study.host:
        study.covered = compare.find_copies(study)
        drift.note_references(study)
    return study
