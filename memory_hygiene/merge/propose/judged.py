"""A judge model's proposals. They fill gaps that the rules leave, and are never recommended."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from memory_hygiene.analysis.item import Item
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.edits.checks import check_texts
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import edits_of
from memory_hygiene.merge.edits.losses import find_losses
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose.compose import Composer, retrieval_test
from memory_hygiene.model import Action, Category, Destination, DestinationKind

if TYPE_CHECKING:
    from memory_hygiene.judge import Advice, Judge, Pair

# Nothing goes to the history alone on a model's word.
_ROUTES: dict[str, DestinationKind] = {"event": "postmortem", "procedure": "skill", "lasting": "fact"}


class _Suggestions:
    """Turns a model's answers into offers, for the entries that the rules would leave as they are."""

    def __init__(self, composer: Composer, model: str, offers: dict[Item, Offer], items: Sequence[Item]) -> None:
        self.composer, self.model, self.offers = composer, model, offers
        self.rejected = 0
        relied_on = {cut.twin for offer in offers.values() for cut in offer.all_cuts}
        self.free = {
            item
            for item in items
            if not (item.ref in relied_on or item.masked.secrets or item.entry.link or item.record.get("kept"))
            and (item not in offers or (offers[item].proposal.action == "KEEP" and not offers[item].withheld))
        }

    def _worded(self, item: Item, after: str | None, reason: str, to: tuple[Destination, ...] = ()) -> Offer:
        action: Action = "TRIM" if after else "MOVE" if to else "REMOVE"
        offer = self.composer.keep(item).changed(
            action=action, after=after, destinations=to, reason=f"The model {self.model} suggests: {reason}",
            risk="high", author=self.model, retrieval_test=retrieval_test(to),
        )  # fmt: skip
        return replace(offer, afters=(after,))

    def _would_apply(self, offers: Sequence[Offer]) -> bool:
        """`apply` asks no model, so it meets these as edits to entries that it would have kept."""
        inputs = self.composer.inputs
        choices = [Choice(offer.proposal, self.composer.keep(offer.items[0])) for offer in offers]
        try:
            for choice in choices:
                check_texts(inputs, choice)
            inputs.host.render(inputs.study.store, [edit for one in choices for edit in edits_of(inputs.study, one)])
        except RefusedError:
            return False
        return not find_losses(inputs.study, choices)

    def _offer(self, *offers: Offer) -> None:
        if self._would_apply(offers):
            self.offers.update({offer.items[0]: offer for offer in offers})
            self.free -= {offer.items[0] for offer in offers}
        else:
            self.rejected += 1

    def advise(self, item: Item, advice: "Advice") -> None:
        if not advice.rewording and not advice.cut:
            return
        to: tuple[Destination, ...] = ()
        if advice.cut:
            kind = _ROUTES.get(advice.category, "handoff")
            kind = "fact" if kind == "skill" and not self.composer.inputs.host.skills_folder else kind
            text = advice.cut if advice.rewording else item.text
            to = (Destination(kind, self.composer.path_for(item, kind, text), text),)
        offer = self._worded(item, advice.rewording, advice.reason, to)
        self._offer(offer.changed(category=Category(advice.category), questions=advice.questions))

    def pair(self, first: Item, second: Item, pair: "Pair") -> None:
        if pair.kind == "contradiction":
            swap = second not in self.free
        else:
            swap = (second.entry.loaded and not first.entry.loaded) or pair.merged == second.text
        stays, other = (second, first) if swap else (first, second)
        twin = {"twin": stays.ref, "twin_hash": stays.id, "category": Category(pair.kind)}
        if pair.kind == "contradiction" and other in self.free:
            reason = f"The model {self.model} finds that it contradicts {stays.label}: {pair.reason}"
            self._offer(self.composer.keep(other).changed(reason=reason, author=self.model, **twin))
        elif pair.kind == "duplicate" and {stays, other} <= self.free:
            removal = self._worded(other, None, pair.reason).changed(retrieval_test=retrieval_test((), stays), **twin)
            if pair.merged in (None, stays.text):
                self._offer(removal)
            else:
                merged = self._worded(stays, pair.merged, pair.reason).changed(category=Category(pair.kind))
                self._offer(merged, removal.changed(depends_on=(stays.id,)))
            if other not in self.free:
                self.free.discard(stays)  # the removal relies on it


def _as_sent(composer: Composer, items: Sequence[Item]) -> list[tuple[str, str]]:
    """With its headings, since the same words under Production and under Staging are no repeat."""
    contexts = (" > ".join([item.entry.file, *item.entry.headings]) for item in items)
    return [(composer.study.masker(context).text, item.text) for context, item in zip(contexts, items, strict=True)]


def _new_pairs(composer: Composer, judge: "Judge", items: Sequence[Item]) -> Iterator[tuple[Item, Item, "Pair"]]:
    known = {frozenset((twins.drop, twins.keep)) for twins in composer.study.twins if twins.overlap.sure}
    audiences = defaultdict(list)
    for item in items:
        audiences[composer.inputs.host.audience(item.entry.file)].append(item)
    for together in audiences.values():
        for pair in judge.compare(_as_sent(composer, together)) or ():
            first, second = together[pair.first], together[pair.second]
            if frozenset((first, second)) not in known:
                yield first, second, pair


def add_judged(composer: Composer, judge: "Judge", offers: dict[Item, Offer], remarks: list[str]) -> None:
    study = composer.study
    damaged = {document.name for document in study.store.documents if document.damage}
    items = [item for item in study.editable_items() if not item.suspect and item.entry.file not in damaged]
    suggestions = _Suggestions(composer, judge.name, offers, items)
    for first, second, pair in _new_pairs(composer, judge, items):
        suggestions.pair(first, second, pair)
    asked = [item for item in items if item in suggestions.free]
    for item, advice in zip(asked, judge.advise(_as_sent(composer, asked)), strict=True):
        if advice:
            suggestions.advise(item, advice)
    if suggestions.rejected:
        remarks.append(f"Suggestions of the model that failed the loss check or a scan: {suggestions.rejected}.")
    if judge.failure:
        remarks.append(f"The judge did not see everything: {judge.failure}")
    # An old answer quotes an entry that may be gone, so it stays only while some are missing.
    cache = composer.inputs.context.cache
    cache.judged = {**(cache.judged if judge.failure else {}), **judge.used_answers}
    usage = judge.usage
    calls = f"{usage.calls:,} call{'s' * (usage.calls != 1)}"
    remarks.append(f"Judge {judge.name}: {calls}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out.")
