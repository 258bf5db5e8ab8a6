"""Turns what a model would do into proposals, with the fewest wordings that reach the target. None is recommended."""

from collections.abc import Collection, Mapping, Sequence

from memory_hygiene.analysis.item import Item
from memory_hygiene.judge import Judge
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose import settle
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.merge.propose.drafts import Overrides, reworded, risk_of
from memory_hygiene.merge.propose.revision import Revision, Wording
from memory_hygiene.merge.propose.shortening import Shortening
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Category, Cut, Rejected
from memory_hygiene.report.words import counted

_FAR = 0.05  # of the ceiling
_LEAST_SAVING = 3  # characters: less is not worth reading
_QUESTIONS = ("shorten", "revise", "check", "advice", "compare")  # release 0.1.0 asked the last two


def _excess(inputs: MergeInput, sizes: Mapping[str, int]) -> dict[str, int]:
    """By how much each file is above the target, for those that are."""
    study = inputs.study
    limited = ((one, one.limit * study.settings.target // 100) for one in study.store.documents if one.limit)
    return {
        one.name: over for one, goal in limited if one.loaded and (over := sizes.get(one.name, one.size) - goal) > 0
    }


def _worth_another_try(inputs: MergeInput, before: Mapping[str, int], after: Mapping[str, int]) -> dict[str, int]:
    """The excess of the files that the last calls brought down, and that are still far above the target."""
    limits = {one.name: one.limit or 0 for one in inputs.study.store.documents}
    return {name: over for name, over in after.items() if limits[name] * _FAR < over < before.get(name, 0)}


def _offer(work: Shortening, revision: Revision, wording: Wording | None) -> Offer:
    item, composer = revision.item, work.composer
    cut = composer.offer(item, revision.cuts) if revision.cuts else None
    offer = reworded(composer, item, wording.text if wording else revision.rest, cut)
    reasons = [offer.proposal.reason]
    if wording and wording.before != revision.rest:
        reasons.append(f"It takes in {', '.join(one.item.label for one in revision.absorbed)}.")
        offer = offer.changed(category=Category.DUPLICATE)
    if wording:
        reasons.append(f"{'The rest is reworded' if cut else 'A tighter wording'} ({wording.found.reason}).")
        offer = offer.changed(verdict=wording.found.verdict, **({} if cut else {"risk": risk_of(wording.found)}))
    elif revision.flaw:
        reasons.append(f"The cut leaves {revision.flaw}, so edit what stays.")
    if revision.repeats and (not wording or not revision.repeats_checked):
        offer = offer.changed(verdict="same" if revision.repeats_checked else "unsure")
    return offer.changed(author=work.judge.name, reason=" ".join([f"From {work.judge.name}:", *filter(None, reasons)]))


def _merged_away(work: Shortening, goes: Revision, stays: Item, wording: Wording) -> Offer:
    cut = Cut(goes.item.whole, Category.DUPLICATE, f"It merges into {stays.label}.", twin=stays.ref, text=wording.text)
    offer = _offer(work, Revision(goes.item, [cut, *goes.cuts]), None)
    return offer.changed(depends_on=(stays.id,), verdict=wording.found.verdict)


def _withdrawals(work: Shortening) -> Overrides:
    """A KEEP lets the owner silence the flags of what the model calls lasting. A copy that is relied on stays."""
    twins = (work.study.by_ref[cut.twin] for one in work.revisions.values() for cut in one.repeats if cut.twin)
    doubted = (twin for twin in twins if twin in work.offers and not work.offers[twin].proposal.recommended)
    overrides: Overrides = dict.fromkeys(twin for twin in doubted if twin in work.revisions)
    for item, reason in work.withdrawn.items():
        keep = work.composer.keep(item).changed(author=work.judge.name, reason=f"From {work.judge.name}: {reason}")
        overrides[item] = keep if keep.proposal.rules else None
    return overrides


def _overrides(work: Shortening, shortened: Collection[Revision]) -> Overrides:
    overrides = _withdrawals(work)
    for item, revision in work.revisions.items():
        wording = revision.best(revision.rest) if revision in shortened else revision.required
        offline = work.offers.get(item)
        agrees = offline and offline.proposal.recommended and (offline.proposal.after or "") == revision.rest
        if wording or (revision.cuts and not agrees):
            overrides[item] = _offer(work, revision, wording)
    for item, revision in work.revisions.items():
        if merged := revision.merged:
            overrides |= {goes.item: _merged_away(work, goes, item, merged) for goes in revision.absorbed}
    return overrides


def _fewest(work: Shortening, offers: Sequence[Offer], drafts: Overrides) -> tuple[Overrides, dict[str, int]]:
    """The proposals with as few wordings as reach the target, the largest savings first; and what is still missing."""
    base = _overrides(work, ()) | drafts
    counted_on = settle.counted_on(offers, base)
    excess = _excess(work.composer.inputs, settle.sizes_after(work.composer.inputs, counted_on))
    lengths = {offer.items[0]: len(offer.proposal.after or "") for offer in counted_on}
    savings = {
        revision: lengths.get(item, len(item.text)) - len(best.text)
        for item, revision in work.revisions.items()
        if not revision.merged and (best := revision.best(revision.rest))
    }
    chosen = set()
    for revision in sorted(savings, key=savings.__getitem__, reverse=True):
        if savings[revision] >= _LEAST_SAVING and excess.get(revision.item.entry.file, 0) > 0:
            chosen.add(revision)
            excess[revision.item.entry.file] -= savings[revision]
    return _overrides(work, chosen) | drafts, {name: over for name, over in excess.items() if over > 0}


def _ask_owner(work: Shortening, overrides: Overrides, remarks: list[str]) -> None:
    """A contradiction is a KEEP that names the other entry, or a remark where the entry has a proposal already."""
    for item, other, reason in work.contradictions:
        said = f"contradicts {other.label}. {reason}"
        if overrides.get(item, work.offers.get(item)):
            remarks.append(f"{work.judge.name} finds that {item.label} {said}")
        else:
            overrides[item] = work.composer.keep(item).changed(
                category=Category.CONTRADICTION, reason=f"{work.judge.name} finds that it {said}",
                author=work.judge.name, twin=other.ref, twin_hash=other.id,
            )  # fmt: skip


def _rejected(work: Shortening) -> list[Rejected]:
    return [
        Rejected(item.entry.file, item.entry.number, revision.wordings[-1].found.reason)
        for item, revision in work.revisions.items()
        if revision.wordings and all(one.found.verdict == "differs" for one in revision.wordings)
    ]


def _report(work: Shortening, remarks: list[str]) -> None:
    judge, inputs = work.judge, work.composer.inputs
    if work.unusable:
        remarks.append(f"Cuts of the model that were misquoted, held a rule or failed a check: {work.unusable}.")
    if judge.failure:
        inputs.problems.append(f"The judge did not see everything: {judge.failure}. The offline proposals stand.")
        inputs.context.run.tell(inputs.problems[-1])
        remarks.append(inputs.problems[-1])
    else:
        judge.forget_unused(*_QUESTIONS)
    usage = judge.usage
    tokens = f", {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out" if usage.input_tokens else ""
    remarks.append(f"Judge {judge.name}: {counted(usage.calls, 'call')}{tokens}.")


def ask_model(
    composer: Composer, judge: Judge, offers: Sequence[Offer], drafts: Overrides, remarks: list[str]
) -> tuple[Overrides, list[Rejected]]:
    """What takes the place of the rules' `offers`, the owner's `drafts` included, and the wordings that failed."""
    inputs = composer.inputs
    work = Shortening(composer, judge, {item: offer for offer in offers for item in offer.items}, list(drafts))
    inputs.context.run.tell(f"{judge.name} reads {counted(len(work.items), 'entry', 'entries')}, and drafts...")
    work.read(_excess(inputs, {}))
    if not judge.failure:
        before = _fewest(work, offers, drafts)[1]
        work.revise(before)
        if far := _worth_another_try(inputs, before, _fewest(work, offers, drafts)[1]):
            work.revise(far, mend=False)
    overrides = _fewest(work, offers, drafts)[0]
    _ask_owner(work, overrides, remarks)
    _report(work, remarks)
    return overrides, _rejected(work)
