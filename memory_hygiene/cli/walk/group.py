"""Asks about several proposals at once. Any of them can be picked out."""

from contextlib import suppress

from memory_hygiene.cli import console
from memory_hygiene.cli.keys import press
from memory_hygiene.cli.walk.frame import Frame, show_total
from memory_hygiene.cli.walk.proposal import ask_proposal
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.review import Question, kept, record
from memory_hygiene.report.changes import brief_diff
from memory_hygiene.report.screen import Screen, Segment
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.pointer import is_pointer

_DIGITS = "123456789"
_SAFE_SHOWN = 4  # of a decision that is safe unread


def show_change(screen: Screen, question: Question, *lead: Segment, hang: int = 5) -> None:
    """One proposal in a line or a few, as the owner has it now."""
    proposal = question.answer if question.answer and question.answer.action != "KEEP" else question.proposal
    added = " ".join(one.text for one in proposal.destinations) if not question.offer.items else ""
    after = "" if is_pointer(proposal.after or "") else proposal.after or ""
    if question.offer.items:
        screen.add(*lead, *brief_diff(proposal.before, after), hang=hang)
    else:
        screen.add(*lead, (one_line(added), "added") if added else proposal.reason, hang=hang)
    twin = question.review.inputs.study.by_id.get(proposal.twin_hash or "")
    if twin and not proposal.recommended and not proposal.group:
        screen.add((f"{one_line(twin.label)} stays: {one_line(twin.text, 300)}", "dim"), indent=hang)


def _show(frame: Frame, picked: set[Question]) -> int:
    """Returns how many it listed."""
    decision, screen = frame.decision, frame.screen()
    standing = ("Recommended.", "good") if decision.recommended else ("Your call.", "warning")
    screen.add(standing, " ", (decision.explanation, "dim"))
    screen.blank()
    shown = decision.questions[: _SAFE_SHOWN if decision.recommended and not picked else None]
    for number, question in enumerate(shown, 1):
        answer = question.answer
        state = ("kept" if answer.action == "KEEP" else "approved") if answer else "skipped" * (question in picked)
        show_change(screen, question, (f"{number:>3}  ", "key"), (f"({state}) " * bool(state), "bold"))
    if more := len(decision.questions) - len(shown):
        screen.add((f"and {more:,} more", "dim"), indent=5)
    for question in decision.needs:
        show_change(screen, question, (" and ", "key"))
    screen.blank()
    for review in decision.reviews:
        own = [one for one in decision.questions if one.review is review and one not in picked]
        with suppress(RefusedError):  # the commit says why
            choices = review.choices({one.key: one.proposal for one in own})
            show_total(screen, review, choices, [one.proposal.file for one in own])
    screen.blank()
    console.write(screen.take())
    return len(shown)


def _one_by_one(frame: Frame, questions: list[Question], picked: set[Question]) -> str:
    """The key that ended the last of them, or "u" to show the group again."""
    position, key = 0, "u"
    while 0 <= position < len(questions):
        question = questions[position]
        detail = f", entry {frame.decision.questions.index(question) + 1} of {len(frame.decision.questions)}"
        ways = {key: one for key, one in frame.ways_on.items() if key != "r"} | {"u": "up to the group"}
        if (key := ask_proposal(frame, question, ways, detail)) in "cqu":
            return key
        if key != "b":
            picked.add(question)
        position += -1 if key == "b" else 1
    return "u" if key == "b" else key


def ask_group(frame: Frame) -> str:
    questions = frame.decision.questions
    picked: set[Question] = set()  # what was answered or skipped by itself, which a key for all leaves alone
    if not all(one.answer for one in questions):
        picked |= {one for one in questions if one.answer}
    while rest := [one for one in questions if one not in picked]:
        listed = _show(frame, picked)
        which = f"the other {len(rest)}" if picked else f"all {len(rest)}" if len(rest) > 1 else "it"
        digits = _DIGITS[:listed] if listed > 1 else ""
        keys = {"a": f"approve {which}", "k": f"keep {which}", "o": "open one by one"}
        ways = {key: one for key, one in frame.ways_on.items() if key != "r" or not picked}
        key = press(keys | ways, dict.fromkeys(digits, "pick one out"))
        if key == "o" or key in digits:
            key = _one_by_one(frame, questions if key == "o" else [questions[int(key) - 1]], picked)
            if key in "cq":
                return key
            continue
        if key in "aks":
            record({one: {"a": one.proposal, "k": kept(one.proposal)}.get(key) for one in rest})
        return key
    return "s"
