"""The night's news in a few lines, fit for a phone. It goes to a chat, so it never quotes memory."""

import re

from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import SEVERITIES, Finding
from memory_hygiene.report import words
from memory_hygiene.rules.near_ceiling import NEARLY_FULL
from memory_hygiene.text.inert import one_line

_LINES = 6
_URGENT = ("trust", "sensitive", "change", "loading")  # these must not end up in "and 5 more"


def _plain(name: str) -> str:
    """An agent names its files, and chat gateways act on words such as MEDIA:/path."""
    return re.sub(r"[^\w./~ ()#-]", "_", one_line(name, 80))


def _failure(problem: str) -> str:
    """It may name such a file. A gateway also holds back a message with [SILENT] in it."""
    return "Memory audit failed: " + re.sub(r"(?i)[][]|(?<=media):", "_", one_line(problem, 300))


def _named(store: StoreAudit, finding: Finding) -> str:
    details = ["error"] * (finding.severity == "error") + ["still open"] * (not finding.new)
    document = store.study.store.document(finding.file)
    if finding.rule.endswith("-ceiling") and document and document.limit:
        percent = document.size * 100 // document.limit
        details += [f"{percent}% full"] * (percent >= NEARLY_FULL)  # a file can also run out of lines
    if finding.rule == "vanished":
        details.append("lasting text is gone" if finding.subject else "the file is empty or missing")
    return f"{finding.rule} ({', '.join(details)})" if details else finding.rule


def _store(store: StoreAudit) -> list[str]:
    places: dict[tuple[str, int | None], list[str]] = {}
    for finding in sorted(store.news, key=lambda one: (SEVERITIES.index(one.severity), one.group not in _URGENT)):
        places.setdefault((finding.file, finding.entry), []).append(_named(store, finding))
    lines = [f"Memory audit of {_plain(words.short_path(store.study.store.path))}: {words.tally(store.news)}"]
    for (file, entry), rules in list(places.items())[:_LINES]:
        lines.append(f"- {_plain(file)}{f' #{entry}' if entry else ''}: {', '.join(dict.fromkeys(rules))}")
    if len(places) > _LINES:
        lines.append(f"- and {len(places) - _LINES:,} more")
    older = sum(finding.severity != "note" for finding in store.findings) - len(store.news)
    if rest := [f"{older:,} more still open"] * bool(older) + [f"{store.resolved:,} resolved"] * bool(store.resolved):
        lines.append(", ".join(rest) + ".")
    # The audit shows the lost text, with the command that brings it back.
    to_merge = store.study.host and all(finding.rule != "vanished" for finding in store.news)
    return [*lines, f"Next: memory-hygiene {'merge' if to_merge else 'audit'} {one_line(store.study.arguments)}"]


def render_audit(audit: Audit) -> str:
    """Nothing at all, where there is no news."""
    lines = [*map(_failure, audit.problems[:_LINES])]
    lines += [line for store in audit.stores if store.news for line in _store(store)]
    return "".join(f"{line}\n" for line in lines)
