"""Audits and plans as Markdown. Memory text stands only in code, where it can link or load nothing."""

import re
from collections.abc import Iterator

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import Finding, Plan
from memory_hygiene.report import words
from memory_hygiene.templating import render
from memory_hygiene.text.inert import one_line, visible


def _ticks(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", text)), default=0) if "`" in text else 0)


def code(text: str) -> str:
    line = one_line(text, 2000)
    pad = " " * ("`" in line)
    return f"{_ticks(line, 1)}{pad}{line}{pad}{_ticks(line, 1)}" if line else ""


def block(text: str) -> str:
    return f"{_ticks(text, 3)}text\n{visible(text)}\n{_ticks(text, 3)}"


def prose(text: str) -> str:
    """A message may quote a few words of memory."""
    text, command = words.split_command(one_line(text))
    escaped = re.sub(r"[][\\`*_<>|~&@]|:(?=//)|(?<=www)[.]", r"\\\g<0>", text)
    return f"{escaped} {code(command)}".rstrip()


def store_line(path: str) -> str:
    return f"## {code(path)}\n"


def _shown(item: Item, findings: list[Finding]) -> str:
    return "".join(text for text, _ in words.marked(item.text, [span for one in findings for span in one.spans]))


def _bullet(store: StoreAudit, item: Item | None, finding: Finding) -> str:
    quotes = [item.text[start:end] for start, end in finding.spans[:5]] if item else [finding.excerpt]
    if finding.group == "redundancy":
        quotes += [store.study.by_ref[other].text for other in finding.related]
    evidence = "".join(f"\n  - {code(one_line(quote, 200))}" for quote in dict.fromkeys(quotes) if quote.strip())
    return f"- **{finding.severity}** `{finding.rule}`{' (new)' * finding.new}: {prose(finding.message)}{evidence}"


def _contents(store: StoreAudit, estimate: str) -> Iterator[str]:
    if store.study.store.host == "anthropic":
        rows, closing = words.memory_verdicts(store)
        yield f"**{closing}**\n"
        yield from (f"- {code(name)}: {'**flagged.** ' * flagged}{prose(reason)}" for name, flagged, reason in rows)
        return
    yield f"| File | Size | Ceiling | Full | Entries | Tokens{estimate} |\n|---|--:|--:|--:|--:|--:|"
    for file in store.study.store.documents:
        full = f"{file.size * 100 // file.limit}%" if file.limit else ""
        cells = prose(file.name), file.size, file.limit or "", full, len(file.entries), store.cost.files[file.name]
        yield f"| {' | '.join(map(str, cells))} |"


def _store_lines(audit: Audit, store: StoreAudit) -> Iterator[str]:
    source, estimate = store.study.store, "" if audit.exact else " (estimate)"
    yield f"\n{store_line(source.path)}"
    yield f"Host: {source.host}. **{words.summary(store)}** {words.cost_line(audit, store)}\n"
    yield from (f"**Not audited:** {prose(problem)}\n" for problem in store.problems)
    yield from (f"{prose(remark)}\n" for remark in store.remarks)
    yield from _contents(store, estimate)
    for file, item, findings in words.worst_first(store):
        yield f"\n### {prose(item.label if item else file)}\n"
        if item:
            yield f"Line {item.entry.line}, {item.tokens} tokens{estimate}, {words.age(item)}.\n"
            yield f"{block(_shown(item, findings))}\n"
        yield from (_bullet(store, item, finding) for finding in findings)


def render_audit(audit: Audit) -> str:
    """It takes no template: every night writes one, and loading Jinja2 is a fifth of a small home's night."""
    lines = [f"# Memory audit, {audit.date}", *(f"\n**Not audited:** {prose(one)}" for one in audit.failures)]
    for store in sorted(audit.stores, key=lambda store: all(one.severity != "error" for one in store.findings)):
        lines += _store_lines(audit, store)
    lines += [f"\n{prose(judged)}"] if (judged := words.judge_line(audit)) else []
    return "\n".join(lines) + "\n"


def render_plan(plan: Plan) -> str:
    return render("plan.md.j2", plan=plan, code=code, block=block, prose=prose, words=words)
