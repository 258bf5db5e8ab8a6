"""The night's news in a few lines, fit for a phone. It goes to a chat, so it never quotes memory."""

import re

from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import SEVERITIES
from memory_hygiene.report import words
from memory_hygiene.text.inert import one_line

_LINES = 6


def _plain(name: str) -> str:
    """An agent names its files, and chat gateways act on words such as MEDIA:/path."""
    return re.sub(r"[^\w./~ ()#-]", "_", one_line(name, 80))


def _store(store: StoreAudit) -> list[str]:
    places: dict[tuple[str, int | None], list[str]] = {}
    for finding in sorted(store.news, key=lambda finding: SEVERITIES.index(finding.severity)):
        details = ["error"] * (finding.severity == "error") + ["still open"] * (not finding.new)
        rule = f"{finding.rule} ({', '.join(details)})" if details else finding.rule
        places.setdefault((finding.file, finding.entry), []).append(rule)
    lines = [f"Memory audit of {_plain(store.study.store.path)}: {words.tally(store.news)}"]
    for (file, entry), rules in list(places.items())[:_LINES]:
        lines.append(f"- {_plain(file)}{f' #{entry}' if entry else ''}: {', '.join(dict.fromkeys(rules))}")
    if len(places) > _LINES:
        lines.append(f"- and {len(places) - _LINES:,} more")
    older = sum(finding.severity != "note" for finding in store.findings) - len(store.news)
    if rest := [f"{older:,} more still open"] * bool(older) + [f"{store.resolved:,} resolved"] * bool(store.resolved):
        lines.append(", ".join(rest) + ".")
    to_merge = store.study.host and any(finding.group != "change" for finding in store.news)
    return [*lines, f"Next: memory-hygiene {'merge' if to_merge else 'audit'} {one_line(store.study.arguments)}"]


def render_audit(audit: Audit) -> str:
    """Nothing at all, where there is no news."""
    lines = [f"Memory audit failed: {one_line(problem, 300)}" for problem in audit.problems[:_LINES]]
    lines += [line for store in audit.stores if store.news for line in _store(store)]
    return "".join(f"{line}\n" for line in lines)
