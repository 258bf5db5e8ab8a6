"""A dated log or a finished section of a Markdown file is one decision, not one for each bullet."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations.paths import note_path
from memory_hygiene.detect.stale import is_log_heading
from memory_hygiene.lang import dates
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose.compose import retrieval_test
from memory_hygiene.model import Destination, Proposal
from memory_hygiene.text.inert import one_line

_TITLE_CHARS = 60


def span_id(items: Sequence[Item]) -> str:
    return digest(*(item.id for item in items))


def _log_of(study: Study, item: Item, offer: Offer | None) -> tuple[str, ...] | None:
    """The log section of an entry that needs no decision of its own."""
    plain = not offer or all(
        not part.twin and part.route in (None, "handoff", "postmortem") for part in offer.all_parts
    )
    if item.may_edit_wording and plain and not item.suspect and not item.masked.secrets and not item.entry.link:
        for depth, heading in enumerate(item.entry.headings, 1):
            if is_log_heading(heading, study.today):
                return item.entry.file, *item.entry.headings[:depth]
    return None


def _lines(study: Study, items: list[Item]) -> Iterator[str]:
    """The entries as they stood, so that the note reads as the section did."""
    header = ""
    for item in items:
        if item.entry.kind == "row":
            if item.entry.context != header:
                header = item.entry.context
                yield f"\n{study.masker(header).text}\n|{' --- |' * max(1, header.count('|') - 1)}"
            yield item.text
        else:
            yield item.text if item.entry.kind == "code" else f"- {item.text}"


def _section(study: Study, title: str, items: list[Item], cuts: Mapping[Item, Offer]) -> Offer:
    offers = [cuts[item] for item in items if item in cuts]
    afters = tuple(cuts[item].proposal.after if item in cuts else item.text for item in items)
    told = [item for item in items if item in cuts and cuts[item].proposal.destinations]
    destinations: tuple[Destination, ...] = ()
    if told:
        days = [when.day for when in dates.find(title, study.today)]
        days += [part.day for offer in offers for part in offer.all_parts]
        path = note_path(study, "postmortem", title, next(filter(None, days), None))
        destinations = (Destination("postmortem", path, "\n".join([title, *_lines(study, told)])),)
    rescued = [after for after in afters if after]
    reason = f"The section “{one_line(title, _TITLE_CHARS)}” tells what happened or how things stood at one time."
    reason += f" What lasts in it stays: {len(rescued)} of {len(items)} entries." if rescued else ""
    proposal = Proposal(
        "", "TRIM" if rescued else "MOVE" if told else "REMOVE", True, "section",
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
