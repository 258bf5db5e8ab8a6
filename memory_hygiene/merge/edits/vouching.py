"""What a judge proposed is noted in the state folder, where `apply`, which trusts no plan and asks no model, finds it.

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


def vouchers(study: Study, offers: Iterable[Offer]) -> Vouchers:
    """Each names the entries that it relies on. For a merge it also has the voucher of the joint wording."""
    return {
        voucher_key(offer.items[0], offer.proposal.after): {
            study.by_ref[cut.twin].id: voucher_key(study.by_ref[cut.twin], cut.text) if cut.text else ""
            for cut in reversed(offer.all_cuts)
            if cut.twin
        }
        for offer in offers
        if offer.proposal.action != "KEEP"
    }
