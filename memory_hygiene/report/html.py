"""The audit as one page that runs no script and makes no request."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.analysis.trend import trend_of
from memory_hygiene.model import SEVERITIES, Document, Finding, Ref, Severity
from memory_hygiene.report import words
from memory_hygiene.report.changes import word_diff
from memory_hygiene.report.chart import chart_of
from memory_hygiene.report.screen import Segment
from memory_hygiene.state.ledger import Decision, Merge
from memory_hygiene.templating import render
from memory_hygiene.text.inert import one_line, visible

# A page for a store of any size stays one that a phone can open. It says what it leaves out.
_GAUGES = 4
_PLACES_PER_RULE = 40
_ROWS = 100
_MERGES = 20


class Flagged(NamedTuple):
    """An entry, or a whole file, with its findings, worst first."""

    file: str
    item: Item | None
    findings: list[Finding]

    @property
    def severity(self) -> Severity:
        return self.findings[0].severity

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(finding.rule for finding in self.findings))

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        spans = [span for finding in self.findings for span in finding.spans]
        return words.marked(self.item.text, spans) if self.item else []

    @property
    def messages(self) -> list[tuple[Finding, list[str]]]:
        """Rules that give the same reason share a line."""
        alike: dict[tuple[str, str, str], list[Finding]] = {}
        for finding in self.findings:
            alike.setdefault((finding.severity, finding.message, finding.subject), []).append(finding)
        return [(group[0], list(dict.fromkeys(one.rule for one in group))) for group in alike.values()]


@dataclass(frozen=True, slots=True)
class Section:
    """What the page shows of one store."""

    store: StoreAudit
    name: str
    state: str  # a severity, "incomplete" or "clean"
    gauges: list[Document]
    files: list[Document]  # the others, largest first
    rules: list[tuple[str, Severity, int]]
    places: list[Flagged]
    left_out: int
    largest: list[Item]
    worst: dict[Ref, Severity]
    merges: list[Merge]  # newest first


def _worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def _some_of_each(places: list[Flagged]) -> list[Flagged]:
    """A thousand findings of one rule must not push another's off the page."""
    seen: Counter[str] = Counter()
    shown = []
    for place in places:
        if any(seen[rule] < _PLACES_PER_RULE for rule in place.rules):
            seen.update(place.rules)
            shown.append(place)
    return shown


def _rules(findings: list[Finding]) -> list[tuple[str, Severity, int]]:
    counts = Counter(finding.rule for finding in findings)
    worst = {finding.rule: finding.severity for finding in reversed(_worst_first(findings))}
    rules = [(rule, worst[rule], count) for rule, count in counts.most_common()]
    return sorted(rules, key=lambda row: SEVERITIES.index(row[1]))


def _section(store: StoreAudit) -> Section:
    study, source = store.study, store.study.store
    places = [Flagged(*place) for place in words.by_place(store, store.findings)]
    places.sort(key=lambda place: SEVERITIES.index(place.severity))
    shown = _some_of_each(places)
    present = [one for one in source.documents if one.raw is not None or one.entries]
    limited = [one for one in present if one.limit]
    gauges = (limited or (present if len(present) == 1 else []))[:_GAUGES]
    files = sorted((one for one in present if one not in gauges), key=lambda one: -store.cost.files[one.name])
    loud = places[0].severity if places and places[0].severity != "note" else "clean"
    return Section(
        store=store,
        name=words.short_path(source.path),
        state="incomplete" if store.problems else loud,
        gauges=gauges,
        files=files,
        rules=_rules(store.findings),
        places=shown,
        left_out=len(places) - len(shown),
        largest=sorted(study.items, key=lambda item: -item.tokens)[:_ROWS],
        worst={place.item.ref: place.severity for place in places if place.item},
        merges=study.ledger.merges[::-1][:_MERGES],
    )


def _sides(store: StoreAudit, decision: Decision) -> tuple[list[Segment], str]:
    """Before and after. Both are masked again, for a secret that was recognised only after the merge."""
    before, after = (store.study.masker(text or "").text for text in (decision["before"], decision["after"]))
    return [one for one in word_diff(before, after) if one[1] != "added"], after


def render_audit(audit: Audit) -> str:
    def token_count(count: int) -> str:
        return f"{'' if audit.exact else '~'}{words.counted(count, 'token')}"

    page = render(
        "report.html.j2", audit=audit, sections=[*map(_section, audit.stores)], rows=_ROWS, words=words,
        one_line=one_line, sides=_sides, chart_of=chart_of, trend_of=trend_of, token_count=token_count,
    )  # fmt: skip
    # On the whole page, so that no field can be forgotten. All text is escaped by now, so each "<U+" is ours.
    return re.sub(r"<(U\+[0-9A-F]+)>", r"&lt;\1&gt;", visible(page))
