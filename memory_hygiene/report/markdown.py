"""Audits and plans as Markdown. Memory text stands only in code, where it can link or load nothing."""

import re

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


def shown(item: Item, findings: list[Finding]) -> str:
    return "".join(text for text, _ in words.marked(item.text, [span for one in findings for span in one.spans]))


def bullet(store: StoreAudit, item: Item | None, finding: Finding) -> str:
    quotes = [item.text[start:end] for start, end in finding.spans[:5]] if item else [finding.excerpt]
    if finding.group == "redundancy":
        quotes += [store.study.by_ref[other].text for other in finding.related]
    evidence = "".join(f"\n  - {code(one_line(quote, 200))}" for quote in dict.fromkeys(quotes) if quote.strip())
    return f"- **{finding.severity}** `{finding.rule}`{' (new)' * finding.new}: {prose(finding.message)}{evidence}"


_HELPERS = {"code": code, "block": block, "prose": prose, "words": words}


def render_audit(audit: Audit) -> str:
    stores = sorted(audit.stores, key=lambda store: all(one.severity != "error" for one in store.findings))
    helpers = {"store_line": store_line, "shown": shown, "bullet": bullet, **_HELPERS}
    return render("report.md.j2", audit=audit, stores=stores, **helpers)


def render_plan(plan: Plan) -> str:
    return render("plan.md.j2", plan=plan, **_HELPERS)
