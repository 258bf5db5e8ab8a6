"""One line for each hit, for people who replace a shell script."""

from collections.abc import Iterator

from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import Finding, Ref
from memory_hygiene.text.inert import one_line, visible

_TAGS = {"memory": "MEM", "user": "USER"}


def _hits(store: StoreAudit, finding: Finding) -> Iterator[tuple[int, str]]:
    item = store.study.by_ref[Ref(finding.file, finding.entry or 0)]
    lines, row, counted = item.text.split("\n"), 0, 0
    for start, _ in sorted(finding.spans) or [(0, 0)]:
        row, counted = row + item.text.count("\n", counted, start), start
        yield item.entry.line + row, lines[row]


def _lines(tag: str, store: StoreAudit, findings: list[Finding]) -> Iterator[str]:
    hits = {hit for finding in findings if finding.entry for hit in _hits(store, finding)}
    for line, text in sorted(hits):
        yield f"[{tag}] FLAG: {line}:{visible(text)}"
    for finding in findings:
        if finding.rule == "invalid-utf8":
            yield f"[{tag}] WARN: not valid UTF-8"
        elif finding.entry is None:
            yield f"[{tag}] WARN: {finding.rule}: {one_line(finding.message)}"


def _store(store: StoreAudit) -> Iterator[str]:
    by_file: dict[str, list[Finding]] = {}
    for finding in store.findings:
        by_file.setdefault(finding.file, []).append(finding)
    for document in store.study.store.documents:
        tag = _TAGS.get(document.role, one_line(document.name))
        if document.limit:
            yield f"[{tag}] {document.size}/{document.limit} chars ({document.size * 100 // document.limit}%)"
        elif document.role not in ("topic", "beside"):
            yield f"[{tag}] {document.size} chars"
        yield from _lines(tag, store, by_file.pop(document.name, []))
    for file, findings in by_file.items():
        yield from _lines(one_line(file), store, findings)


def render_audit(audit: Audit) -> str:
    lines = []
    for store in audit.stores:
        lines += [f"[STORE] {one_line(store.study.store.path)}"] * (len(audit.stores) > 1)
        lines += _store(store)
    return "".join(f"{line}\n" for line in lines)
