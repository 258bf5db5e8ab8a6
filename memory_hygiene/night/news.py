"""Tells new findings from open ones, and decides what is worth waking the owner for."""

from dataclasses import replace
from datetime import timedelta

from memory_hygiene.analysis.gate import digest
from memory_hygiene.analysis.result import StoreAudit
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding, Ref

REPEAT_DAYS = 7
DRAINED = 85  # per cent: a file must fall below this before `near-ceiling` speaks again
_FULL = ("near-ceiling", "over-ceiling")


def _key(study: Study, finding: Finding) -> str:
    """The same from night to night, although entries are renumbered."""
    entry = ""
    if finding.entry:
        item = study.by_ref[Ref(finding.file, finding.entry)]
        # Rewording a flagged entry is no news, unless it could be a new secret or new poison.
        entry = item.id if finding.group in ("trust", "sensitive") else item.sighting.get("origin", item.id)
    return f"{finding.severity[0]}:{digest(finding.rule, finding.file, entry, finding.subject)}"


def note_fill(study: Study) -> None:
    ledger = study.ledger
    for document in study.store.documents:
        if document.limit:
            ledger.note_size(document.name, study.today.isoformat(), document.size)
            if document.name in ledger.told_full and document.size * 100 < document.limit * DRAINED:
                ledger.told_full.remove(document.name)


def mark_new(audit: StoreAudit) -> None:
    """A finding is new on the day on which an audit first raises it."""
    ledger, today = audit.study.ledger, audit.study.today.isoformat()
    keys = [_key(audit.study, finding) for finding in audit.findings]
    raised = {key: ledger.findings.get(key, today) for key in keys}
    audit.findings = [
        finding if raised[key] == today else replace(finding, new=False)
        for key, finding in zip(keys, audit.findings, strict=True)
    ]
    if audit.problems:  # what was not read is not resolved
        raised = {**ledger.findings, **raised}
    audit.resolved = sum(key not in raised and not key.startswith("n") for key in ledger.findings)
    ledger.findings = raised


def gather_news(audit: StoreAudit) -> None:
    """News is measured against the last digest, so an audit by hand uses none of it up."""
    study, ledger = audit.study, audit.study.ledger
    week_ago = (study.today - timedelta(REPEAT_DAYS)).isoformat()
    told = dict(ledger.told) if audit.problems else {}
    for position, finding in enumerate(audit.findings):
        if finding.severity == "note":
            continue
        key = _key(study, finding)
        last = ledger.told.get(key)
        audit.findings[position] = finding = replace(finding, new=last is None)
        if finding.rule == "near-ceiling" and finding.severity == "warning":
            speaks = finding.file not in ledger.told_full
        else:
            speaks = last is None or (finding.severity == "error" and last <= week_ago)
        if speaks:
            audit.news.append(finding)
        if finding.rule in _FULL and finding.file not in ledger.told_full:
            ledger.told_full.append(finding.file)
        told[key] = study.today.isoformat() if speaks or last is None else last
    audit.resolved = len(ledger.told.keys() - told.keys())
    ledger.told = told
