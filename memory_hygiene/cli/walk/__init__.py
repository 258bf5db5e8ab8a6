"""The morning walk in a terminal: Read, Propose, Dedupe, Commit."""

from collections.abc import Sequence

from memory_hygiene.cli import console
from memory_hygiene.cli.committing import commit_each
from memory_hygiene.cli.walk import ends
from memory_hygiene.cli.walk.frame import Frame
from memory_hygiene.cli.walk.group import ask_group
from memory_hygiene.cli.walk.proposal import ask_proposal
from memory_hygiene.cli.walk.rivals import ask_rivals
from memory_hygiene.merge.commit import Mode
from memory_hygiene.merge.decisions import Decision, find_decisions
from memory_hygiene.merge.inbox import Approval
from memory_hygiene.merge.review import Review, record
from memory_hygiene.report import words


def _is_open(decision: Decision) -> bool:
    return not any(all(one.answer for one in side.questions) for side in (decision, *decision.rivals))


def _screens(decisions: Sequence[Decision]) -> list[Decision]:
    """Rivals share the screen of the first of them."""
    screens: list[Decision] = []
    for decision in decisions:
        if not any(rival in screens for rival in decision.rivals):
            screens.append(decision)
    return screens


def _ask(screens: Sequence[Decision], position: int, several_stores: bool) -> str:
    decision = screens[position]
    safe = [one for one in screens[position:] if one.recommended and _is_open(one)]
    frame = Frame(decision, f"{position + 1} of {len(screens)}", several_stores and not decision.rivals, len(safe))
    for question in (one for side in (decision, *decision.rivals) for one in side.parts if not decision.recommended):
        question.review.seen.update(item.id for item in question.offer.items)
    if decision.rivals:
        key = ask_rivals(frame)
    elif len(decision.parts) > 1:
        key = ask_group(frame)
    else:
        key = ask_proposal(frame, decision.questions[0], frame.ways_on)
    if key == "r":
        record({one: one.answer or one.proposal for each in safe for one in each.questions})
    return key


def _decide(
    reviews: Sequence[Review], decisions: Sequence[Decision], screens: Sequence[Decision]
) -> set[Review] | None:
    """Ask until the owner confirms. Returns the stores in which they accepted a loss, or None if they quit."""
    end = len(screens)

    def first_open(start: int) -> int:
        return next((n for n in range(start, end) if _is_open(screens[n]) and not screens[n].is_needless()), end)

    position = first_open(0)
    while True:
        if position == end:
            key, lossy = ends.confirm(reviews, decisions)
        else:
            key, lossy = _ask(screens, position, len(reviews) > 1), set()
        if key in "yq":
            return lossy if key == "y" else None
        steps = {"b": max(position - 1, 0), "c": end, "r": first_open(position)}
        position = steps.get(key, first_open(position + 1))


def walk(reviews: Sequence[Review], mode: Mode, everything: bool) -> int:
    """Returns the exit status."""
    decisions = find_decisions(reviews, everything)
    screens = _screens(decisions)
    ends.read(reviews, decisions, len(screens), sum(not _is_open(one) for one in screens))
    lossy = None
    try:
        lossy = _decide(reviews, decisions, screens) if screens else set()
    finally:
        if lossy is None:
            count = sum(any(one.answer for one in decision.questions) for decision in decisions)
            console.say(
                "\nNothing was changed."
                + f" Your {words.counted(count, 'answer')} will be here next time." * bool(count)
            )
    if lossy is None:
        return 0
    approvals = [
        Approval(one.context, one.agenda.plan(), one.proposals(), sorted(one.seen), one.seen_losses, one in lossy)
        for one in reviews
        if one.answers or one.seen or one.seen_losses
    ]
    done, status = commit_each(approvals, mode)
    if screens and not any(applied.batch.choices for applied in done) and not status:
        console.say("No file changed.")
    for applied in done:
        ends.offer_pins(applied)
        ends.offer_lessons(applied)
    return status
