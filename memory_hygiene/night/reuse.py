"""Gives an unchanged night the last night's report under a new date. Loading Jinja2 is a tenth of a small audit."""

from contextlib import suppress
from pathlib import Path

from memory_hygiene import __version__
from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.result import Audit
from memory_hygiene.report import json_report, markdown

_SMALL = 200  # entries: for a larger store, comparing costs more than it saves


def report_text(audit: Audit, folder: Path) -> str:
    """`audit` holds one store, whose ledger learns what this report was made from."""
    store = audit.stores[0]
    study, ledger = store.study, store.study.ledger
    if not study.host or len(study.items) > _SMALL:
        return markdown.render_audit(audit)
    inputs = (__version__, {**json_report.as_data(audit), "date": None}, store.findings, study.snapshot)
    with suppress(OSError, ValueError):
        last = (ledger.last_audit or "")[:10]
        heading, _, body = (folder / f"{last}.md").read_text("utf-8").partition("\n")
        if ledger.report == digest(*inputs, body):
            return f"{heading.replace(last, str(audit.date))}\n{body}"
    text = markdown.render_audit(audit)
    ledger.report = digest(*inputs, text.partition("\n")[2])
    return text
