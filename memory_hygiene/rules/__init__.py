"""One pure rule to a module, named after it.

A module's docstring is the rule's manual, `check(study)` yields its findings, and FLAGGED and QUIET are its
examples, which feed the tests, `explain` and docs/rules.md.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from typing import Protocol, cast

from memory_hygiene.analysis.study import Study
from memory_hygiene.errors import UsageError
from memory_hygiene.model import GROUP_OF, Finding, Ref, Severity
from memory_hygiene.rules.support import Example, is_declined
from memory_hygiene.text.inert import one_line

EXCERPT_CHARS = 160
_LEAD = 50  # of those, before the first offending word
_WARNINGS_A_SECTION, _WARNINGS_A_FILE = 3, 15
_BESIDE_MEMORY = ("cut-off", "host-blocked", "merge-conflict", "disagrees", "guard-blocked", "guard-failed")
_NEVER_SILENT = ("secret", "injection", "hidden-text")  # an agent can approve a KEEP too, so these leave a note


class Rule(Protocol):
    __doc__: str
    check: Callable[[Study], Iterable[Finding]]
    FLAGGED: tuple[Example, ...]
    QUIET: tuple[Example, ...]


def rule_named(name: str) -> Rule:
    if name not in GROUP_OF:
        raise UsageError(f"there is no rule called {one_line(name)!r}", "`memory-hygiene explain` lists them.")
    return cast(Rule, import_module(f"{__name__}.{name.replace('-', '_')}"))


def _placed(study: Study, finding: Finding) -> Finding:
    if finding.entry is None:
        return finding
    item = study.by_ref[Ref(finding.file, finding.entry)]
    first = finding.spans[0][0] if finding.spans else 0
    start = max(0, min(first - _LEAD, len(item.text) - EXCERPT_CHARS))
    excerpt = ("…" if start else "") + one_line(item.text[start : start + 2 * EXCERPT_CHARS], EXCERPT_CHARS)
    within = item.text.count("\n", 0, first) if item.entry.span != (0, 0) else 0
    return replace(finding, line=finding.line or item.entry.line + within, excerpt=excerpt)


def _calmed(study: Study, findings: list[Finding]) -> list[Finding]:
    """A Markdown log goes stale as a whole, so its first few warnings stand for the rest."""
    warned: Counter[tuple[str, ...]] = Counter()
    quiet = set()
    for at, finding in enumerate(findings):
        headings = study.by_ref[Ref(finding.file, finding.entry)].entry.headings if finding.entry else ()
        chosen = finding.rule in study.settings.severity
        if headings and finding.group == "stale" and finding.severity == "warning" and not chosen:
            file = finding.subject if finding.rule == "debris" else "", finding.file  # promoted scraps are no log
            if warned[file] < _WARNINGS_A_FILE and warned[*file, *headings] < _WARNINGS_A_SECTION:
                warned.update([file, (*file, *headings)])
            else:
                quiet.add(at)
    return [replace(finding, severity="note") if at in quiet else finding for at, finding in enumerate(findings)]


def _holds_beside_memory(study: Study, finding: Finding) -> bool:
    """Such a file is not tidied, and one that several stores load is reported by one of them."""
    unsafe = finding.group in ("trust", "sensitive") and (finding.severity != "note" or finding.rule == "secret")
    return finding.file not in study.elsewhere and (unsafe or finding.rule in _BESIDE_MEMORY)


def run_rules(study: Study) -> list[Finding]:
    """Every finding that the settings and the owner's KEEPs leave standing, in file order."""
    findings = []
    for name in GROUP_OF:
        level = study.settings.severity.get(name)
        for finding in rule_named(name).check(study) if level != "off" else ():
            if finding.file in study.scanned and not _holds_beside_memory(study, finding):
                continue
            if not is_declined(study, finding):
                findings.append(_placed(study, replace(finding, severity=cast(Severity, level)) if level else finding))
            elif finding.severity == "error" and name in _NEVER_SILENT:
                findings.append(
                    _placed(study, replace(finding, severity="note", message=f"Kept. {finding.message}", cuts=()))
                )
    order = {document.name: position for position, document in enumerate(study.store.documents)}
    findings.sort(key=lambda finding: (order.get(finding.file, len(order)), finding.file, finding.entry or 0))
    return _calmed(study, findings)
