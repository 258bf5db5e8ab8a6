"""The two ends of the walk: Read before the decisions, and Commit after them."""

from collections.abc import Sequence

from memory_hygiene.cli import console
from memory_hygiene.cli.keys import press
from memory_hygiene.cli.outcome import show_batch, show_fill
from memory_hygiene.cli.teach import described
from memory_hygiene.cli.walk import frame
from memory_hygiene.context import quoted
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge import bookkeeping, lessons
from memory_hygiene.merge.commit import Applied
from memory_hygiene.merge.decisions import Decision, loose_ends
from memory_hygiene.merge.edits.batch import Batch, prepare
from memory_hygiene.merge.pinning import pin_entry
from memory_hygiene.merge.review import Review
from memory_hygiene.report import words
from memory_hygiene.report.screen import Screen
from memory_hygiene.report.terminal import show_finding
from memory_hygiene.text.inert import one_line

_MOST_SHOWN = 3  # of one store's loose ends
_MOST_RULES = 2  # and of its new rules about tools
_WAYS_OUT = {"b": "back", "q": "quit"}


def _show_unanswered(screen: Screen, review: Review, decisions: Sequence[Decision]) -> None:
    findings = loose_ends(review, decisions)
    for finding in findings[:_MOST_SHOWN]:
        show_finding(screen, finding, f"{words.place(finding)}  {finding.rule}")
        review.seen_losses += [finding.subject] if finding.rule == "vanished" else []
    if len(findings) > _MOST_SHOWN:
        screen.command(
            f"and {len(findings) - _MOST_SHOWN} more: ", f"memory-hygiene audit --all {review.context.arguments}", 2
        )
    new = [item for item in review.inputs.study.items if review.inputs.raised(item, "unreviewed")]
    for item in sorted(new, key=lambda item: item.record["first_seen"], reverse=True)[:_MOST_RULES]:
        start, end = item.clauses_at((item.routing or (0, 0),))[0]
        screen.add(("New rule on using a tool: ", "dim"), one_line(item.text[start:end], 120), indent=2, hang=2)
        review.seen.add(item.id)
    for remark in review.remarks:
        screen.add((remark, "dim"), indent=2)


def read(reviews: Sequence[Review], decisions: Sequence[Decision], count: int, answered: int) -> None:
    screen = frame.step("Read")
    for review in reviews:
        study = review.inputs.study
        own = sum(review in one.reviews for one in decisions)
        screen.add(
            (quoted(review.context.path), "bold"),
            f"  {words.fills(study.store)}",
            (f"  {words.counted(own, 'decision')}" if len(reviews) > 1 else "", "dim"),
            hang=2,
        )
        _show_unanswered(screen, review, decisions)
    screen.blank()
    if dropped := sum(review.inputs.dropped for review in reviews):
        screen.add(f"No longer true since the last audit: {words.counted(dropped, 'warning')}.")
    resumed = f", {answered} of them answered earlier" * bool(answered)
    screen.add(f"{words.counted(count, 'decision')} to make{resumed}." if count else "Nothing to decide.")
    if not count and any(one.proposal.action != "KEEP" for review in reviews for one in review.questions.values()):
        screen.add(("What is left would save next to nothing. `merge --all` asks about every entry.", "dim"))
    console.write(screen.take())


def _show_batch(screen: Screen, batch: Batch, decisions: Sequence[Decision], in_full: bool) -> None:
    inputs = batch.inputs
    after = bookkeeping.outcome_of(inputs.context, inputs.study, batch.memory)
    screen.blank()
    screen.add((quoted(inputs.context.path), "bold"))
    if in_full:
        show_batch(screen, batch, after)
    else:
        for decision in decisions:
            own = [one for one in decision.questions if one.review.inputs is inputs]
            if count := sum(bool(one.answer and one.answer.action != "KEEP") for one in own):
                screen.add(f"- {decision.name}", f" (you chose {count})" * (count < len(own)), indent=2, hang=2)
        show_fill(screen, inputs.study, after, done=False)
    frame.show_losses(screen, batch.losses)


def confirm(reviews: Sequence[Review], decisions: Sequence[Decision], in_full: bool = False) -> tuple[str, set[Review]]:
    """The last key, and the stores in which the owner was shown a loss."""
    screen, batches = frame.step("Commit"), {}
    for review in (one for one in reviews if one.answers):
        try:
            batch = prepare(review.inputs, review.choices())
        except RefusedError as error:
            screen.add((f"This cannot be applied to {quoted(review.context.path)}: ", "error"), str(error))
            console.write(screen.take())
            return press(_WAYS_OUT), set()
        if batch.memory or batch.others:
            batches[review] = batch
            _show_batch(screen, batch, decisions, in_full)
    screen.blank()
    console.write(screen.take())
    if not batches:
        return "y", set()
    lossy = {review for review, batch in batches.items() if batch.losses}
    count = sum(choice.proposal.action != "KEEP" for batch in batches.values() for choice in batch.choices)
    keys = {"y": f"apply {words.counted(count, 'change')}{', with that loss' * bool(lossy)}"}
    key = press(keys | ({} if in_full else {"v": "view every change"}) | _WAYS_OUT)
    return confirm(reviews, decisions, in_full=True) if key == "v" else (key, lossy)


def offer_lessons(applied: Applied) -> None:
    context = applied.batch.inputs.context
    for lesson, count in lessons.suggestions(applied):
        screen = console.screen()
        screen.add(f"\nYou have given the same answer {count} times. Make it a lesson?")
        screen.add((described(lesson), "bold"), indent=2)
        console.write(screen.take())
        learns = press({"t": "teach it", "n": "no, and do not ask again"}) == "t"
        (lessons.learn if learns else lessons.decline)(context, lesson)


def offer_pins(applied: Applied) -> None:
    """An agent that dropped a rule once may do it again."""
    context, restores = applied.batch.inputs.context, (one for one in applied.batch.choices if one.offer.restores)
    texts = [text for one in restores for text in (one.proposal.after, *(to.text for to in one.proposal.destinations))]
    pinned = {pin["id"] for pin in context.ledger().pins}
    new = [item for item in applied.after.items if item.id not in applied.before.by_id and item.id not in pinned]
    if (back := [item for item in new if item.text in texts]) and applied.agent_edits is None:
        console.say("", "A pin makes any later change to an entry an error, with a one-step restore.")
        if press({"p": f"pin {'what' if len(back) == 1 else f'all {len(back)} that'} came back", "n": "no"}) == "p":
            for item in back:
                pin_entry(context, item.id)
