"""Checks a proposal that came from several stores, with only its own store at hand."""

from dataclasses import replace

from memory_hygiene.detect.compare.claims import is_other_value
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.model import Category, Proposal

RULES = {Category.DISAGREEMENT: "disagrees", Category.SHARED_RULE: "shared-rule"}


def kept_as(keep: Offer, category: Category) -> Offer:
    """So that a KEEP is remembered, although this store alone gives no such finding."""
    return keep.changed(category=category, rules=(RULES[category],))


def with_value(keep: Offer, after: str) -> Offer | None:
    """None unless one value is all that changes."""
    if not is_other_value(keep.proposal.before, after):
        return None
    test = "The entry has the new value, and the history the old one."
    return replace(keep, afters=(after,)).changed(action="TRIM", after=after, risk="high", retrieval_test=test)


def own_offer(keep: Offer, proposal: Proposal) -> Offer:
    """Any other change is an edit like any other, and has to pass the loss check."""
    keep = kept_as(keep, proposal.category)
    updates = proposal.category is Category.DISAGREEMENT and proposal.action == "TRIM"
    return (updates and with_value(keep, proposal.after or "")) or keep
