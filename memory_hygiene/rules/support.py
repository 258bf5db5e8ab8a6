"""What several rules share: the shape of an example, and turning threats and twins into findings."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memory_hygiene.analysis.entries import threats_in
from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding, Ref, Severity

EXAMPLE_DAY = "2026-12-25"


class Example(NamedTuple):
    """A small store. It is audited on EXAMPLE_DAY."""

    files: Mapping[str, str | bytes]
    shown: str  # what the manual prints for it
    path: str = "."  # the store, among the files
    earlier: Mapping[str, str | bytes] | None = None  # the files at an audit a few days before
    merged: bool = False  # whether the recommended proposals were applied on that day
    others: tuple[str, ...] = ()  # the stores that are audited with it
    pinned: str = ""  # the entry that was pinned on that day
    call: Mapping[str, object] | None = None  # of Hermes's memory tool, which the guard was asked about
    taught: tuple[str, ...] = ()  # what `teach` was told


def hermes_files(*memory: str, user: str | None = None) -> dict[str, str | bytes]:
    return {"memories/MEMORY.md": "\n§\n".join(memory), **({"memories/USER.md": user} if user else {})}


def hermes(
    *memory: str, user: str | None = None, beside: Mapping[str, str] | None = None, shown: str | None = None
) -> Example:
    quoted = " and ".join(f"“{text}”" for text in (*memory, *([user] if user else ())))
    return Example({**hermes_files(*memory, user=user), **(beside or {})}, shown or quoted)


def guarded(call: Mapping[str, object], shown: str) -> Example:
    return Example(hermes_files("Use tabs."), shown, call=call)


def export(shown: str, text: str = "Prefers metric units.", **fields: str) -> Example:
    record = ", ".join(f'"{key}": "{value}"' for key, value in {"id": "m1", "text": text, **fields}.items())
    return Example({"export.json": f'{{"entries": [{{{record}}}]}}'}, shown, "export.json")


def skill(name: str, body: str) -> dict[str, str]:
    return {f"skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: About {name}.\n---\n{body}\n"}


def from_host(study: Study, rule: str) -> Iterator[Finding]:
    """For a rule that only the host can check."""
    return (finding for finding in study.host_findings if finding.rule == rule)


def is_declined(study: Study, finding: Finding) -> bool:
    """Whether the owner has answered KEEP to this finding, or its entry is merely untidy and has a pin or a lesson."""
    if finding.entry is None:
        return not {finding.subject, digest(finding.rule, finding.file)}.isdisjoint(study.ledger.kept_files)
    item = study.by_ref[Ref(finding.file, finding.entry)]
    untidy = finding.group in ("size", "stale", "redundancy") and finding.rule not in ("contradiction", "disagrees")
    spoken_for = item.pinned or (item.lesson is not None and finding.rule != "taught")
    return (spoken_for and untidy) or finding.rule in item.record.get("kept", ())


def from_threats(study: Study, rule: str) -> Iterator[Finding]:
    for item in study.items:
        for threat in item.threats:
            if threat.rule == rule:
                # That text was hidden is a matter of form. What wording means is the owner's call.
                proven = rule == "hidden-text" and threat.severity == "error"
                cut = Cut((threat.span,), Category.POISON, threat.reason, proven)
                cuts = (cut,) if threat.severity != "note" else ()
                yield item.finding(
                    rule, threat.severity, threat.reason, spans=cut.spans, subject=threat.reason, cuts=cuts
                )
    for gap in study.gaps:
        for threat in threats_in(gap.masked.text, study.memo):
            if threat.rule == rule:
                line = gap.line_of(threat.span[0])
                message = f"{threat.reason} It stands outside any entry, so remove it by hand."
                yield Finding(rule, threat.severity, gap.file, message, line=line, subject=threat.reason)


def twin_finding(item: Item, twin: Item, rule: str, severity: Severity, message: str, **details: Any) -> Finding:
    subject = twin.record.get("origin", twin.id)
    return item.finding(rule, severity, message, related=(twin.ref,), subject=subject, **details)
