"""Asks which of two entries is true now."""

from memory_hygiene.cli import console
from memory_hygiene.cli.keys import press
from memory_hygiene.cli.walk import frame
from memory_hygiene.merge.edits.offer import Dispute, Offer
from memory_hygiene.merge.review import Question, Review, kept
from memory_hygiene.model import Category
from memory_hygiene.report import words
from memory_hygiene.report.screen import Screen
from memory_hygiene.text.inert import one_line


def _column(number: int, side: Offer, width: int, colour: bool) -> Screen:
    item, column = side.items[0], Screen(width, colour)
    column.add((f"[{number}] ", "key"), (one_line(item.label), "bold"))
    column.add((words.age(item), "dim"))
    claim = [span for cut in side.cuts[0] if cut.category is Category.CONTRADICTION for span in cut.spans]
    column.add(*((text, "marked" if hit else "") for text, hit in words.marked(item.text, claim)))
    return column


def ask_dispute(review: Review, question: Question, dispute: Dispute) -> str:
    screen = frame.question_step(review, question)
    screen.add(("These cannot both be true. Which is true now?", "bold"))
    screen.add(("The marked words of the other go to the history.", "dim"))
    screen.blank()
    width = ((screen.width or 80) - 5) // 2
    screen.side_by_side(*(_column(n, side, width, screen.colour) for n, side in enumerate(dispute.sides, 1)))
    screen.blank()
    console.write(screen.take())
    key = press({"1": "1 is true", "2": "2 is true", "k": "keep both", **frame.WAYS_ON})
    if key in "12":
        review.answer(question, review.without_claim(question, dispute.sides[key == "1"]))
    elif key in "ks":
        review.answer(question, kept(dispute.sides[0].proposal) if key == "k" else None)
    return key
