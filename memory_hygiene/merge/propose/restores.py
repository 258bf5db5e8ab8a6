"""Proposals that bring back a lost rule or a pinned entry, with the changes that make room for it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.destinations.paths import root_of
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.departures import Departure, departures
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.mending import appending, as_sentences, heirs_of, is_masked, lost_clauses, mend_for
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Category, Destination, Finding, Proposal

_REASONS = {
    "vanished": "This left memory outside a merge. Approve to bring it back, or KEEP memory as it is.",
    "pin-broken": "This pinned entry was changed or dropped. Approve to bring it back, or KEEP memory as it is.",
}


def _alarms(inputs: MergeInput) -> dict[str, Finding]:
    """By the id of the lost entry. One finding stands for all that an emptied file held."""
    alarms = [one for one in inputs.findings if one.rule in _REASONS and not one.fact]
    emptied = {one.file: one for one in alarms if not one.subject}
    losses = (loss for loss in inputs.study.ledger.losses if loss["file"] in emptied and loss["clauses"])
    return {loss["id"]: emptied[loss["file"]] for loss in losses} | {one.subject: one for one in alarms if one.subject}


def _offer(inputs: MergeInput, departure: Departure, alarm: Finding, taken: Collection[Item]) -> Offer | None:
    study, old = inputs.study, departure.entry
    document = study.store.document(old.file)
    whole = None if is_masked(study.masker(old.text).text) else old.text
    lost = whole or study.masker(as_sentences(lost_clauses(study, departure))).text
    if not document or not document.path or document.damage or not lost or is_masked(lost):
        return None  # `restore` can also make a file anew, and says why where it cannot help
    # An entry with a secret or poison keeps the proposal that deals with that.
    heirs = [one for one in heirs_of(study, departure) if not (one in taken or one.suspect or one.masked.secrets)]
    mend = mend_for(study, departure, whole, heirs)
    added = mend.rest if mend else appending(inputs.host, study.store, old, lost).text
    path = str(document.path.relative_to(root_of(study)))
    proposal = Proposal(
        id="",
        action="MOVE" if added else "TRIM",
        recommended=False,  # the owner may have asked the agent to forget it
        category=Category.RESTORE,
        file=old.file,
        entry=mend.heir.entry.number if mend else None,
        entry_hash=digest(departure.id, mend.heir.id) if mend else departure.id,
        before=mend.heir.text if mend else lost,
        after=mend.text if mend else None,
        reason=_REASONS[alarm.rule],
        destinations=(Destination("topic" if document.role == "topic" else "memory", path, added),) if added else (),
        risk="medium",
        retrieval_test=f"{old.file} has the text again.",
        rules=(alarm.rule,),
        group="" if alarm.subject else digest(study.store.path, old.file),
    )
    if mend:
        return Offer(proposal, (mend.heir,), (mend.text,), ((),), restores=departure.id)
    return Offer(proposal, restores=departure.id)


def restore_offers(inputs: MergeInput) -> list[Offer]:
    """Pinned entries come first, so that they have the first claim on the room."""
    alarms, offers, taken = _alarms(inputs), [], set[Item]()
    wanted = islice((one for one in departures(inputs.context, inputs.study) if one.id in alarms), len(alarms))
    for departure in sorted(wanted, key=lambda one: alarms[one.id].rule != "pin-broken"):
        try:
            offer = _offer(inputs, departure, alarms[departure.id], taken)
        except RefusedError:
            continue  # its host cannot write that text there
        if offer:
            offers.append(offer)
            taken.update(offer.items)
    return offers


def growth(inputs: MergeInput, restores: Sequence[Offer], file: str) -> int:
    """About how many characters these restores add to a file."""
    own = [offer.proposal for offer in restores if offer.proposal.file == file]
    added = (len(to.text) + len(inputs.host.separator) for one in own for to in one.destinations)
    return sum(added) + sum(len(one.after) - len(one.before) for one in own if one.after)


def _freeing(offers: Sequence[Offer], file: str, needed: int) -> tuple[str, ...] | None:
    """What is safe unread comes first, then what only moves. A change that is a judgement is never a condition."""
    own = {offer.proposal.id: offer.proposal for offer in offers if offer.proposal.file == file}
    savers = (one for one in own.values() if one.char_delta < 0 and (one.recommended or one.category is Category.ROOM))
    ids: list[str] = []
    for saver in sorted(savers, key=lambda one: (not one.recommended, one.char_delta)):
        if needed > 0:
            more = [key for key in (*saver.depends_on, saver.id) if key not in ids]
            needed += sum(own[key].char_delta for key in more if key in own)
            ids += more
    return tuple(ids) if needed <= 0 else None


def with_room(inputs: MergeInput, offers: Sequence[Offer]) -> Iterator[Offer]:
    """The measured offers, with each restore depending on enough changes that it fits beside the earlier ones."""
    claimed: dict[str, int] = {}
    for offer in offers:
        file, delta = offer.proposal.file, offer.proposal.char_delta
        document = inputs.study.store.document(file)
        if not offer.restores or not document or not document.limit or delta <= 0:
            yield offer
            continue
        needed = delta - max(document.limit - document.size, 0)
        raising = inputs.host.limit_setting(document)
        if (ids := _freeing(offers, file, needed + claimed.get(file, 0))) is not None:
            claimed[file] = claimed.get(file, 0) + delta
            yield offer.changed(depends_on=ids)
        elif (ids := _freeing(offers, file, needed)) is not None:
            yield offer.changed(depends_on=ids).not_recommended(f"Not every lost rule fits at once. {raising}")
        else:
            yield offer.not_recommended(f"There is no room for it yet. {raising}")
