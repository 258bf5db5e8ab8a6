"""Tells new findings from open ones, and decides what is worth waking the owner for."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.result import StoreAudit
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding, Ref
from memory_hygiene.state.ledger import Ledger

REPEAT_DAYS = 7
_DRAINED = 85  # per cent: a file must fall below this before `near-ceiling` speaks again
_UNSAFE = ("trust", "sensitive")  # any rewording of such an entry could be a new secret or new poison
_LOST_FACTS = "n:lost-facts"  # in the ledger, the day on which a digest last counted them
_FULL = ("near-ceiling", "over-ceiling")


def _origin(study: Study, ref: Ref) -> str:
    item = study.by_ref[ref]
    return item.record.get("origin", item.id)


def _key(study: Study, finding: Finding, former_ids: Mapping[str, str] | None = None) -> str:
    """The same from night to night, although entries are renumbered."""
    subject = [finding.subject]
    if not finding.entry:
        about = [finding.file]
    elif finding.group in _UNSAFE:
        about = [study.by_ref[Ref(finding.file, finding.entry)].id]
    else:
        about = [_origin(study, ref) for ref in (Ref(finding.file, finding.entry), *finding.related)]
        subject = [] if finding.related else subject
    # Sorted, since of two twins a rewording may change which one is flagged.
    about = sorted((former_ids or {}).get(one, one) for one in about)
    return f"{finding.severity[0]}:{finding.rule}:{digest(*about, *subject)}"


def _follow_new_ids(study: Study, findings: list[Finding]) -> None:
    """A finding is not new because its entry is masked differently."""
    ledger = study.ledger
    keys = {_key(study, finding, ledger.former_ids): _key(study, finding) for finding in findings}
    ledger.findings = {keys.get(key, key): day for key, day in ledger.findings.items()}
    ledger.told = {keys.get(key, key): day for key, day in ledger.told.items()}


def _known(study: Study, findings: list[Finding], before: dict[str, str]) -> list[tuple[str, str | None]]:
    """Each finding's key, with its day in `before` if it was there.

    When an agent folds flagged text into another entry, the flag leaves one and turns up on the other as the same.
    """
    keys = [_key(study, finding) for finding in findings]
    left: defaultdict[str, list[str]] = defaultdict(list)
    for key in sorted(before.keys() - keys):
        left[key.rpartition(":")[0]].append(before[key])
    known = []
    for key, finding in zip(keys, findings, strict=True):
        day, spare = before.get(key), left[key.rpartition(":")[0]]
        if not day and spare and finding.entry and finding.group not in _UNSAFE:
            day = spare.pop() if "origin" in study.by_ref[Ref(finding.file, finding.entry)].record else None
        known.append((key, day))
    return known


def _resolved(before: dict[str, str], known: list[tuple[str, str | None]]) -> int:
    """Notes are not counted."""
    still = {key for key, day in known if day and key[0] != "n"}
    return max(sum(key[0] != "n" for key in before) - len(still), 0)


def note_size(ledger: Ledger, name: str, day: str, size: int, limit: int) -> None:
    ledger.note_size(name, day, size)
    if name in ledger.told_full and size * 100 < limit * _DRAINED:
        ledger.told_full.remove(name)


def note_fill(study: Study) -> None:
    for document in study.store.documents:
        if document.limit:
            note_size(study.ledger, document.name, study.today.isoformat(), document.size, document.limit)


def mark_new(audit: StoreAudit) -> None:
    """A finding is new on the day on which an audit first raises it."""
    ledger, today = audit.study.ledger, audit.study.today.isoformat()
    if ledger.former_ids:
        _follow_new_ids(audit.study, audit.findings)
    known = _known(audit.study, audit.findings, ledger.findings)
    audit.findings = [
        finding if day in (None, today) else replace(finding, new=False)
        for finding, (_, day) in zip(audit.findings, known, strict=True)
    ]
    audit.resolved = 0 if audit.problems else _resolved(ledger.findings, known)
    unread = ledger.findings if audit.problems else {}  # what was not read is not resolved
    ledger.findings = {**unread, **{key: day or today for key, day in known}}


def _speaks(study: Study, finding: Finding, last: str | None) -> bool:
    """`last` is the day on which a digest last named it."""
    if finding.severity == "error":
        return last is None or last <= (study.today - timedelta(REPEAT_DAYS)).isoformat()
    if finding.rule == "near-ceiling":
        return finding.file not in study.ledger.told_full
    if finding.rule == "vanished":  # these losses were told as one, while their file was empty
        return last is None and _key(study, replace(finding, severity="error", subject="")) not in study.ledger.told
    return last is None


def _add_lost_facts(audit: StoreAudit, keys: list[str], told: dict[str, str]) -> None:
    """Agents drop facts often. Those go along with other news, and by themselves speak once a week at most."""
    ledger, today = audit.study.ledger, audit.study.today
    facts = {key: one for key, one in zip(keys, audit.findings, strict=True) if one.fact and one.severity == "note"}
    told |= {key: day for key, day in ledger.told.items() if key in facts or key == _LOST_FACTS}
    told |= {key: today.isoformat() for key, one in facts.items() if not _speaks(audit.study, one, None)}
    untold = {key: one for key, one in facts.items() if key not in told}
    if untold and (audit.news or told.get(_LOST_FACTS, "") <= (today - timedelta(REPEAT_DAYS)).isoformat()):
        audit.news += untold.values()
        told |= dict.fromkeys((*untold, _LOST_FACTS), today.isoformat())


def gather_news(audit: StoreAudit) -> None:
    """News is measured against the last digest, so an audit by hand uses none of it up."""
    study, ledger = audit.study, audit.study.ledger
    known = _known(study, audit.findings, ledger.told)
    told = dict(ledger.told) if audit.problems else {}
    for position, (key, last) in enumerate(known):
        if audit.findings[position].severity == "note":
            continue
        audit.findings[position] = finding = replace(audit.findings[position], new=last is None)
        if speaks := _speaks(study, finding, last):
            audit.news.append(finding)
        if finding.rule in _FULL and finding.file not in ledger.told_full:
            ledger.told_full.append(finding.file)
        told[key] = study.today.isoformat() if speaks or last is None else last
    audit.resolved = 0 if audit.problems else _resolved(ledger.told, known)
    _add_lost_facts(audit, [key for key, _ in known], told)
    ledger.told = told
