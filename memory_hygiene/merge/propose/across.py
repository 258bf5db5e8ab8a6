"""Proposals that come from setting stores beside each other. Only the owner can decide them."""

from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.merge.edits.across import kept_as, with_value
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose.compose import Composer, retrieval_test
from memory_hygiene.model import Category, Destination
from memory_hygiene.text.inert import one_line


def _updates(composer: Composer) -> Iterator[Offer]:
    """One for each value that another store has. Those that give the same value are one decision."""
    study = composer.study
    for found in study.disagreements:
        item, (start, end) = study.by_id[found.item_id], found.span
        keep = kept_as(composer.keep(item), Category.DISAGREEMENT)
        for rival in found.rivals if composer.inputs.raised(item, "disagrees") else ():
            if offer := with_value(keep, item.text[:start] + rival.spelled + item.text[end:]):
                reason = f"{rival.place} says “{one_line(rival.clause, 120)}”. Approve this only if that is true now."
                yield offer.changed(reason=study.masker(reason).text, group=f"{found.topic}/{digest(rival.value)}")


def _moves_to_global(composer: Composer) -> Iterator[Offer]:
    """An index line stays, since its topic file would go with it."""
    study = composer.study
    for found in study.shared_rules:
        item, document = study.by_id[found.item_id], study.store.document(study.store.global_file or "")
        if document and composer.inputs.raised(item, "shared-rule"):
            after, to_global = (
                item.text if item.entry.link else None,
                (Destination("memory", document.name, found.text),),
            )
            yield replace(kept_as(composer.keep(item), Category.SHARED_RULE), afters=(after,)).changed(
                action="MOVE",
                after=after,
                reason=f"{found.projects} projects have this rule. In {document.name} it holds for all of them.",
                destinations=to_global,
                risk="medium",
                retrieval_test=retrieval_test(to_global),
                group=digest(found.text),
            )


def across_offers(composer: Composer, first_number: int) -> Iterator[Offer]:
    study, count = composer.study, composer.inputs.context.run.tokenizer.count
    fixed = {document.name for document in study.store.documents if document.damage or document.generated}
    offers = (*_updates(composer), *_moves_to_global(composer))
    allowed = (one for one in offers if one.proposal.file not in fixed and not study.is_protected(one.items[0]))
    for number, offer in enumerate(allowed, first_number):
        old, new = offer.proposal.before, offer.proposal.after or ""
        yield offer.changed(id=f"p{number}", char_delta=len(new) - len(old), token_delta=count(new) - count(old))
