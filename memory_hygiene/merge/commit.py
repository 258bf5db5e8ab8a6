"""Commit: read again under the host's locks, check everything again, and apply the batch whole."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.detect.compare import missing
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge import bookkeeping, writer
from memory_hygiene.merge.edits.batch import Batch, prepare
from memory_hygiene.merge.edits.choice import NEW_PLAN, Choice
from memory_hygiene.merge.edits.layout import afters_of
from memory_hygiene.merge.edits.routes import retrieval_tests
from memory_hygiene.merge.pinning import carried_pins
from memory_hygiene.merge.propose.agenda import propose
from memory_hygiene.merge.read import read_input
from memory_hygiene.model import Category, Destination, Plan, Proposal
from memory_hygiene.night.keeping import close_waiting, save_snapshot
from memory_hygiene.state.ledger import Answers, Decision, EntryRecord, changed_ids
from memory_hygiene.text.inert import one_line

_SHORTEST_RETURN = 20  # characters: a shorter clause comes back by chance
_MOST_REMOVED = 200


@dataclass(frozen=True, slots=True)
class Mode:
    dry_run: bool = False
    allow_loss: bool = False
    direct: bool = False
    via_agent: bool = False


@dataclass(slots=True)
class Applied:
    batch: Batch
    before: Study
    after: Study
    merge_id: str | None = None  # None where nothing was written
    agent_edits: str | None = None
    retrievals: list[tuple[Proposal, Destination, str | None]] = field(default_factory=list)

    @property
    def failed_retrievals(self) -> list[str]:
        """Moved text that the agent would not find again."""
        return [f"{one.id}: {one_line(to.path)}: {obstacle}." for one, to, obstacle in self.retrievals if obstacle]


def approved(plan: Plan, ids: Sequence[str] | None) -> list[Proposal]:
    """The proposals with these ids. None approves every recommended change, and no KEEP."""
    by_id = {proposal.id: proposal for proposal in plan.proposals}
    if len(by_id) < len(plan.proposals):
        raise RefusedError("two proposals in the plan have the same id", NEW_PLAN)
    if ids is None:
        ids = [proposal.id for proposal in plan.proposals if proposal.recommended and proposal.action != "KEEP"]
    if unknown := [one for one in ids if one not in by_id]:
        raise RefusedError(f"the plan has no proposal {one_line(', '.join(unknown), 80)}", "Check the ids.")
    for proposal in (by_id[one] for one in ids if by_id[one].action != "KEEP"):
        if absent := [other for other in proposal.depends_on if other not in ids]:
            cause = f"{one_line(proposal.id, 20)} depends on {one_line(', '.join(absent), 80)}"
            raise RefusedError(cause, "Approve them together.")
    return [proposal for proposal in plan.proposals if proposal.id in ids]


def _check_origin(context: StoreContext, plan: Plan, proposals: Sequence[Proposal]) -> None:
    if plan.basis and not plan.basis.startswith(digest(context.path)):
        raise RefusedError(f"this plan was made for another store than {context.path}", NEW_PLAN)
    hashes = {proposal.entry_hash for proposal in proposals}
    for merge in context.ledger().merges if plan.basis else ():
        if merge["plan"] == plan.basis and merge["state"] != "undone" and changed_ids(merge) & hashes:
            raise RefusedError(f"this plan has been applied already, as merge {merge['id']}", NEW_PLAN)


def _decision(choice: Choice) -> Decision:
    proposal, offer = choice.proposal, choice.offer
    return Decision(
        proposal=one_line(proposal.id, 20),
        action=proposal.action,
        category=offer.proposal.category,
        file=offer.proposal.file,
        entry=offer.items[0].entry.number if offer.items else None,
        ids=list(dict.fromkeys([*(item.id for item in offer.items), proposal.entry_hash])),
        rules=list(offer.proposal.rules),
        before="\n".join(item.text for item in offer.items) or offer.proposal.before,
        after="\n".join(filter(None, afters_of(choice))) or None,
        destinations=[destination.path for destination in proposal.destinations],
    )


def _sightings(batch: Batch, after: Study, reviewed: Collection[str]) -> dict[str, EntryRecord]:
    """A trimmed entry keeps its age, and a KEEP silences the flags that it answered."""
    study, by_text = batch.inputs.study, {(item.entry.file, item.text): item for item in after.items}
    sightings: dict[str, EntryRecord] = {
        entry_id: {**study.by_id[entry_id].record, "reviewed": True} for entry_id in reviewed if entry_id in study.by_id
    }
    for choice in batch.choices:
        if choice.offer.restores and choice.proposal.action == "KEEP":
            continue  # that answer is about the lost text, and not about the entry that would have taken it
        for item, text in zip(choice.offer.items, afters_of(choice), strict=True):
            if choice.proposal.action == "KEEP":
                rules = {*item.record.get("kept", ()), *choice.offer.proposal.rules}
                rules |= {flag.rule for flag in batch.inputs.flags(item)}
                if choice.proposal.category is Category.REWORDED:
                    rules.add("near-ceiling")  # it is not changed to make room again
                sightings[item.id] = {**item.record, "reviewed": True, "kept": sorted(rules)}
            elif (
                text != item.text
                and (heir := by_text.get((item.entry.file, text or "")))
                and heir.id not in study.by_id
            ):
                sightings[heir.id] = EntryRecord(
                    first_seen=item.record["first_seen"],
                    changed=study.today.isoformat(),
                    origin=item.record.get("origin", item.id),
                    reviewed=item.id in reviewed or item.record.get("reviewed", False),
                )
    return sightings


def _removed(batch: Batch, after: Study) -> list[str]:
    """What the agent should not write again. A repeat is not among it, since memory still says that."""
    remaining = [item.text for item in after.items if item.entry.loaded]
    clauses = [
        clause.text
        for choice in batch.choices
        for item, text in zip(choice.offer.items, afters_of(choice), strict=True)
        for clause in item.reading.clauses
        if len(clause.text) >= _SHORTEST_RETURN and clause.text not in (text or "") and "[SECRET-" not in clause.text
    ]
    clauses = list(dict.fromkeys(clauses))
    return [clauses[at] for at in missing(clauses, remaining)][:_MOST_REMOVED]


def _wordings(batch: Batch) -> dict[str, str | None]:
    """By id, what each entry that is changed, restored or given up for lost will say in memory."""
    wordings: dict[str, str | None] = {}
    for choice in batch.choices:
        moved = next((one.text for one in choice.proposal.destinations if one.kind in ("memory", "topic")), None)
        afters = dict(zip(choice.offer.items, afters_of(choice), strict=True))
        wordings |= {item.id: after or moved for item, after in afters.items() if after != item.text}
        if choice.offer.restores:
            wordings[choice.offer.restores] = next(iter(afters.values()), None) or moved
    return wordings


def _check_pins(batch: Batch, reviewed: Collection[str]) -> None:
    """A plan may be older than a pin. Its own proposal for that entry then needs the owner's word."""
    for choice in batch.choices:
        proposal = choice.proposal
        unasked = proposal.recommended and proposal.category not in (Category.LASTING, Category.OTHER)
        pinned = any(map(batch.inputs.study.is_protected, choice.offer.items))
        if pinned and unasked and proposal.action != "KEEP" and proposal.entry_hash not in reviewed:
            raise RefusedError(f"{choice.label} changes a pinned entry", "Make a new plan, or approve it by its id.")


def _work_out(
    context: StoreContext, plan: Plan, proposals: Sequence[Proposal], mode: Mode, reviewed: Collection[str]
) -> Applied:
    _check_origin(context, plan, proposals)
    agenda = propose(read_input(context), measure=False)
    batch = prepare(agenda.inputs, agenda.choose(proposals))
    _check_pins(batch, reviewed)
    if batch.losses and not mode.allow_loss:
        listed = "".join(f"\n  {loss}" for loss in batch.losses)
        raise RefusedError(f"lasting text would be lost:{listed}", "\nPut it back, or repeat with --allow-loss.")
    study = agenda.inputs.study
    applied = Applied(batch, study, bookkeeping.outcome_of(context, study, batch.memory))
    if risk := writer.risks_of(study, batch.others).outside:  # we write the notes, whoever edits memory
        raise RefusedError(risk, "Make a new plan: it names a note that is safe.")
    if writer.goes_to_agent(study, batch.memory, mode.direct, mode.via_agent) and batch.memory:
        steps = context.editable.agent_edits(study.store, batch.edits)
        applied.agent_edits = writer.for_agent(study, [*batch.memory, *batch.others], steps)
    return applied


def _write(context: StoreContext, plan: Plan, applied: Applied, answers: Answers) -> str:
    batch, before, after = applied.batch, applied.before, applied.after
    close_waiting(context, before)
    left_to_agent = batch.memory if applied.agent_edits is not None else []
    merge = bookkeeping.new_merge(context, before.ledger, "merge")
    merge["plan"], merge["state"] = plan.basis, "waiting" if left_to_agent else "done"
    merge["decisions"], merge["removed"] = [*map(_decision, batch.choices)], _removed(batch, after)
    changes = batch.others if left_to_agent else [*batch.others, *batch.memory]
    bookkeeping.write(context, before, after, merge, changes, answers, left_to_agent)
    return merge["id"]


def commit(
    context: StoreContext,
    plan: Plan,
    proposals: Sequence[Proposal],
    mode: Mode,
    reviewed: Collection[str] = (),
    seen_losses: Collection[str] = (),
) -> Applied:
    """`reviewed` are the ids of the entries that the owner has seen, and `seen_losses` those of vanished ones."""
    context = context.without_judge()  # no model is asked while the agent waits for its lock
    if mode.dry_run:
        return _work_out(context, plan, proposals, mode, reviewed)
    with bookkeeping.changing(context):
        with bookkeeping.host_lock(context):
            applied = _work_out(context, plan, proposals, mode, reviewed)
            batch = applied.batch
            kept = [one for one in batch.choices if one.proposal.action == "KEEP" and not one.offer.items]
            answers: Answers = {
                "sightings": _sightings(batch, applied.after, reviewed),
                "kept_files": [one.proposal.entry_hash for one in kept if not one.offer.restores],
                "seen_losses": [*seen_losses, *(one.offer.restores for one in batch.choices if one.offer.restores)],
                "pins": carried_pins(applied.before, applied.after, _wordings(batch)),
            }
            if batch.memory or batch.others:
                applied.merge_id = _write(context, plan, applied, answers)
        if applied.merge_id:
            bookkeeping.finish(context)
        else:
            bookkeeping.remember(applied.before.ledger, answers)
            save_snapshot(context, applied.before)
    moved = [choice.proposal for choice in batch.choices if choice.proposal.destinations]
    if moved and applied.agent_edits is None:
        applied.retrievals = list(retrieval_tests(context.study(context.load(), context.ledger()), moved))
    return applied
