"""Asks which of two or more statements is true now."""

from memory_hygiene.cli import console
from memory_hygiene.cli.keys import press
from memory_hygiene.cli.walk.frame import Frame
from memory_hygiene.cli.walk.group import show_change
from memory_hygiene.context import quoted
from memory_hygiene.merge.decisions import Decision
from memory_hygiene.merge.review import kept, record
from memory_hygiene.report import words
from memory_hygiene.report.screen import Screen
from memory_hygiene.text.inert import one_line


def _show_side(screen: Screen, key: str, side: Decision, stores: bool) -> None:
    first = side.questions[0]
    screen.blank()
    if stays := first.review.inputs.study.by_id.get(first.proposal.twin_hash or ""):
        screen.add((f"[{key}] ", "key"), (one_line(stays.text, 400), "bold"), hang=4)
        screen.add((f"{one_line(stays.label)}, {words.age(stays)}", "dim"), indent=4)
    else:
        screen.add((f"[{key}] ", "key"), (one_line(first.proposal.after or "", 400), "bold"), hang=4)
    for question in side.questions:
        where = f"{quoted(question.review.context.path)} " * stores + one_line(words.where(question.proposal))
        show_change(screen, question, (f"    changes {where}: ", "dim"), hang=4)


def ask_rivals(frame: Frame) -> str:
    sides = {str(n): side for n, side in enumerate([frame.decision, *frame.decision.rivals][:9], 1)}
    screen = frame.screen(title="These cannot be true together. Which is true now?")
    stores = len({review for side in sides.values() for review in side.reviews}) > 1
    for key, side in sides.items():
        _show_side(screen, key, side, stores)
    screen.blank()
    console.write(screen.take())
    key = press({**{key: f"{key} is true" for key in sides}, "k": "keep them all as they are", **frame.ways_on})
    if key in sides or key in "ks":
        questions = [one for side in sides.values() for one in side.questions]
        chosen = {one: one.proposal for one in sides[key].questions} if key in sides else {}
        record({one: kept(one.proposal) if key == "k" else chosen.get(one) for one in questions})
    return key
