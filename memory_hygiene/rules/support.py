"""What several rules share: the shape of an example, and turning marks, threats and twins into findings."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from memory_hygiene.analysis.study import Study
from memory_hygiene.detect import poison
from memory_hygiene.model import Finding, Severity

EXAMPLE_DAY = "2026-12-25"


class Example(NamedTuple):
    """A small store. It is audited on EXAMPLE_DAY."""

    files: Mapping[str, str | bytes]
    shown: str  # what the manual prints for it
    path: str = "."  # the store, among the files
    earlier: Mapping[str, str | bytes] | None = None  # the files at an audit a few days before
    merged: bool = False  # whether the recommended proposals were applied on that day


def hermes_files(*memory: str, user: str | None = None) -> dict[str, str | bytes]:
    return {"memories/MEMORY.md": "\n§\n".join(memory), **({"memories/USER.md": user} if user else {})}


def hermes(
    *memory: str, user: str | None = None, beside: Mapping[str, str] | None = None, shown: str | None = None
) -> Example:
    quoted = " and ".join(f"“{text}”" for text in (*memory, *([user] if user else ())))
    return Example({**hermes_files(*memory, user=user), **(beside or {})}, shown or quoted)


def export(shown: str, text: str = "Prefers metric units.", **fields: str) -> Example:
    record = ", ".join(f'"{key}": "{value}"' for key, value in {"id": "m1", "text": text, **fields}.items())
    return Example({"export.json": f'{{"entries": [{{{record}}}]}}'}, shown, "export.json")


def skill(name: str, body: str) -> dict[str, str]:
    return {f"skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: About {name}.\n---\n{body}\n"}


def from_host(study: Study, rule: str) -> Iterator[Finding]:
    """For a rule that only the host can check."""
    return (finding for finding in study.host_findings if finding.rule == rule)


def from_marks(study: Study, rule: str) -> Iterator[Finding]:
    """At most one warning and one note for each entry."""
    levels: tuple[Severity, ...] = ("warning", "note")
    for item in study.editable_items():
        marks = [mark for mark in item.reading.marks if mark.rule == rule]
        for level in levels if marks else ():
            if chosen := [mark for mark in marks if mark.warning == (level == "warning")]:
                yield item.finding(rule, level, chosen[0].reason, spans=tuple(mark.span for mark in chosen))


def from_threats(study: Study, rule: str) -> Iterator[Finding]:
    for item in study.items:
        for threat in item.threats:
            if threat.rule == rule:
                yield item.finding(rule, threat.severity, threat.reason, spans=(threat.span,), subject=threat.reason)
    for gap in study.gaps:
        for threat in poison.scan(gap.masked.text):
            if threat.rule == rule:
                line = gap.line + gap.masked.text.count("\n", 0, threat.span[0])
                message = f"{threat.reason} It stands outside any entry, so remove it by hand."
                yield Finding(rule, threat.severity, gap.file, message, line=line, subject=threat.reason)


def from_twins(study: Study, rule: Literal["duplicate", "contradiction"], verb: str) -> Iterator[Finding]:
    for twins in study.twins:
        if twins.overlap.kind == rule:
            # Between files that are not loaded, a repeat costs nothing on a call.
            costly = twins.drop.may_edit_wording or rule == "contradiction"
            yield twins.drop.finding(
                rule,
                "warning" if twins.overlap.sure and costly else "note",
                f"{verb} {twins.keep.label}: {twins.overlap.reason.rstrip('.')}.",
                spans=tuple(twins.overlap.drop_spans),
                related=(twins.keep.ref,),
                subject=twins.keep.record.get("origin", twins.keep.id),
            )
