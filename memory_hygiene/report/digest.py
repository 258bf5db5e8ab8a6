"""The night's news in a few lines, fit for a phone. It goes to a chat, so it never quotes memory."""

import re
from collections.abc import Sequence

from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import Finding
from memory_hygiene.report import words
from memory_hygiene.rules import rule_named
from memory_hygiene.rules.near_ceiling import NEARLY_FULL
from memory_hygiene.text.inert import one_line

_LINES = 6
# These rules' messages are all our own words, and say more than their manuals.
_OWN_WORDS = ("staged-write", "guard-blocked", "guard-failed")


def _plain(name: str) -> str:
    """An agent names its files, and chat gateways act on words such as MEDIA:/path."""
    return re.sub(r"[^\w./~ ()#-]", "_", one_line(name, 80))


def _failure(problem: str) -> str:
    """It may name such a file. A gateway also holds back a message with [SILENT] in it."""
    return "Memory audit failed: " + re.sub(r"(?i)[][]|(?<=media):", "_", one_line(problem, 300))


def _meaning(store: StoreAudit, finding: Finding) -> str:
    document = store.study.store.document(finding.file)
    if finding.rule.endswith("-ceiling") and document and (percent := words.fill(document)) >= NEARLY_FULL:
        return f"It is {percent}% full"
    if finding.rule == "vanished":
        return "A rule or preference is gone" if finding.subject else "The file is empty or missing"
    text = finding.message if finding.rule in _OWN_WORDS else rule_named(finding.rule).__doc__
    return re.split(r"\.\s|\.\Z", text.replace("An entry ", "It ", 1) if finding.entry else text)[0]


def _named(finding: Finding) -> str:
    details = ["error"] * (finding.severity == "error") + ["still open"] * (not finding.new)
    return f"{finding.rule} ({', '.join(details)})" if details else finding.rule


def _line(store: StoreAudit, findings: list[Finding]) -> str:
    """By the names that `explain` knows, and then in plain words."""
    names = ", ".join(dict.fromkeys(map(_named, findings)))
    return f"- {_plain(words.place(findings[0]))}: {names}. {_meaning(store, findings[0])}."


def news_lines(store: StoreAudit, news: Sequence[Finding]) -> list[str]:
    places: dict[tuple[str, int | None, str], list[Finding]] = {}
    for finding in sorted((one for one in news if not one.fact), key=words.urgency):
        places.setdefault((finding.file, finding.entry, "" if finding.entry else finding.rule), []).append(finding)
    heading = f"Memory audit of {_plain(words.short_path(store.study.store.path))}: {words.tally(news)}"
    lines = [heading, *(_line(store, findings) for findings in list(places.values())[:_LINES])]
    if len(places) > _LINES:
        lines.append(f"- and {len(places) - _LINES:,} more")
    if facts := sum(one.fact for one in news):
        lines.append(f"- The agent dropped {words.counted(facts, 'fact')}. `audit --notes` shows which, for a week.")
    return lines


def _store(store: StoreAudit) -> list[str]:
    lines = news_lines(store, store.news)
    older = sum(one.severity != "note" for one in store.findings) - sum(one.severity != "note" for one in store.news)
    if rest := [f"{older:,} more still open"] * bool(older) + [f"{store.resolved:,} resolved"] * bool(store.resolved):
        lines.append(", ".join(rest) + ".")
    to_merge = store.study.host and any(words.merge_helps(one) for one in store.news)
    command = "merge" if to_merge else "audit --notes" if any(one.fact for one in store.news) else "audit"
    return [*lines, f"Next: memory-hygiene {command} {one_line(store.study.arguments)}"]


def failure_lines(audit: Audit) -> list[str]:
    return [*map(_failure, audit.problems[:_LINES])]


def render_audit(audit: Audit) -> str:
    """Nothing at all, where there is no news."""
    lines = failure_lines(audit) + [line for store in audit.stores if store.news for line in _store(store)]
    return "".join(f"{line}\n" for line in lines)
