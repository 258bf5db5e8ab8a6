"""Whether the last merge held, and how each store stands."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from memory_hygiene.analysis.result import StoreAudit
from memory_hygiene.model import Ref
from memory_hygiene.night.audit import examine
from memory_hygiene.place import Place
from memory_hygiene.state.ledger import Merge

SETTLING = timedelta(hours=36)
TREND_DAYS = 14


@dataclass(frozen=True, slots=True)
class Verdict:
    failed: bool
    lines: tuple[str, ...]


def _relapses(audit: StoreAudit, merge: Merge) -> list[str]:
    study = audit.study
    acted = [decision for decision in merge["decisions"] if decision["action"] != "KEEP"]
    rules = {rule for decision in acted for rule in decision["rules"]}
    entries = {*merge["produced"], *(entry_id for decision in acted for entry_id in decision["ids"])}
    reasons = []
    for finding in audit.findings:
        if finding.rule == "over-ceiling":
            reasons.append(f"{finding.file} is {finding.message}")
        elif finding.entry and finding.severity != "note":
            item = study.by_ref[Ref(finding.file, finding.entry)]
            ours = item.id in entries or item.sighting.get("origin") in entries
            if (ours and finding.rule in rules) or (finding.rule == "returned" and merge["id"] in finding.message):
                reasons.append(f"{item.label} is flagged again: {finding.rule}.")
    return reasons


def verify(place: Place) -> Verdict:
    ledger, now = place.ledger(), place.run.now
    merge = ledger.last_merge()
    if not merge:
        return Verdict(False, ("There has been no merge to verify.",))
    due = datetime.fromisoformat(merge["at"]) + SETTLING
    early = Verdict(
        False, (f"Merge {merge['id']}: too early to tell. It takes an audit after {due:%Y-%m-%d %H:%M} UTC.",)
    )
    if now < due:
        return early
    audited = datetime.fromisoformat(ledger.last_audit) if ledger.last_audit else None
    audit = examine(place, place.load())
    reasons = [*audit.problems, *_relapses(audit, merge)]
    if merge["state"] == "waiting":
        reasons.append("No audit has seen the agent make its edits.")
    stopped = []
    if not audited or now - audited > SETTLING:
        stopped.append("No audit in the last 36 hours: the nightly job is not running. See `memory-hygiene schedule`.")
    if reasons:
        return Verdict(True, (f"Merge {merge['id']} did not hold.", *reasons, *stopped))
    if stopped:
        return Verdict(True, (f"Merge {merge['id']} is not confirmed.", *stopped))
    held = f"Merge {merge['id']} held: every file is under its ceiling, and none of its flags is back."
    return early if audited and audited < due else Verdict(False, (held,))


def growth_per_day(sizes: dict[str, int], today: date, merged: str = "") -> float | None:
    """Over the last two weeks, but from the last merge on, whose drop says nothing of how fast the agent writes."""
    start = max((today - timedelta(TREND_DAYS)).isoformat(), merged[:10])
    days = [day for day in sizes if start <= day <= today.isoformat()]
    if len(days) < 2:
        return None
    return (sizes[days[-1]] - sizes[days[0]]) / (date.fromisoformat(days[-1]) - date.fromisoformat(days[0])).days


def status_line(place: Place) -> str:
    audit = examine(place, place.load())
    ledger = audit.study.ledger
    merge = ledger.last_merge()
    parts = []
    for document in audit.study.store.documents:
        if document.limit and document.raw is not None:
            rate = growth_per_day(ledger.sizes[document.name], place.run.today, merge["at"] if merge else "")
            part = f"{document.name} {document.size * 100 // document.limit}%"
            if rate is not None:
                part += f" {rate:+.0f}/day" if round(rate) else " steady"
            if rate and rate > 0 and document.size < document.limit:
                part += f", full in {-int((document.size - document.limit) // rate)} days"
            parts.append(part)
    parts.append(f"{sum(finding.severity != 'note' for finding in audit.findings)} open")
    late = ledger.last_audit and place.run.now - datetime.fromisoformat(ledger.last_audit) > SETTLING
    parts.append(
        f"last audit {ledger.last_audit[:10]}{' (overdue)' * bool(late)}" if ledger.last_audit else "never audited"
    )
    parts += ["incomplete"] * bool(audit.problems)
    return f"{place.path}: {' | '.join(parts)}"
