"""Dedupe: which copy of a repeat may go, so that no mix of approvals removes both."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut
from memory_hygiene.text.spans import SpanSet

Claim = tuple[Item, Cut]


def keep_one_copy(study: Study, cuts: Mapping[Item, list[Cut]]) -> dict[Item, list[Cut]]:
    """The cuts, less each repeat whose other copy is leaving too, or which stands in for a repeat itself."""
    chosen = {item: [cut for cut in found if not cut.twin] for item, found in cuts.items()}
    repeats = [(item, cut) for item, found in cuts.items() for cut in found if cut.category is Category.DUPLICATE]
    # An exact copy goes whole, whatever becomes of the first, so that nothing is routed twice.
    exact = {item: [cut] for item, cut in repeats if not cut.twin_spans}
    chosen |= exact
    relied_on: defaultdict[Item, SpanSet] = defaultdict(SpanSet)
    for item, cut in sorted(repeats, key=lambda repeat: not repeat[1].proven):
        if item in exact or not cut.twin:
            continue
        twin = study.by_ref[cut.twin]
        gone = SpanSet(span for one in chosen.get(twin, ()) if one.category is not Category.STAMP for span in one.spans)
        if not any(map(gone.touches, cut.twin_spans)) and not any(map(relied_on[item].touches, cut.spans)):
            chosen[item].append(cut)
            relied_on[twin].add(cut.twin_spans)
    return chosen


def disputes(study: Study, cuts: Mapping[Item, list[Cut]]) -> Iterator[tuple[Claim, Claim]]:
    """For each contradiction, both ways to settle it: the presumably older claim first."""
    for item, found in cuts.items():
        for cut in found:
            if cut.category is Category.CONTRADICTION and cut.twin:
                other = study.by_ref[cut.twin]
                reverse = replace(cut, spans=cut.twin_spans, twin=item.ref, twin_spans=cut.spans)
                yield (item, _against(cut, other)), (other, _against(reverse, item))


def _against(cut: Cut, other: Item) -> Cut:
    return replace(cut, reason=f"It contradicts {other.label}. Approve this only if that one is true now.")
