"""Wordings that the owner or their agent brings, and a proposal for every entry so that any can be reworded."""

from collections.abc import Sequence
from dataclasses import replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.detect.compare import difference
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose.compose import Composer, retrieval_test
from memory_hygiene.model import Category, Draft, Ref, Rejected


def add_keeps(composer: Composer, offers: Sequence[Offer]) -> list[Offer]:
    """These offers and a KEEP for each other entry, in the order of the files."""
    by_item = {item: offer for offer in offers for item in offer.items}
    every = (
        by_item.get(item) or composer.keep(item).changed(reason="There is nothing to do.")
        for item in composer.study.items
    )
    return list({offer.proposal.entry_hash: offer for offer in every}.values())


def add_drafts(composer: Composer, offers: dict[Item, Offer], drafts: Sequence[Draft]) -> list[Rejected]:
    rejected = []
    for draft in drafts:
        item = composer.study.by_ref[Ref(draft.file, draft.entry)]
        found = difference(item.text, draft.after)
        if item.pinned or found.verdict == "differs":
            rejected.append(Rejected(draft.file, draft.entry, "it is pinned" if item.pinned else found.reason))
            continue
        offer = composer.keep(item).changed(
            action="TRIM", category=Category.REWORDED, after=draft.after, reason=found.reason, author="draft",
            verdict=found.verdict, retrieval_test=retrieval_test(()),
        )  # fmt: skip
        offers[item] = replace(offer, afters=(draft.after,))
    return rejected
