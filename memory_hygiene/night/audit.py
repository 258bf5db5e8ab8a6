"""The audit: read, flag, report, and snapshot. It writes nothing inside a store."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from memory_hygiene.analysis.cost import price
from memory_hygiene.analysis.parallel import each
from memory_hygiene.analysis.result import Audit, JudgeUse, StoreAudit
from memory_hygiene.errors import HygieneError, UnreadableError
from memory_hygiene.model import Store
from memory_hygiene.night import news
from memory_hygiene.night.keeping import save_night
from memory_hygiene.place import Place, Run, find_places, place_at
from memory_hygiene.rules import run_rules

_SMALLEST_SHARE = 25  # stores that are worth a process of their own
_VERSIONS_WARNING = "A deleted secret lives on in the memory's old versions until you redact them."


def _name_writers(audit: StoreAudit) -> None:
    from memory_hygiene.stores.anthropic import writers

    names = writers(audit.study.store, sorted({finding.file for finding in audit.unsafe})) if audit.unsafe else {}
    for position, finding in enumerate(audit.findings):
        if finding.severity != "note":
            words = [finding.message, f"Written by {names[finding.file]}." if finding.file in names else ""]
            words.append(_VERSIONS_WARNING if finding.group == "sensitive" and finding.file[0] == "/" else "")
            audit.findings[position] = replace(finding, message=" ".join(filter(None, words)))


def examine(place: Place, store: Store, strict: bool = False) -> StoreAudit:
    """Audit one store in memory."""
    study = place.study(store, place.ledger(), judged=True)
    absent = study.host and not store.problems and all(document.raw is None for document in store.documents)
    if absent and place.named and study.ledger.last_audit is None:
        raise UnreadableError(f"found no memory file in {place.path}", "Check the path.")
    findings = run_rules(study)
    if strict:
        findings = [replace(one, severity="warning") if one.severity == "note" else one for one in findings]
    audit = StoreAudit(study, findings, price(study, findings, place.run.tokenizer), list(store.problems))
    if judge := place.judge:
        unjudged = sum(item.verdict is None and not item.sighting.get("withheld") for item in study.items)
        if unjudged:
            audit.problems.append(
                f"{unjudged} of {len(study.items)} entries of {store.path} went unjudged: {judge.failure}"
            )
        audit.judged = not unjudged
        study.ledger.judged = {
            key: value
            for key, value in study.ledger.judged.items()
            if key in judge.used_keys or audit.problems or not key.startswith("verdict:")
        }
    if store.host == "anthropic":
        _name_writers(audit)
    news.mark_new(audit)
    news.note_fill(study)
    return audit


def _with_stores(place: Place) -> Iterator[tuple[Place, Store | None]]:
    """A remote name may stand for many stores, which are read at once. A local one is read under its lock."""
    if place.host:
        yield place, None
        return
    from memory_hygiene.stores.anthropic import load_stores

    for store in load_stores(place.path, place.run.progress):
        yield place_at(place.run, store.path), store


def _audit_place(result: Audit, place: Place, store: Store | None, save: bool, new_only: bool, strict: bool) -> None:
    with ExitStack() as held:
        try:
            if save:
                held.enter_context(place.folder.lock(place.settings.lock_timeout))
        except HygieneError as error:
            result.failures.append(f"the audit of {place.path} was not saved: {error}")
            save = False
        audit = examine(place, store or place.load(), strict)
        result.stores.append(audit)
        if place.judge and result.judge:
            result.judge.calls += place.judge.usage.calls
            result.judge.input_tokens += place.judge.usage.input_tokens
            result.judge.output_tokens += place.judge.usage.output_tokens
        if new_only:
            news.gather_news(audit)
        if save:
            save_night(place, replace(result, stores=[audit], failures=[]))


def _audit_named(blank: Audit, named: Place, save: bool, new_only: bool, strict: bool) -> Audit:
    """What one name on the command line adds to the result."""
    part = replace(blank, stores=[], failures=[])
    stores: list[tuple[Place, Store | None]] = []
    try:
        stores += _with_stores(named)
    except HygieneError as error:
        part.failures.append(str(error))
    for place, store in stores:
        try:
            _audit_place(part, place, store, save, new_only, strict)
        except HygieneError as error:
            part.failures.append(str(error))
        except OSError as error:
            part.failures.append(
                f"cannot read {error.filename or place.path}: {error.strerror}. Check its permissions."
            )
    return part


def audit_stores(
    run: Run, paths: Sequence[str], save: bool = True, new_only: bool = False, strict: bool = False
) -> Audit:
    """One store that fails does not stop the others: it is named in the result."""
    places, failures = find_places(run, paths)
    blank = Audit(run.today, run.tokenizer.name, run.tokenizer.exact, judge=JudgeUse(run.judge) if run.judge else None)
    result = replace(blank, stores=[], failures=failures)
    work = partial(_audit_named, blank, save=save, new_only=new_only, strict=strict)
    only_reads = not save and not run.judge and all(place.host for place in places)
    for done, part in enumerate(each(work, places, _SMALLEST_SHARE) if only_reads else map(work, places), 1):
        run.progress(f"Audited {done:,} of {len(places):,} stores")
        result.stores += part.stores
        result.failures += part.failures
    return result
