"""Whether the last merge held, and how each store stands."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.result import StoreAudit
from memory_hygiene.analysis.trend import trend_of
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Ref
from memory_hygiene.night.audit import examine
from memory_hygiene.report.words import counted, short_path
from memory_hygiene.state.ledger import Decision, Merge

SETTLING = timedelta(hours=36)


@dataclass(frozen=True, slots=True)
class Verification:
    failed: bool
    lines: tuple[str, ...]


def _stems_from(item: Item, decision: Decision) -> bool:
    return item.text in (decision["after"] or "") or not {item.id, item.record.get("origin")}.isdisjoint(
        decision["ids"]
    )


def _relapses(audit: StoreAudit, merge: Merge) -> list[str]:
    study = audit.study
    acted = [decision for decision in merge["decisions"] if decision["action"] != "KEEP"]
    reasons = []
    for finding in audit.findings:
        if finding.rule == "over-ceiling":
            reasons.append(f"{finding.file} is {finding.message}")
        elif finding.entry and finding.severity != "note":
            item = study.by_ref[Ref(finding.file, finding.entry)]
            back = finding.rule == "returned" and item.record.get("returned") == merge["id"]
            if back or any(finding.rule in one["rules"] and _stems_from(item, one) for one in acted):
                reasons.append(f"{item.label} is flagged again: {finding.rule}.")
    return reasons


def verify(context: StoreContext) -> Verification:
    ledger, now = context.ledger(), context.run.now
    if interrupted := context.journal.interrupted():
        return Verification(
            True, (f"Merge {interrupted.id} did not end.", f"Run: memory-hygiene recover {context.arguments}")
        )
    merge = ledger.last_merge()
    if not merge:
        return Verification(False, ("There has been no merge to verify.",))
    due = datetime.fromisoformat(merge["at"]) + SETTLING
    lines = [f"Merge {merge['id']}: too early to tell. It takes an audit after {due:%Y-%m-%d %H:%M} UTC."]
    unmade = ["No audit has seen the agent make its edits."] * (merge["state"] == "waiting")
    early = Verification(False, (*lines, *unmade))
    if now < due:
        return early
    audited = datetime.fromisoformat(ledger.last_audit) if ledger.last_audit else None
    audit = examine(context, context.load())
    if audit.problems:
        raise UnreadableError(f"merge {merge['id']} cannot be verified: {audit.problems[0]}")
    reasons = [*_relapses(audit, merge), *unmade]
    stopped = []
    if not audited or now - audited > SETTLING:
        stopped.append(
            "No audit in the last 36 hours: the nightly job is not running (`memory-hygiene schedule show`)."
        )
    if reasons:
        return Verification(True, (f"Merge {merge['id']} did not hold.", *reasons, *stopped))
    if stopped:
        return Verification(True, (f"Merge {merge['id']} is not confirmed.", *stopped))
    held = f"Merge {merge['id']} held: every file is under its ceiling, and none of its flags is back."
    return early if audited and audited < due else Verification(False, (held,))


def status_line(context: StoreContext) -> str:
    audit = examine(context, context.load())
    study, ledger = audit.study, audit.study.ledger
    parts = [
        f"{document.name} {document.size * 100 // document.limit}% {trend_of(study, document) or ''}".rstrip()
        for document in study.store.documents
        if document.limit and document.raw is not None
    ] or [counted(len(study.items), "entry", "entries")]
    errors = sum(finding.severity == "error" for finding in audit.findings)
    found = sum(finding.severity != "note" for finding in audit.findings)
    parts.append(f"{found:,} open" + f" ({counted(errors, 'error')})" * bool(errors))
    late = ledger.last_audit and context.run.now - datetime.fromisoformat(ledger.last_audit) > SETTLING
    parts.append(
        f"last audit {ledger.last_audit[:10]}{' (overdue)' * bool(late)}" if ledger.last_audit else "never audited"
    )
    parts += ["incomplete"] * bool(audit.problems)
    return f"{short_path(context.path)}: {' | '.join(parts)}"
