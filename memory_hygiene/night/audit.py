"""The audit: read, flag, report, and snapshot. It writes nothing inside a store."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from memory_hygiene.analysis.cost import price
from memory_hygiene.analysis.parallel import each
from memory_hygiene.analysis.result import Audit, JudgeUse, StoreAudit
from memory_hygiene.context import Run, StoreContext, context_at, find_contexts
from memory_hygiene.errors import HygieneError, UnreadableError
from memory_hygiene.model import Store
from memory_hygiene.night import news
from memory_hygiene.night.company import add_comparison, compare_stores
from memory_hygiene.night.keeping import save_night
from memory_hygiene.rules import run_rules
from memory_hygiene.stores.base import RemoteHost

_SMALLEST_SHARE = 25  # stores that are worth a process of their own


def examine(context: StoreContext, store: Store, strict: bool = False, judged: bool = True) -> StoreAudit:
    """Audit one store in memory."""
    study = context.study(store, context.ledger(), judged)
    absent = study.host and not store.problems and all(document.raw is None for document in store.documents)
    if absent and context.named and study.ledger.last_audit is None:
        raise UnreadableError(f"found no memory file in {context.path}", "Check the path.")
    problems = [*store.problems, *filter(None, [compare_stores(context)])]
    add_comparison(context, study)
    findings = run_rules(study)
    if strict:
        findings = [replace(one, severity="warning") if one.severity == "note" else one for one in findings]
    cost = price(study, findings, context.run.tokenizer, context.cache)
    audit = StoreAudit(study, context.host.annotate(store, findings), cost, problems, context.host.remote)
    if judged and (judge := context.judge):
        unjudged = sum(item.verdict is None and not item.record.get("withheld") for item in study.items)
        if unjudged:
            audit.problems.append(
                f"{unjudged} of {len(study.items)} entries of {store.path} went unjudged: {judge.failure}"
            )
        audit.judged = not unjudged
        if not audit.problems:
            judge.forget_unused("verdict")
    news.mark_new(audit)
    news.note_fill(study)
    return audit


def _with_stores(context: StoreContext) -> Iterator[tuple[StoreContext, Store | None]]:
    """A remote name may stand for many stores, which are read at once. A local one is read under its lock."""
    if isinstance(context.host, RemoteHost):
        for store in context.host.fetch(context.path, context.run.progress):
            yield context_at(context.run, store.path), store
    else:
        yield context, None


def _audit_store(
    result: Audit, context: StoreContext, store: Store | None, save: bool, new_only: bool, strict: bool
) -> None:
    with ExitStack() as held:
        try:
            if save:
                held.enter_context(context.folder.lock(context.settings.lock_timeout))
        except HygieneError as error:
            result.failures.append(f"the audit of {context.path} was not saved: {error}")
            save = False
        audit = examine(context, store or context.load(), strict)
        result.stores.append(audit)
        if context.judge and result.judge:
            result.judge.calls += context.judge.usage.calls
            result.judge.input_tokens += context.judge.usage.input_tokens
            result.judge.output_tokens += context.judge.usage.output_tokens
        if new_only:
            news.gather_news(audit)
        if save:
            save_night(context, replace(result, stores=[audit], failures=[]))


def _audit_named(blank: Audit, named: StoreContext, save: bool, new_only: bool, strict: bool) -> Audit:
    """What one name on the command line adds to the result."""
    part = replace(blank, stores=[], failures=[])
    stores: list[tuple[StoreContext, Store | None]] = []
    try:
        stores += _with_stores(named)
    except HygieneError as error:
        part.failures.append(str(error))
    for context, store in stores:
        try:
            _audit_store(part, context, store, save, new_only, strict)
        except HygieneError as error:
            part.failures.append(str(error))
        except OSError as error:
            part.failures.append(
                f"cannot read {error.filename or context.path}: {error.strerror}. Check its permissions."
            )
    return part


def audit_stores(
    run: Run, paths: Sequence[str], save: bool = True, new_only: bool = False, strict: bool = False
) -> Audit:
    """One store that fails does not stop the others: it is named in the result."""
    contexts, failures = find_contexts(run, paths)
    blank = Audit(run.today, run.tokenizer.name, run.tokenizer.exact, judge=JudgeUse(run.judge) if run.judge else None)
    result = replace(blank, stores=[], failures=failures)
    work = partial(_audit_named, blank, save=save, new_only=new_only, strict=strict)
    only_reads = not save and not run.judge and not any(context.host.remote for context in contexts)
    if only_reads and contexts:
        compare_stores(contexts[0])  # here, and not once in each process
    for done, part in enumerate(each(work, contexts, _SMALLEST_SHARE) if only_reads else map(work, contexts), 1):
        run.progress(f"Audited {done:,} of {len(contexts):,} stores")
        result.stores += part.stores
        result.failures += part.failures
    return result
