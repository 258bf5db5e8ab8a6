"""Checked drafts and a judge's cuts are noted in the state folder, for `apply`, which trusts no plan and asks no model.

A voucher holds hashes alone. It is for one entry and one new text, so any edit brings back the loss check.
"""

from collections.abc import Iterable

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.state.cache import Vouchers


def voucher_key(item: Item, after: str | None) -> str:
    return f"{item.id}:{digest(after or '')}"


def _relied_on(study: Study, offer: Offer) -> dict[str, str]:
    """The ids of its twins. One that it merges into has the key of the joint wording, and comes first."""
    twins = [(study.by_ref[cut.twin], cut.text) for cut in reversed(offer.all_cuts) if cut.twin]
    return {twin.id: joint and voucher_key(twin, joint) for twin, joint in twins}


def vouchers(study: Study, earlier: Vouchers, offers: Iterable[Offer]) -> Vouchers:
    """Those of earlier plans last as long as their entries."""
    drafted = (offer for offer in offers if offer.proposal.author != "rules" and offer.proposal.action != "KEEP")
    live = {key: twins for key, twins in earlier.items() if key.partition(":")[0] in study.by_id}
    return live | {voucher_key(offer.items[0], offer.proposal.after): _relied_on(study, offer) for offer in drafted}
