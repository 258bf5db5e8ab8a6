"""Proposals about a whole file: mend its form, fold it into memory, or link it."""

from collections.abc import Iterator

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose.safety import is_recommended
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Category, Cut, Destination, Finding, Proposal

_TESTS = {
    Category.REPAIR: "Every entry is still loaded.",
    Category.TINY_SKILL: "The rule is loaded on every turn.",
    Category.ORPHAN: "The index links to the file.",
}


def _proposal(finding: Finding, cut: Cut, destinations: tuple[Destination, ...]) -> Proposal:
    folds = cut.category is Category.TINY_SKILL
    return Proposal(
        id="",
        action="MOVE" if destinations else "TRIM",
        recommended=is_recommended(finding.file, None, [cut]),
        category=cut.category,
        file=finding.file,
        entry=None,
        entry_hash=finding.subject if folds else digest(finding.rule, finding.file),
        before=cut.text if folds else "",
        after=None,
        reason=cut.reason,
        destinations=destinations,
        risk="medium" if folds else "low",
        retrieval_test=_TESTS[cut.category],
        rules=(finding.rule,),
    )


def file_offers(inputs: MergeInput) -> Iterator[Offer]:
    store = inputs.study.store
    memory = store.with_role("memory")
    writable = memory and memory.path and memory.loaded and not memory.damage and store.root
    path = str(memory.path.relative_to(store.root)) if writable and memory and memory.path and store.root else None
    found = {(one.file, cut): one for one in inputs.findings if one.entry is None for cut in one.cuts}
    for (_, cut), finding in found.items():
        if not cut.text:
            yield Offer(_proposal(finding, cut, ()), spare=cut.spare)
        elif path:
            yield Offer(_proposal(finding, cut, (Destination("memory", path, cut.text),)))
