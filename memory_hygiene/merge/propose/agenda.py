"""Propose: one proposal for each entry that has something to decide."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.context import StoreContext
from memory_hygiene.merge.edits.offer import Dispute, Offer, Part
from memory_hygiene.merge.propose import dedupe, reasons, settle
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.merge.propose.files import file_offers
from memory_hygiene.merge.propose.judged import add_judged
from memory_hygiene.merge.propose.room import make_room
from memory_hygiene.merge.propose.sections import join_sections
from memory_hygiene.merge.read import MergeInput, read_input
from memory_hygiene.model import Plan
from memory_hygiene.text.spans import touches


@dataclass(slots=True)
class Agenda:
    """All that one morning has to decide."""

    inputs: MergeInput
    composer: Composer
    offers: list[Offer] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def basis(self) -> str:
        return f"{digest(self.inputs.context.path)}-{self.inputs.study.ledger.merge_count}"

    def plan(self) -> Plan:
        study = self.inputs.study
        proposals = tuple(offer.public() for offer in self.offers)
        store, exact = study.store, self.inputs.context.run.tokenizer.exact
        return Plan(store.path, store.host, study.today, proposals, self.basis, tuple(self.remarks), exact)


def _apart(parts: list[Part]) -> list[Part]:
    """Where two parts claim the same words, the earlier has them."""
    chosen: list[Part] = []
    for part in parts:
        taken = [span for other in chosen if other.category != "stamp" for span in other.spans]
        spans = tuple(span for span in part.spans if part.category == "poison" or not touches(span, taken))
        if spans:
            chosen.append(replace(part, spans=spans))
    return chosen


def _gather(inputs: MergeInput) -> dict[Item, list[Part]]:
    covered = dedupe.covered_parts(inputs)
    leaving = {}
    for item in inputs.study.items:
        # Text that a skill already has is removed, not moved a second time, so that reason comes first.
        parts = [*reasons.unsafe_parts(inputs, item), *covered.get(item, ()), *reasons.tidy_parts(inputs, item)]
        if parts:
            leaving[item] = parts
    repeats = dedupe.exact_repeats(inputs)
    leaving |= {item: [part] for item, part in repeats.items()}
    for item, parts in dedupe.repeat_parts(inputs, leaving).items():
        if item not in repeats:
            leaving.setdefault(item, []).extend(parts)
    return leaving


def _certain(parts: list[Part]) -> list[Part]:
    """Poison is always among them: a proposal that left it in would show it to whoever reads the plan."""
    return _apart([part for part in parts if part.sure or part.category in ("poison", "sensitive")])


def _offer(composer: Composer, item: Item, parts: list[Part], claim: Offer | None) -> Offer | None:
    inputs = composer.inputs
    if (certain := _certain(parts)) or inputs.raised(item, "secret"):
        return composer.offer(item, certain)
    if claim:
        return claim
    optional = next(reasons.optional_parts(inputs, item), None)
    if doubtful := [optional] if optional else _apart(parts):
        return composer.offer(item, doubtful)
    if any(flag.severity != "note" or flag.rule == "unreviewed" for flag in inputs.flags(item)):
        return composer.keep(item)
    return composer.offer(item, [misfiled]) if (misfiled := reasons.misfiled_part(inputs, item)) else None


def _unanswered(inputs: MergeInput) -> Iterator[str]:
    """What stands in the way of a merge, or is beyond one."""
    for finding in inputs.findings:
        if finding.rule == "interrupted-merge":
            yield f"These proposals are for half-merged files. {finding.message}"
        elif finding.rule == "cut-off":
            yield f"{finding.file}: {finding.message} What no proposal here mends, shorten or join by hand."


def propose(inputs: MergeInput, measure: bool = True) -> Agenda:
    """`apply` needs no deltas, and holds the agent's lock while it proposes."""
    study, composer = inputs.study, Composer(inputs)
    agenda = Agenda(inputs, composer)
    damaged = {document.name for document in study.store.documents if document.damage}
    agenda.remarks += [
        f"{name} is not valid UTF-8, so it is left alone. `audit` says how to convert it." for name in sorted(damaged)
    ]
    agenda.remarks += _unanswered(inputs)
    leaving = _gather(inputs)

    claims: dict[Item, Offer] = {}
    for sides in dedupe.disputed_parts(inputs):
        if not any(item.entry.file in damaged for item, _ in sides):
            older, newer = (
                composer.offer(item, _apart([part, *_certain(leaving.get(item, []))])) for item, part in sides
            )
            agenda.disputes.append(Dispute((older, newer)))
            claims = {sides[0][0]: older, sides[1][0]: newer, **claims}

    offers = {
        item: settle.vetted(inputs, offer)
        for item in study.items
        if item.entry.file not in damaged and (offer := _offer(composer, item, leaving.get(item, []), claims.get(item)))
    }
    sizes = settle.sizes_after(inputs, [offer for offer in offers.values() if offer.proposal.recommended])
    for document in study.store.documents:
        if remark := make_room(composer, offers, document, sizes.get(document.name, document.size)):
            agenda.remarks.append(remark)
    if judge := inputs.context.judge:
        add_judged(composer, judge, offers, agenda.remarks)
    agenda.offers = settle.settled(composer, [*join_sections(study, offers), *file_offers(inputs)], measure)
    return agenda


def make_agenda(context: StoreContext) -> Agenda:
    """Read and propose. A judge's answers are saved, so that `apply`, which asks no model, knows them."""
    agenda = propose(read_input(context))
    if context.judge:
        study = agenda.inputs.study
        with context.folder.lock(context.settings.lock_timeout):
            ledger = context.ledger()
            context.save_cache(ledger)
            for item in study.items:
                if item.id in ledger.entries or item.record.keys() & {"withheld", "malicious"}:
                    ledger.entries[item.id] = item.record
            ledger.save(context.folder.ledger)
    return agenda
