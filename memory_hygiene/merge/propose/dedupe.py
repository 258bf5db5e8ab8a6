"""Dedupe: which copy of a repeat may go, so that no mix of approvals removes both."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Covered, Study, Twins
from memory_hygiene.detect.compare import lost
from memory_hygiene.merge.edits.offer import Part
from memory_hygiene.merge.propose.reasons import link_of, tidy_parts, whole
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import DestinationKind, Span
from memory_hygiene.text.spans import touches, union


def exact_repeats(inputs: MergeInput) -> dict[Item, Part]:
    """A later copy goes whole, whatever becomes of the first, so that nothing is routed twice."""
    first: dict[tuple[object, ...], Item] = {}
    repeats = {}
    for item in inputs.study.editable_items():
        entry = item.entry
        keep = first.setdefault((entry.file, entry.headings, entry.context, entry.text), item)
        silenced = (
            "duplicate" in item.record.get("kept", ()) or inputs.study.settings.severity.get("duplicate") == "off"
        )
        if keep is not item and (keep.entry.loaded or not entry.loaded) and not silenced and entry.kind != "code":
            repeats[item] = Part(
                whole(item), "duplicate", "duplicate", True, f"It repeats {keep.label} exactly.", twin=keep
            )
    return repeats


def _repeat_part(study: Study, twins: Twins, leaving: Mapping[Item, list[Part]]) -> Part | None:
    drop, keep, overlap = twins.drop, twins.keep, twins.overlap
    gone = [span for part in leaving.get(keep, ()) if part.category != "stamp" for span in part.spans]
    if not (overlap.sure and overlap.mergeable) or any(touches(span, gone) for span in overlap.keep_spans):
        return None
    if drop.entry.loaded and not keep.entry.loaded:
        return None
    spans, sure = overlap.drop_spans, overlap.removable
    reason = f"{keep.label} says the same." if sure else f"{keep.label} says nearly the same."
    if drop.entry.link:  # a bare link helps nobody, and the whole line takes its topic file along
        if not _topic_is_said(study, twins):
            return None
        spans, sure, reason = whole(drop), False, f"{reason} Its topic file would go too."
    return Part(spans, "duplicate", "duplicate", sure, reason, twin=keep, twin_spans=overlap.keep_spans)


def _topic_is_said(study: Study, twins: Twins) -> bool:
    drop, keep = twins.drop, twins.keep
    inside = [item for item in study.items if item.entry.file == drop.entry.link]
    rest = [
        clause
        for clause in drop.reading.clauses
        if not touches(clause.span, [*link_of(drop), *twins.overlap.drop_spans])
    ]
    clauses = [*rest, *(clause for item in inside for clause in item.reading.clauses)]
    kept = [item.text for item in study.items if item is keep or item.entry.file == keep.entry.link]
    return not lost([clause.text for clause in clauses if clause.lasting], kept)


def repeat_parts(inputs: MergeInput, leaving: Mapping[Item, list[Part]]) -> dict[Item, list[Part]]:
    """`leaving` is what other reasons take out. Text that stands in for a repeat is never taken out itself."""
    parts: defaultdict[Item, list[Part]] = defaultdict(list)
    taken = defaultdict(list, {item: list(found) for item, found in leaving.items()})
    relied_on: defaultdict[Item, list[Span]] = defaultdict(list)
    for twins in sorted(inputs.study.twins, key=lambda twins: not twins.overlap.removable):
        if twins.overlap.kind == "duplicate" and twins.drop.may_edit_wording and inputs.raised(twins.drop, "duplicate"):
            part = _repeat_part(inputs.study, twins, taken)
            if part and not any(touches(span, relied_on[twins.drop]) for span in part.spans):
                parts[twins.drop].append(part)
                taken[twins.drop].append(part)
                relied_on[twins.keep] += part.twin_spans
    return parts


def _procedures(inputs: MergeInput, item: Item) -> list[Part]:
    return [part for part in tidy_parts(inputs, item) if part.category == "procedure"]


def _covered_steps(inputs: MergeInput, covered: Covered) -> Iterator[Span]:
    """Steps go all together or not at all: half a procedure does harm."""
    item = covered.item
    for part in _procedures(inputs, item):
        steps = [clause for clause in item.reading.clauses if touches(clause.span, part.spans)]
        said = covered.whole or all(touches(one.span, covered.spans) for one in steps if one.nature == "procedure")
        if said and (part.sure or not item.stands_in(part.spans)):
            yield from part.spans


def covered_parts(inputs: MergeInput) -> dict[Item, list[Part]]:
    """A standing rule stays, since only memory is loaded on every turn."""
    parts = {}
    for covered in inputs.study.covered:
        item = covered.item
        fixed = [*link_of(item), *(span for part in _procedures(inputs, item) for span in part.spans)]
        spans = tuple(
            clause.span
            for clause in item.reading.clauses
            if touches(clause.span, covered.spans)
            and not (clause.standing or clause.nature == "procedure" or touches(clause.span, fixed))
        )
        spans = (*spans, *_covered_steps(inputs, covered))
        flag = next((one for one in inputs.flags(item) if one.rule == "covered-elsewhere"), None)
        if spans and flag and flag.severity != "note":
            reason = flag.message if covered.reachable else f"{flag.message} The agent would not look there."
            # As a move, it gets the pointer that the file lacks.
            route: DestinationKind | None = "fact" if covered.passage.kind == "fact" and not covered.reachable else None
            parts[item] = [Part(tuple(union(spans)), "covered", "covered-elsewhere", covered.reachable, reason, route)]
    return parts


def disputed_parts(inputs: MergeInput) -> Iterator[tuple[tuple[Item, Part], tuple[Item, Part]]]:
    """For each contradiction, both ways to settle it: the presumably older claim first."""
    for twins in inputs.study.twins:
        overlap = twins.overlap
        if overlap.kind == "contradiction" and overlap.sure and inputs.raised(twins.drop, "contradiction"):
            older, newer = (twins.drop, tuple(overlap.drop_spans)), (twins.keep, tuple(overlap.keep_spans))
            if not any(touches(span, link_of(item)) for item, spans in (older, newer) for span in spans):
                yield _claim(*older, *newer), _claim(*newer, *older)


def _claim(item: Item, spans: tuple[Span, ...], other: Item, other_spans: tuple[Span, ...]) -> tuple[Item, Part]:
    reason = f"It contradicts {other.label}. Approve this only if that one is true now."
    return item, Part(spans, "contradiction", "contradiction", False, reason, twin=other, twin_spans=other_spans)
