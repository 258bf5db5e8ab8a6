"""A dated log or a finished section of a Markdown file is one decision, not one for each bullet."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations.paths import note_path
from memory_hygiene.detect.stale import is_log_heading, read
from memory_hygiene.lang import dates
from memory_hygiene.merge.edits.offer import Offer, span_id
from memory_hygiene.merge.propose.compose import retrieval_test
from memory_hygiene.model import Category, Destination, Proposal
from memory_hygiene.text.inert import one_line

_TITLE_CHARS = 60


_STALE = (Category.EVENT, Category.STATUS, Category.PASSING, Category.EXPIRED, Category.VERSION, Category.DEBRIS)


def _is_plain(item: Item, offer: Offer | None) -> bool:
    """Whether an entry needs no decision of its own."""
    stale = not offer or all(cut.category in (*_STALE, Category.STAMP) for cut in offer.all_cuts)
    return stale and not (item.pinned or item.suspect or item.masked.secrets or item.entry.link)


def _log_of(study: Study, item: Item) -> tuple[str, ...] | None:
    depths = (at for at, heading in enumerate(item.entry.headings, 1) if is_log_heading(heading, study.today))
    depth = next(depths, 0)
    return (item.entry.file, *item.entry.headings[:depth]) if depth else None


def _is_rule(study: Study, lead: Item) -> bool:
    return any(clause.standing for clause in read(lead.text, study.today).clauses)


def _lists(study: Study, items: Sequence[Item]) -> Iterator[tuple[Item, list[Item]]]:
    """Each lead-in that says nothing by itself, with the entries that it announces."""
    for at, lead in enumerate(items):
        end = at + 1
        while lead.entry.kept_by_host and end < len(items) and lead.entry.text in items[end].entry.context:
            end += 1
        if end > at + 1 and not _is_rule(study, lead):
            yield lead, list(items[at + 1 : end])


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


def _section(study: Study, title: str, items: list[Item], chosen: Mapping[Item, Offer]) -> Offer:
    offers = [chosen[item] for item in items if item in chosen]
    afters = {item: chosen[item].proposal.after if item in chosen else item.text for item in items}
    emptied = [lead for lead, held in _lists(study, items) if not any(afters[item] for item in held)]
    afters |= dict.fromkeys(emptied)
    told = [item for item in items if item in emptied or (item in chosen and chosen[item].proposal.destinations)]
    destinations: tuple[Destination, ...] = ()
    if told:
        days = [when.day for when in dates.find(title, study.today)]
        days += [cut.day for offer in offers for cut in offer.all_cuts]
        path = note_path(study, "postmortem", title, next(filter(None, days), None))
        lines = [*_lines(study, [item for item in told if item.text != title])]
        destinations = (Destination("postmortem", path, "\n".join([title, *lines])),)
    rescued = [after for after in afters.values() if after]
    reason = f"The section “{one_line(title, _TITLE_CHARS)}” reports what happened, or how things stood on one day."
    reason += f" Of its {len(items)} entries, {len(rescued)} still hold and stay." if rescued else ""
    recommended = all(offer.proposal.recommended for offer in offers)
    proposal = Proposal(
        "", "TRIM" if rescued else "MOVE" if told else "REMOVE", recommended, Category.SECTION,
        items[0].entry.file, items[0].entry.number, span_id(items), "\n".join(item.text for item in items),
        "\n".join(rescued) or None, reason, destinations, risk="low" if recommended else "medium",
        questions=offers[0].proposal.questions, retrieval_test=retrieval_test(destinations),
        last_entry=items[-1].entry.number,
        rules=tuple(dict.fromkeys(rule for offer in offers for rule in offer.proposal.rules)),
    )  # fmt: skip
    cuts = tuple(chosen[item].cuts[0] if item in chosen else () for item in items)
    return Offer(proposal, tuple(items), tuple(afters.values()), cuts)


def _joined(study: Study, title: str, items: list[Item], offers: Mapping[Item, Offer]) -> Iterator[Offer]:
    """If most of a section is safe to cut, that part is recommended. Else all of it is offered."""
    stale = {item: offers[item] for item in items if item in offers and offers[item].proposal.action != "KEEP"}
    safe = {item: offer for item, offer in stale.items() if offer.proposal.recommended}
    if len(stale) > 1 or (stale and items[0].entry.kept_by_host):
        yield _section(study, study.masker(title).text, items, safe if 2 * len(safe) > len(stale) else stale)
    else:
        yield from (offers[item] for item in items if item in offers)


def join_sections(study: Study, offers: Mapping[Item, Offer]) -> Iterator[Offer]:
    keys = {item: _log_of(study, item) for item in study.items if _is_plain(item, offers.get(item))}
    for lead, held in _lists(study, study.items):
        # A lead-in must not be left without its list, so a list that leaves whole takes it along.
        leaves = all(item in keys and item in offers and not offers[item].proposal.after for item in held)
        if leaves and lead in keys and not keys[lead]:
            keys |= dict.fromkeys((lead, *held), (lead.id, lead.text))
    for key, group in groupby(study.items, keys.get):
        if key:
            yield from _joined(study, key[-1], list(group), offers)
        else:
            yield from (offers[item] for item in group if item in offers)
