"""A judge model's proposals. They fill gaps that the rules leave, and are never recommended."""

from typing import TYPE_CHECKING

from memory_hygiene.analysis.item import Item
from memory_hygiene.merge.compose import Composer, retrieval_test
from memory_hygiene.merge.offer import Offer
from memory_hygiene.model import Action, Destination, DestinationKind
from memory_hygiene.text.masking import has_placeholder

if TYPE_CHECKING:
    from memory_hygiene.judge import Advice, Judge, Pair

_ROUTES: dict[str, DestinationKind] = {"event": "postmortem", "procedure": "skill"}


def _worded(composer: Composer, item: Item, judge: "Judge", after: str | None, reason: str, **changes: object) -> Offer:
    """Its baseline is KEEP, so `apply` holds the model's text to the loss check like any other edit."""
    action: Action = "TRIM" if after else "MOVE" if changes.get("destinations") else "REMOVE"
    reason = f"The model {judge.name} suggests: {reason}"
    return composer.keep(item).changed(
        action=action, after=after, reason=reason, risk="high", author=judge.name, **changes
    )


def _advised(composer: Composer, item: Item, judge: "Judge", advice: "Advice") -> Offer | None:
    if not advice.rewording and not advice.cut:
        return None
    destinations: tuple[Destination, ...] = ()
    if advice.cut and not has_placeholder(advice.cut):
        kind = _ROUTES.get(advice.category, "handoff")
        kind = "fact" if kind == "skill" and not composer.morning.host.skills_folder else kind
        destinations = (Destination(kind, composer.path_for(item, kind, advice.cut), advice.cut),)
    return _worded(
        composer, item, judge, advice.rewording, advice.reason, category=advice.category, questions=advice.questions,
        destinations=destinations, retrieval_test=retrieval_test(destinations),
    )  # fmt: skip


def _paired(composer: Composer, first: Item, second: Item, judge: "Judge", pair: "Pair") -> dict[Item, Offer]:
    twin = {"twin": first.ref, "twin_hash": first.id, "category": pair.kind}
    if pair.kind == "contradiction":
        reason = f"The model {judge.name} finds that it contradicts {first.label}: {pair.reason}"
        return {second: composer.keep(second).changed(reason=reason, author=judge.name, **twin)}
    if not pair.merged or pair.merged == first.text:
        return {second: _worded(composer, second, judge, None, pair.reason, **twin)}
    return {
        first: _worded(composer, first, judge, pair.merged, pair.reason, category=pair.kind),
        second: _worded(composer, second, judge, None, pair.reason, depends_on=(first.id,), **twin),
    }


def add_judged(composer: Composer, judge: "Judge", offers: dict[Item, Offer], remarks: list[str]) -> None:
    study = composer.study
    damaged = {document.name for document in study.store.documents if document.damage}
    items = [item for item in study.tidy_items() if not item.suspect and item.entry.file not in damaged]
    relied_on = {part.twin for offer in offers.values() for part in offer.all_parts}
    free = {
        item
        for item in items
        if not (item in relied_on or item.masked.secrets or item.entry.link or item.sighting.get("kept"))
        and (item not in offers or (offers[item].proposal.action == "KEEP" and not offers[item].withheld))
    }
    for pair in judge.compare([(item.entry.file, item.text) for item in items]) or ():
        first, second = items[pair.first], items[pair.second]
        if {first, second} <= free:
            offers.update(_paired(composer, first, second, judge, pair))
            free -= {first, second}
    asked = [item for item in items if item in free]
    for item, advice in zip(asked, judge.advise([(item.entry.file, item.text) for item in asked]), strict=True):
        if advice and (offer := _advised(composer, item, judge, advice)):
            offers[item] = offer
    if judge.failure:
        remarks.append(f"The judge did not see everything: {judge.failure}")
    usage = judge.usage
    remarks.append(
        f"Judge {judge.name}: {usage.calls} calls, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out."
    )
