"""The audit as JSON. Its fields are a contract, so each is named here and none is dumped from a value."""

from typing import Any

from memory_hygiene.analysis.result import Audit, JudgeUse, StoreAudit
from memory_hygiene.model import Finding
from memory_hygiene.report.words import memory_verdicts
from memory_hygiene.text.inert import to_json

SCHEMA = 1
_INDENTED_ENTRIES = 1000  # Python indents JSON five times slower, and nobody reads more than this


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "group": finding.group,
        "severity": finding.severity,
        "file": finding.file,
        "entry": finding.entry,
        "line": finding.line,
        "message": finding.message,
        "excerpt": finding.excerpt,
        "new": finding.new,
        "related": [{"file": other.file, "entry": other.entry} for other in finding.related],
    }


def _memories(audit: StoreAudit) -> dict[str, Any]:
    rows, summary = memory_verdicts(audit)
    return {"memories": [{"path": name, "flagged": hit, "reason": why} for name, hit, why in rows], "summary": summary}


def _store(audit: StoreAudit) -> dict[str, Any]:
    study, cost = audit.study, audit.cost
    return {
        "path": study.store.path,
        "host": study.store.host,
        "title": study.store.title,
        "files": [
            {
                "name": one.name,
                "size": one.size,
                "limit": one.limit,
                "entries": len(one.entries),
                "tokens": cost.files[one.name],
            }
            for one in study.store.documents
        ],
        "entries": [
            {
                "file": item.entry.file,
                "entry": item.entry.number,
                "id": study.masker(item.entry.key).text if item.entry.key else item.id,
                "tokens": item.tokens,
                "source": study.source_of(item),
                "first_seen": str(item.entry.created or item.record["first_seen"]),
                "last_changed": item.record.get("changed"),
                "reviewed": item.record.get("reviewed", False),
            }
            for item in study.items
        ],
        "findings": [_finding(finding) for finding in audit.findings],
        "cost": {
            "tokens": cost.tokens,
            "stale_tokens": cost.stale_tokens,
            "usd_per_call": cost.usd_per_call,
            "usd_per_month": cost.usd_per_month,
            "price_per_mtok": cost.price_per_mtok,
        },
        "score": audit.score,
        "judged": audit.judged,
        "resolved": audit.resolved,
        "remarks": audit.remarks,
        "problems": audit.problems,
        **(_memories(audit) if audit.remote else {}),
    }


def _judge(use: JudgeUse) -> dict[str, Any]:
    return {"name": use.name, "calls": use.calls, "input_tokens": use.input_tokens, "output_tokens": use.output_tokens}


def as_data(audit: Audit) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "date": str(audit.date),
        "tokenizer": {"name": audit.tokenizer, "exact": audit.exact},
        "stores": [_store(store) for store in audit.stores],
        "problems": audit.problems,
        "judge": _judge(audit.judge) if audit.judge else None,
    }


def render_audit(audit: Audit) -> str:
    entries = sum(len(store.study.items) for store in audit.stores)
    return to_json(as_data(audit), 1 if entries <= _INDENTED_ENTRIES else None) + "\n"
