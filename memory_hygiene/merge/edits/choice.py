"""Matches approved proposals, which anyone may have edited, with the live entries and the tool's own proposals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations.paths import root_of
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.edits import across
from memory_hygiene.merge.edits.offer import Offer, span_id
from memory_hygiene.model import Category, Destination, Proposal
from memory_hygiene.stores.markdown.wording import tidy
from memory_hygiene.text.inert import one_line

NEW_PLAN = "Nothing was written. Make a new plan."


@dataclass(frozen=True, slots=True)
class Choice:
    proposal: Proposal  # as approved: untrusted
    offer: Offer  # what the tool itself would do with that entry today

    @property
    def label(self) -> str:
        item = self.offer.items[0].label if self.offer.items else self.offer.proposal.file
        return f"{one_line(self.proposal.id, 20)} ({item})"


@dataclass(frozen=True, slots=True)
class OwnOffers:
    """What the tool itself would do today, against which a plan is checked."""

    study: Study
    offers: Sequence[Offer]
    sides: Sequence[Offer]  # of contradictions
    keep: Callable[[Item], Offer]  # for an entry that has no offer


def _named(proposal: Proposal) -> str:
    where = f"{proposal.file} #{proposal.entry}" if proposal.entry else proposal.file
    return f"{one_line(proposal.id, 20)}: {one_line(where, 120)}"


def _spelled_out(study: Study, destination: Destination) -> Destination:
    """A file of the store may go by its name alone, as USER.md for memories/USER.md."""
    document = study.store.document(destination.path) if destination.kind in ("memory", "topic") else None
    own = document.path if document and document.role != "beside" else None
    path = str(own.relative_to(root_of(study))) if own else destination.path
    return Destination(destination.kind, path, tidy(destination.text))


def _normal(study: Study, proposal: Proposal) -> Proposal:
    """The action has the last word: a REMOVE leaves nothing, and a KEEP does nothing."""
    if proposal.action == "KEEP":
        return replace(proposal, destinations=(), twin=None, twin_hash=None)
    after = None if proposal.action == "REMOVE" else tidy(proposal.after or "") or None
    if proposal.action == "TRIM" and proposal.entry and not after:
        raise RefusedError(f"{_named(proposal)} is a TRIM that leaves no text", 'Fill in "after", or make it a REMOVE.')
    destinations = tuple(_spelled_out(study, one) for one in proposal.destinations)
    return replace(proposal, after=after, destinations=destinations)


def _own_offer(own: OwnOffers, proposal: Proposal, offers: dict[str, Offer]) -> Offer | None:
    study = own.study
    if proposal.category is Category.CONTRADICTION:
        for side in own.sides:
            if (side.proposal.entry_hash, side.proposal.twin_hash) == (proposal.entry_hash, proposal.twin_hash):
                return side
    if proposal.category in across.RULES and proposal.entry_hash in study.by_id:
        return across.own_offer(own.keep(study.by_id[proposal.entry_hash]), proposal)
    if proposal.entry_hash in offers:
        return offers[proposal.entry_hash]
    if proposal.entry_hash in study.by_id:
        return own.keep(study.by_id[proposal.entry_hash])
    length = (proposal.last_entry or 0) - (proposal.entry or 0) + 1
    items = [item for item in study.items if item.entry.file == proposal.file] if length > 1 else []
    for start in range(len(items) - length + 1):
        if span_id(span := tuple(items[start : start + length])) == proposal.entry_hash:
            # Built from the live entries: a category taken from the plan could stand for deleting a file.
            texts = tuple(item.text for item in span)
            whole = replace(own.keep(span[0]).proposal, category=Category.SECTION, before="\n".join(texts))
            return Offer(whole, span, texts, ((),) * length)
    return None


def _is_done(own: OwnOffers, proposal: Proposal) -> bool:
    """The agent's own writes drop exact repeats and mend the form, which leaves nothing for these to do."""
    twin = own.study.by_id.get(proposal.twin_hash or "")
    repeat = proposal.action == "REMOVE" and twin and (twin.entry.file, twin.text) == (proposal.file, proposal.before)
    return bool(repeat) or (proposal.category is Category.REPAIR and proposal.entry is None)


def choose(own: OwnOffers, proposals: Sequence[Proposal]) -> list[Choice]:
    study = own.study
    offers = {offer.proposal.entry_hash: offer for offer in own.offers if offer.proposal.category not in across.RULES}
    choices = []
    claimed: dict[str, str] = {}
    for proposal in (_normal(study, one) for one in proposals):
        offer = _own_offer(own, proposal, offers)
        if offer is None and _is_done(own, proposal):
            continue
        if offer is None or offer.proposal.file != proposal.file:
            raise RefusedError(f"{_named(proposal)} has changed since the plan was made", NEW_PLAN)
        if proposal.twin_hash and proposal.twin_hash not in study.by_id:
            twin = f"{one_line(proposal.twin.file, 120)} #{proposal.twin.entry}" if proposal.twin else "its twin"
            raise RefusedError(f"{_named(proposal)} relies on {twin}, which has changed since the plan", NEW_PLAN)
        for key in [item.id for item in offer.items] or [proposal.entry_hash]:
            if key in claimed:
                raise RefusedError(f"{_named(proposal)} is changed by {claimed[key]} too", "Approve one of them.")
            claimed[key] = one_line(proposal.id, 20)
        choices.append(Choice(proposal, offer))
    return choices
