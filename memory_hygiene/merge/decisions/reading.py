"""Reads the stores for a morning, and names what no decision answers."""

from collections.abc import Sequence

from memory_hygiene.context import Run, find_contexts
from memory_hygiene.errors import HygieneError
from memory_hygiene.merge import bookkeeping
from memory_hygiene.merge.decisions.decision import Decision
from memory_hygiene.merge.propose.agenda import make_agenda
from memory_hygiene.merge.review import Review
from memory_hygiene.model import SEVERITIES, Finding
from memory_hygiene.stores.base import EditableHost

_SERIOUS = ("trust", "sensitive", "change", "loading")


def read_reviews(
    run: Run, paths: Sequence[str], every_entry: bool = False, for_merge: bool = False
) -> tuple[list[Review], list[str]]:
    """One store that fails does not stop the others: it is among the problems.

    Only `merge` finishes an interrupted merge first, and asks the judge that the settings name.
    """
    contexts, problems = find_contexts(run, paths)
    reviews = []
    for context in (one for one in contexts if paths or isinstance(one.host, EditableHost)):
        run.progress(f"Reading {context.path}")
        try:
            if for_merge:
                bookkeeping.settle(context)
            reviews.append(Review(make_agenda(context.with_default_judge() if for_merge else context, every_entry)))
        except HygieneError as error:
            problems.append(str(error))
    if not reviews and not problems:
        problems.append("no configured store can be merged. Give a path.")
    return reviews, problems


def loose_ends(review: Review, decisions: Sequence[Decision]) -> list[Finding]:
    """The errors and serious warnings that the owner must see to in some other way, worst first."""
    asked = [one for decision in decisions for one in decision.parts if one.review is review]
    answered = {(item.entry.file, item.entry.number) for one in asked for item in one.offer.items}
    files = {(one.proposal.file, rule) for one in asked for rule in one.proposal.rules if not one.offer.items}
    restored = {one.offer.restores for one in asked if one.offer.restores}
    files |= {(one.proposal.file, "over-ceiling") for one in asked if one.proposal.char_delta < 0}
    found = (
        one
        for one in review.inputs.findings
        if (one.severity == "error" or (one.severity == "warning" and one.group in _SERIOUS))
        and (one.file, one.entry) not in answered
        and (
            one.subject not in restored if one.group == "change" and one.subject else (one.file, one.rule) not in files
        )
    )
    return sorted(found, key=lambda one: SEVERITIES.index(one.severity))
