"""The morning walk in a terminal: Read, Propose, Dedupe, Commit."""

from memory_hygiene.cli import console
from memory_hygiene.cli.keys import press
from memory_hygiene.cli.outcome import show_batch, show_fill
from memory_hygiene.cli.walk import frame
from memory_hygiene.cli.walk.dispute import ask_dispute
from memory_hygiene.cli.walk.proposal import ask_offer
from memory_hygiene.context import StoreContext, quoted
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge import bookkeeping
from memory_hygiene.merge.commit import Applied, Mode, commit
from memory_hygiene.merge.edits.batch import prepare
from memory_hygiene.merge.edits.offer import Dispute
from memory_hygiene.merge.propose.agenda import make_agenda
from memory_hygiene.merge.review import Question, Review
from memory_hygiene.report import words
from memory_hygiene.report.terminal import show_finding


def _read(review: Review) -> None:
    inputs = review.agenda.inputs
    study, screen = inputs.study, frame.step("Read")
    audited = f"last audit {study.ledger.last_audit[:10]}" if study.ledger.last_audit else "never audited"
    screen.add((quoted(inputs.context.path), "bold"), (f"  {study.store.host}, {audited}", "dim"), hang=2)
    show_fill(screen, study, study)
    screen.blank()
    dropped = f" Flags of the last report that no longer hold: {inputs.dropped}." * bool(inputs.dropped)
    resumed = f", {len(review.answers)} of them answered earlier" * bool(review.answers)
    screen.add(f"The live files have {words.tally(inputs.findings)}.{dropped}")
    decisions = f"{words.counted(len(review.questions), 'decision')} to make{resumed}."
    screen.add(decisions if review.questions else "Nothing to decide.")
    for finding in inputs.findings:
        # No proposal answers these.
        if finding.entry is None and finding.severity != "note" and finding.group in ("change", "trust", "sensitive"):
            screen.blank()
            screen.add((finding.file, "bold"))
            show_finding(screen, finding)
    for remark in review.agenda.remarks:
        screen.blank()
        screen.add(remark)
    console.write(screen.take())


def _confirm(review: Review) -> tuple[str, bool]:
    """The last key, and whether the owner was shown a loss."""
    inputs, screen = review.agenda.inputs, frame.step("Commit")
    ways_out = {"b": "back", "q": "quit"}
    try:
        batch = prepare(inputs, review.choices())
    except RefusedError as error:
        screen.add(("This cannot be applied: ", "error"), str(error))
        console.write(screen.take())
        return press(ways_out), False
    if not batch.memory and not batch.others:
        console.write(screen.take())
        return "y", False
    show_batch(screen, batch, bookkeeping.outcome_of(inputs.context, inputs.study, batch.memory))
    frame.show_losses(screen, batch.losses)
    screen.blank()
    console.write(screen.take())
    changes = words.counted(sum(choice.proposal.action != "KEEP" for choice in batch.choices), "change")
    return press({"y": f"apply {changes}{', with that loss' * bool(batch.losses)}", **ways_out}), bool(batch.losses)


def _ask(review: Review, question: Question) -> str:
    review.seen.update(item.id for item in question.items)
    if isinstance(question.subject, Dispute):
        return ask_dispute(review, question, question.subject)
    return ask_offer(review, question, question.subject)


def _decide(review: Review) -> bool | None:
    """Ask until the owner confirms. Returns whether they accepted a loss, or None if they quit."""
    questions, end = review.questions, len(review.questions)

    def first_open(start: int) -> int:
        return next((n for n in range(start, end) if questions[n].key not in review.answers), end)

    position = first_open(0)
    while True:
        key, loss = _confirm(review) if position == end else (_ask(review, questions[position]), False)
        if key in "yq":
            return loss if key == "y" else None
        steps = {"b": max(position - 1, 0), "c": end, "r": first_open(position)}
        position = steps.get(key, first_open(position + 1))


def walk(context: StoreContext, direct: bool, via_agent: bool) -> Applied | None:
    bookkeeping.settle(context)
    review = Review(make_agenda(context))
    _read(review)
    loss = None
    try:
        loss = _decide(review) if review.questions else False
    finally:
        if loss is None:
            saved = f" Your {words.counted(len(review.answers), 'answer')} will be here next time."
            console.say(f"\nNothing was changed.{saved * bool(review.answers)}")
    if loss is None:
        return None
    shown = [one["id"] for one in review.agenda.inputs.study.ledger.losses]
    mode = Mode(allow_loss=loss, direct=direct, via_agent=via_agent)
    return commit(context, review.agenda.plan(), review.proposals(), mode, review.seen, shown)
