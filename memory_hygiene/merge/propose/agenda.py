"""Propose: one proposal for each entry that has something to decide."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.context import StoreContext
from memory_hygiene.merge.edits.choice import Choice, OwnOffers, choose
from memory_hygiene.merge.edits.offer import Dispute, Offer
from memory_hygiene.merge.edits.vouching import vouchers
from memory_hygiene.merge.propose import dedupe, settle
from memory_hygiene.merge.propose.across import across_offers
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.merge.propose.drafts import add_keeps, overridden, read_drafts
from memory_hygiene.merge.propose.files import file_offers
from memory_hygiene.merge.propose.remainder import readable
from memory_hygiene.merge.propose.restores import growth, restore_offers, with_room
from memory_hygiene.merge.propose.room import make_room
from memory_hygiene.merge.propose.safety import is_recommended
from memory_hygiene.merge.propose.sections import join_sections
from memory_hygiene.merge.read import MergeInput, read_input
from memory_hygiene.model import Category, Cut, Draft, Plan, Proposal, Rejected, Span
from memory_hygiene.text.spans import SpanSet, union


@dataclass(slots=True)
class Agenda:
    """All that one morning has to decide."""

    inputs: MergeInput
    composer: Composer
    offers: list[Offer] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)

    @property
    def basis(self) -> str:
        return f"{digest(self.inputs.context.path)}-{self.inputs.study.ledger.merge_count}"

    def choose(self, proposals: Sequence[Proposal]) -> list[Choice]:
        sides = [side for dispute in self.disputes for side in dispute.sides]
        return choose(OwnOffers(self.inputs.study, self.offers, sides, self.composer.keep), proposals)

    def plan(self) -> Plan:
        study = self.inputs.study
        proposals = tuple(offer.public() for offer in self.offers)
        store, exact = study.store, self.inputs.context.run.tokenizer.exact
        remarks, rejected = tuple(self.remarks), tuple(self.rejected)
        return Plan(store.path, store.host, study.today, proposals, self.basis, remarks, exact, rejected)


# Where two cuts claim the same words, the earlier kind has them. What a skill has is removed, not moved again.
_FIRST = (Category.SENSITIVE, Category.POISON, Category.COVERED)
# Only the owner can decide these, so each is offered by itself, weightiest first.
_ALONE = (Category.DRIFT, Category.PERSONAL)
_LAST = (Category.DETAIL, Category.MISFILED)
_UNSAFE = (Category.SENSITIVE, Category.POISON)


def _apart(cuts: list[Cut]) -> list[Cut]:
    chosen: list[Cut] = []
    taken = SpanSet()
    for cut in sorted(dict.fromkeys(cuts), key=lambda cut: (cut.category not in _FIRST, not cut.twin)):
        if spans := tuple(span for span in cut.spans if cut.category in _UNSAFE or not taken.touches(span)):
            chosen.append(replace(cut, spans=spans))
            taken.add(spans if cut.category is not Category.STAMP else ())
    return chosen


def _certain(item: Item, cuts: list[Cut]) -> list[Cut]:
    """Poison is always among them: a proposal that left it in would show it to whoever reads the plan."""
    unsafe = [cut for cut in cuts if cut.category in _UNSAFE]
    return _apart([*unsafe, *readable(item, [cut for cut in cuts if is_recommended(item.entry.file, item, [cut])])])


def _size(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in union(spans))


def _offer(composer: Composer, item: Item, cuts: list[Cut], claim: Offer | None) -> Offer | None:
    """What is safe comes first and by itself, unless it is the lesser part of a stale whole."""
    inputs = composer.inputs
    certain = _certain(item, cuts)
    urgent = inputs.raised(item, "secret") or any(cut.category in _UNSAFE for cut in certain)
    stale = _size(stretch.span for stretch in item.reading.cuts if stretch.likely)
    lesser = 4 * stale > len(item.text) and 2 * _size(span for cut in certain for span in cut.spans) < stale
    if urgent or (certain and not lesser):
        return composer.offer(item, certain)
    if claim:
        return claim
    alone = [[cut] for kind in _ALONE for cut in cuts if cut.category is kind]
    together = _apart([cut for cut in cuts if cut.category not in (*_ALONE, *_LAST)])
    last = [[cut] for kind in _LAST for cut in cuts if cut.category is kind]
    for some in (*alone, together, *last):
        if some := readable(item, some):
            return composer.offer(item, some)
    flags = [flag for flag in inputs.flags(item) if flag.rule != "disagrees"]  # that has proposals of its own
    if any(flag.severity != "note" or flag.rule == "unreviewed" for flag in flags):
        return composer.keep(item)
    return None


def _unanswered(inputs: MergeInput) -> Iterator[str]:
    """What stands in the way of a merge, or is beyond one."""
    for finding in inputs.findings:
        if finding.rule == "interrupted-merge":
            yield f"A merge was interrupted, so the files may be half changed. {finding.message}"
        elif finding.rule == "merge-conflict":
            yield f"{finding.file}: {finding.message} Until then it is not tidied."
        elif finding.rule == "cut-off" and not finding.cuts:
            yield f"{finding.file}: {finding.message} If the proposals are not enough, shorten or join entries by hand."
    for item in inputs.study.items:
        if inputs.study.is_protected(item) and (item.suspect or item.masked.secrets):
            yield f"{item.label} holds a secret or possible poison, but is pinned. `pin --remove` lets a merge mend it."


def _outside_conflicts(inputs: MergeInput, offers: list[Offer]) -> list[Offer]:
    """The copy that a change relies on may be on the side of a git conflict that the owner drops."""
    files = {finding.file for finding in inputs.findings if finding.rule == "merge-conflict"}
    return [
        offer
        for offer in offers
        if files.isdisjoint([offer.proposal.file, *(cut.twin.file for cut in offer.all_cuts if cut.twin)])
        or offer.proposal.category in (Category.SECRET, Category.POISON)
    ]


def propose(
    inputs: MergeInput, measure: bool = True, every_entry: bool = False, drafts: Sequence[Draft] = ()
) -> Agenda:
    """`apply` needs no deltas, and holds the agent's lock while it proposes."""
    study, composer = inputs.study, Composer(inputs)
    agenda = Agenda(inputs, composer)
    damaged = {document.name for document in study.store.documents if document.damage}
    agenda.remarks += [
        f"{name} is not valid UTF-8, so it is left alone. `audit` says how to convert it." for name in sorted(damaged)
    ]
    agenda.remarks += _unanswered(inputs)
    damaged |= {document.name for document in study.store.documents if document.generated}
    found = {item: cuts for item in study.items if (cuts := [cut for flag in inputs.flags(item) for cut in flag.cuts])}
    leaving = dedupe.keep_one_copy(study, found)

    restores = restore_offers(inputs)
    # An entry that is pinned, or that takes back lost words, gets no other proposal.
    spared = {*filter(study.is_protected, study.items), *(item for offer in restores for item in offer.items)}

    claims: dict[Item, Offer] = {}
    for sides in dedupe.disputes(study, found):
        if not any(item.entry.file in damaged for item, _ in sides):
            older, newer = (
                composer.offer(item, _apart([cut, *_certain(item, leaving.get(item, []))])) for item, cut in sides
            )
            if spared.isdisjoint(item for item, _ in sides):
                agenda.disputes.append(Dispute((older, newer)))
            claims = {sides[0][0]: older, sides[1][0]: newer, **claims}

    offers = {
        item: settle.vetted(inputs, offer)
        for item in study.items
        if item.entry.file not in damaged
        and item not in spared
        and (offer := _offer(composer, item, leaving.get(item, []), claims.get(item)))
    }
    overrides, agenda.rejected = read_drafts(
        composer, offers | {item: one for one in restores for item in one.items}, drafts
    )
    if judge := inputs.context.judge:
        from memory_hygiene.merge.propose.judged import ask_model

        overrides, failed = ask_model(
            composer, judge, [*join_sections(study, offers), *restores], overrides, agenda.remarks
        )
        agenda.rejected += failed
    twins = (cut.twin for offer in overrides.values() if offer for cut in offer.all_cuts)
    spared |= {*overrides, *(study.by_ref[twin] for twin in twins if twin)}
    sizes = settle.sizes_after(inputs, settle.counted_on(offers.values(), overrides))
    for document in study.store.documents:
        size = sizes.get(document.name, document.size) + growth(inputs, restores, document.name)
        if remark := make_room(composer, offers, document, size, spared):
            agenda.remarks.append(remark)
    joined = overridden([*join_sections(study, offers)], overrides, study.items)
    joined = add_keeps(composer, joined) if every_entry else joined
    joined = [offer for offer in joined if not any(offer.items == one.items for one in restores)]
    made = _outside_conflicts(inputs, [*restores, *joined, *file_offers(inputs)])
    agenda.offers = list(with_room(inputs, settle.settled(composer, made, measure)))
    agenda.offers += _outside_conflicts(inputs, list(across_offers(composer, len(agenda.offers) + 1)))
    return agenda


def make_agenda(context: StoreContext, every_entry: bool = False, drafts: Sequence[Draft] = ()) -> Agenda:
    """Read and propose. A judge's answers are saved, so that `apply`, which asks no model, knows them."""
    inputs = read_input(context)
    context.connect_judge()
    agenda = propose(inputs, every_entry=every_entry, drafts=drafts)
    if context.judge or drafts:
        study = agenda.inputs.study
        context.cache.vouched = vouchers(study, context.cache.vouched, agenda.offers)
        with context.folder.lock(context.settings.lock_timeout):
            ledger = context.ledger()
            context.save_cache(ledger)
            for item in study.items:
                if item.id in ledger.entries or item.record.keys() & {"withheld", "malicious"}:
                    ledger.entries[item.id] = item.record
            ledger.save(context.folder.ledger)
    return agenda
