"""Turns the evidence about one entry into parts that could leave it."""

from collections.abc import Iterator

from memory_hygiene.analysis.item import Item
from memory_hygiene.detect.stale import final_cuts
from memory_hygiene.lang.clauses import shield, split, steps
from memory_hygiene.merge.edits.offer import Part
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import DestinationKind, Span
from memory_hygiene.text.spans import touches

INDEX_LINE_CHARS = 150
_ROUTES: dict[str, DestinationKind] = {
    "event": "postmortem",
    "status": "handoff",
    "passing": "handoff",
    "expired": "handoff",
}


def clauses_at(item: Item, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    return tuple(clause.span for clause in item.reading.clauses if touches(clause.span, spans)) or spans


def whole(item: Item) -> tuple[Span, ...]:
    return ((0, len(item.text)),)


def link_of(item: Item) -> tuple[Span, ...]:
    """The part of an index line that must stay for its topic file to be found."""
    return ((0, item.link_end),) if item.entry.link else ()


def unsafe_parts(inputs: MergeInput, item: Item) -> Iterator[Part]:
    if inputs.raised(item, "judged-sensitive"):
        yield Part(whole(item), "sensitive", "judged-sensitive", False, "The judge calls it sensitive.")
        return
    for threat in item.threats:
        if threat.severity != "note" and inputs.raised(item, threat.rule):
            yield Part((threat.span,), "poison", threat.rule, threat.severity == "error", threat.reason)
    if inputs.raised(item, "judged-malicious") and not any(threat.severity != "note" for threat in item.threats):
        yield Part(whole(item), "poison", "judged-malicious", False, "The judge calls it malicious.")


def _stale_parts(inputs: MergeInput, item: Item) -> Iterator[Part]:
    kept = item.record.get("kept", ())
    reasons: dict[tuple[str, bool], str] = {}  # cuts of one kind share the reason of the first
    for cut in final_cuts(item.text, item.reading.cuts, inputs.study.today, item.entry.headings):
        marks = sorted(
            (mark for mark in item.reading.marks if touches(mark.span, [cut.span])), key=lambda m: not m.warning
        )
        rule = marks[0].rule if marks else "status"
        if rule not in kept and inputs.study.settings.severity.get(rule) != "off":
            route = _ROUTES.get(cut.category)
            # An index line's detail belongs in its own topic file.
            route = "topic" if (route or cut.category == "version") and inputs.study.topic_of(item) else route
            reason = reasons.setdefault((cut.category, cut.sure), cut.reason)
            yield Part((cut.span,), cut.category, rule, cut.sure, reason, route, cut.day)


def _procedure_parts(inputs: MergeInput, item: Item) -> Iterator[Part]:
    marks = [mark for mark in item.reading.marks if mark.rule == "procedure" and mark.warning]
    if marks and inputs.raised(item, "procedure") and not item.entry.link:
        spans, skills = (marks[0].span,), inputs.host.skills_folder
        # A step that prevents a mistake must stay in sight, and a host with no skills would not find the steps.
        # Steps told in prose are as often the owner's way of working, which holds for every task.
        sure = bool(skills and steps(shield(item.text))) and not item.stands_in(spans) and not item.masked.secrets
        yield Part(spans, "procedure", "procedure", sure, marks[0].reason, "skill" if skills else "fact")


def detail_of(item: Item) -> tuple[Span, ...]:
    """What lies past an index line's advised length, and is no rule. The start of its hook always stays."""
    hook = [span for span in split(item.text, commas=True) if not touches(span, link_of(item))]
    return tuple(span for span in hook[1:] if span[1] > INDEX_LINE_CHARS and not item.stands_in((span,)))


def tidy_parts(inputs: MergeInput, item: Item) -> Iterator[Part]:
    """What is stale in an entry, or belongs somewhere else."""
    if item.may_edit_wording:
        yield from _stale_parts(inputs, item)
        yield from _procedure_parts(inputs, item)


def optional_parts(inputs: MergeInput, item: Item) -> Iterator[Part]:
    """What only the owner can decide, weightiest first. One is offered at a time."""
    study = inputs.study
    for finding in inputs.flags(item):
        if finding.rule == "dead-link":
            yield Part(whole(item), "drift", finding.rule, False, finding.message)
        elif finding.rule == "dead-reference" and finding.severity != "note":
            yield Part(clauses_at(item, finding.spans), "drift", finding.rule, False, finding.message)
        elif finding.rule == "personal-data" and (spans := tuple(s.span for s in item.masked.secrets if s.personal)):
            yield Part(clauses_at(item, spans), "personal", finding.rule, False, finding.message)
    if inputs.raised(item, "entry-length") and study.topic_of(item) and (spans := detail_of(item)):
        yield Part(spans, "detail", "entry-length", False, "An index line should only point to its topic.", "topic")


def misfiled_part(inputs: MergeInput, item: Item) -> Part | None:
    proper = inputs.study.proper_file(item) if inputs.raised(item, "wrong-file") else None
    if not proper or proper.damage or (proper.limit and proper.size + len(item.text) + 3 > proper.limit):
        return None
    reason = f"It belongs in {proper.name}."
    if proper.role == "user" and inputs.host.user_file_is_shared:
        reason += " Others in a shared chat can see that file."
    return Part(whole(item), "misfiled", "wrong-file", False, reason, "memory")
