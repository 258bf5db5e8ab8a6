"""A dated log or a finished section of a Markdown file is one decision, not one for each bullet."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from memory_hygiene.analysis.gate import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations.paths import note_path
from memory_hygiene.merge.compose import retrieval_test
from memory_hygiene.merge.offer import Offer
from memory_hygiene.model import Destination, Proposal
from memory_hygiene.text.reading import is_log_heading


def span_id(items: Sequence[Item]) -> str:
    return digest(*(item.id for item in items))


def _log_of(study: Study, item: Item, offer: Offer | None) -> tuple[str, ...] | None:
    """The log section of an entry that needs no decision of its own."""
    plain = not offer or all(
        not part.twin and part.route in (None, "handoff", "postmortem") for part in offer.all_parts
    )
    if item.tidy and plain and not item.suspect and not item.masked.secrets and not item.entry.link:
        for depth, heading in enumerate(item.entry.headings, 1):
            if is_log_heading(heading, study.today):
                return item.entry.file, *item.entry.headings[:depth]
    return None


def _section(study: Study, title: str, items: list[Item], cuts: Mapping[Item, Offer]) -> Offer:
    offers = [cuts[item] for item in items if item in cuts]
    afters = tuple(cuts[item].proposal.after if item in cuts else item.text for item in items)
    routed = [destination for offer in offers for destination in offer.proposal.destinations]
    destinations: tuple[Destination, ...] = ()
    if routed:
        day = next((part.day for offer in offers for part in offer.all_parts if part.day), None)
        lines = [f"- {destination.text}".replace("\n", "\n  ") for destination in routed]
        path = note_path(study, "postmortem", title, day)
        destinations = (Destination("postmortem", path, "\n".join([title, *lines])),)
    rescued = [after for after in afters if after]
    reason = f"A log of finished work. Lasting lines that stay: {len(rescued)}."
    proposal = Proposal(
        "", "TRIM" if rescued else "MOVE" if routed else "REMOVE", True, "section",
        items[0].entry.file, items[0].entry.number, span_id(items), "\n".join(item.text for item in items),
        "\n".join(rescued) or None, reason, destinations, questions=offers[0].proposal.questions,
        retrieval_test=retrieval_test(destinations), last_entry=items[-1].entry.number,
        rules=tuple(dict.fromkeys(rule for offer in offers for rule in offer.proposal.rules)),
    )  # fmt: skip
    return Offer(proposal, tuple(items), afters, tuple(cuts[item].parts[0] if item in cuts else () for item in items))


def join_sections(study: Study, offers: Mapping[Item, Offer]) -> Iterator[Offer]:
    for log, group in groupby(study.items, lambda item: _log_of(study, item, offers.get(item))):
        items = list(group)
        cuts = {item: offers[item] for item in items if item in offers and offers[item].proposal.recommended}
        if log and len(cuts) > 1:
            yield _section(study, study.masker(log[-1]).text, items, cuts)
        else:
            yield from (offers[item] for item in items if item in offers)
