"""Picks, from the guard's log, what one store's audit should tell."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding, Severity
from memory_hygiene.state.guard_log import GuardEvent
from memory_hygiene.text.inert import one_line

_SHOWN_DAYS = 7


def note_events(study: Study, events: Iterable[GuardEvent]) -> None:
    """An event ages from the first audit that sees it, so none is missed because audits were."""
    store, seen = study.store, {}
    names = {os.path.realpath(document.path): document.name for document in store.documents if document.path}
    names[""] = next(iter(names.values()), "")  # for a failure before the file was known
    for event in events:
        name = names.get(event["path"])
        if name is None and Path(event["path"]).parent == store.root:
            name = one_line(study.masker(Path(event["path"]).name).text, 80)  # a file that was never written
        if name and (event["path"] or event["host"] == store.host):
            seen[event["at"]] = day = study.ledger.guard_seen.get(event["at"], study.today.isoformat())
            if day > (study.today - timedelta(_SHOWN_DAYS)).isoformat():
                study.guard_events.append((name, event))
    study.ledger.guard_seen = seen


def guard_findings(study: Study, rule: str, failed: bool, message: str) -> Iterator[Finding]:
    """One for each file and cause. It is a warning on the day of its audit and the next, and then a note."""
    groups = defaultdict(list)
    for name, event in study.guard_events:
        if event["failed"] == failed:
            groups[name, event["cause"]].append(event["at"])
    for (name, cause), times in groups.items():
        fresh = study.ledger.guard_seen[times[-1]] >= (study.today - timedelta(1)).isoformat()
        severity: Severity = "warning" if fresh else "note"
        writes = "a write" if len(times) == 1 else f"{len(times)} writes, the last"
        told = message.format(writes=f"{writes} on {one_line(times[-1][:10])}", cause=one_line(cause, 120))
        yield Finding(rule, severity, name, told, subject=times[-1])
