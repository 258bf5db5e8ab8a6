"""What every screen of the walk has: its step, the running total, and the ways on."""

from collections.abc import Sequence

from memory_hygiene.cli import console
from memory_hygiene.context import quoted
from memory_hygiene.merge.decisions import Decision
from memory_hygiene.merge.edits.batch import memory_edits
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import lay_out
from memory_hygiene.merge.review import Review
from memory_hygiene.report.screen import Screen, Segment
from memory_hygiene.text.inert import one_line

STEPS = ("Read", "Propose", "Dedupe", "Commit")
WAYS_ON = {"s": "skip", "b": "back", "c": "go to commit", "q": "quit"}


def step(name: str, detail: str = "") -> Screen:
    screen = console.screen()
    trail: list[Segment] = []
    for one in STEPS:
        trail += [(f"[{one}]", "key") if one == name else (one, "dim"), (" > " * (one != STEPS[-1]), "dim")]
    trail.append((f"  {detail} " if detail else " ", ""))
    rule = "─" * ((screen.width or 80) - 3 - sum(len(text) for text, _ in trail))
    screen.add("")
    screen.add(("── ", "dim"), *trail, (rule, "dim"), wrap=False)
    return screen


class Frame:
    """The head of one decision's screens."""

    def __init__(self, decision: Decision, place: str, name_store: bool, bulk: int) -> None:
        self.decision, self._place, self._name_store = decision, place, name_store
        self.ways_on = WAYS_ON | ({"r": f"approve all {bulk} recommended"} if bulk > 1 else {})

    def screen(self, detail: str = "", title: str | None = None) -> Screen:
        screen = step(self.decision.kind.step, f"{self._place}{detail}")
        if title != "":
            screen.add((title or self.decision.title, "bold"))
        if self._name_store:
            screen.add((" and ".join(quoted(one.context.path) for one in self.decision.reviews), "dim"))
        return screen


def show_total(screen: Screen, review: Review, choices: Sequence[Choice], files: Sequence[str]) -> None:
    """The size of these files, with every change approved so far and the one on the screen."""
    inputs = review.inputs
    store = inputs.study.store
    changed = {one.name: one for one in lay_out(inputs.host, store, memory_edits(inputs, choices))}
    for document in (changed.get(one.name, one) for one in store.documents if one.name in files and one.loaded):
        over = document.limit is not None and document.size > document.limit
        size = f"{document.size:,}/{document.limit:,}" if document.limit else f"{document.size:,} chars"
        screen.field(one_line(document.name), "with your answers and this: ", (size, "error" if over else "bold"))


def show_losses(screen: Screen, losses: Sequence[str]) -> None:
    if losses:
        screen.blank()
        screen.add(("The agent would lose this lasting text. Only the history would have it:", "error"))
        for loss in losses:
            screen.add(loss, indent=2, hang=2)
