"""An entry or a clause says what another says, in either file. A warning where that is plain, else a note.

Texts that differ in a negation, number, name or heading are never duplicates.
Only an exact or filler-only repeat is recommended for removal.
"""

from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study, Twins
from memory_hygiene.detect.compare import lost
from memory_hygiene.model import Category, Cut, Finding, Severity
from memory_hygiene.rules.support import hermes, twin_finding
from memory_hygiene.text.spans import SpanSet

FLAGGED = (hermes("Prefers short answers without emoji.", user="The user prefers short answers, without emoji."),)
QUIET = (hermes("Use tabs in Makefiles.", "Do not use tabs in Makefiles."),)


def _exact_copies(study: Study) -> dict[Item, Item]:
    """Each later copy of an entry, with the first."""
    first: dict[tuple[object, ...], Item] = {}
    copies = {}
    for item in study.editable_items():
        entry = item.entry
        keep = first.setdefault((entry.file, entry.headings, entry.context, entry.text), item)
        if keep is not item and (keep.entry.loaded or not entry.loaded) and entry.kind != "code":
            copies[item] = keep
    return copies


def _topic_is_said(study: Study, twins: Twins) -> bool:
    """Whether an index line can go with its topic file."""
    drop, keep = twins.drop, twins.keep
    leaving = SpanSet([*drop.link, *twins.overlap.drop_spans])
    rest = [one for one in drop.reading.clauses if not leaving.touches(one.span)]
    inside = [one for item in study.read_topic(drop.entry.link) for one in item.reading.clauses]
    kept = [item.text for item in study.items if item is keep or item.entry.file == keep.entry.link]
    return not lost([clause.text for clause in (*rest, *inside) if clause.lasting], kept)


def _cuts(study: Study, twins: Twins) -> tuple[Cut, ...]:
    drop, keep, overlap = twins.drop, twins.keep, twins.overlap
    if not (overlap.mergeable and drop.may_edit_wording) or (drop.entry.loaded and not keep.entry.loaded):
        return ()
    # Two placeholders look alike whatever they stand for.
    same = overlap.removable and {one.value for one in drop.masked.secrets} <= {s.value for s in keep.masked.secrets}
    reason = f"{keep.label} says {'the same' if same else 'nearly the same'}."
    cut = Cut(
        tuple(overlap.drop_spans), Category.DUPLICATE, reason, same, twin=keep.ref, twin_spans=tuple(overlap.keep_spans)
    )
    if not drop.entry.link:
        return (cut,)
    # A bare link helps nobody, and the whole line takes its topic file along.
    line = replace(cut, spans=drop.whole, proven=False, reason=f"{reason} Its topic file would go too.")
    return (line,) if _topic_is_said(study, twins) else ()


def check(study: Study) -> Iterator[Finding]:
    copies = _exact_copies(study)
    for item, keep in copies.items():
        cut = Cut(item.whole, Category.DUPLICATE, f"It repeats {keep.label} exactly.", True, twin=keep.ref)
        yield twin_finding(item, keep, "duplicate", "warning", cut.reason, spans=item.whole, cuts=(cut,))
    for twins in study.twins:
        drop, keep, overlap = twins.drop, twins.keep, twins.overlap
        if overlap.kind == "duplicate" and drop not in copies and copies.get(keep) is not drop:
            # Between files that are not loaded, a repeat costs nothing on a call.
            level: Severity = "warning" if overlap.sure and drop.may_edit_wording else "note"
            message = f"Repeats {keep.label}: {overlap.reason.rstrip('.')}."
            spans = tuple(overlap.drop_spans)
            yield twin_finding(drop, keep, "duplicate", level, message, spans=spans, cuts=_cuts(study, twins))
