"""A proposal, with what the tool knows about it that a plan file does not say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory_hygiene.analysis.gate import WITHHELD
from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.model import Action, Cut, Destination, Proposal, Span
from memory_hygiene.text.spans import pieces

# Text that goes to these still has to be found again, so the loss check follows it.
LASTING_KINDS = ("skill", "fact", "project", "memory", "topic")


def span_id(items: Sequence[Item]) -> str:
    return digest(*(item.id for item in items))


def moves_lasting_text(destinations: Sequence[Destination]) -> bool:
    return any(destination.kind in (*LASTING_KINDS, "env") for destination in destinations)


def action_for(after: str | None, destinations: Sequence[Destination]) -> Action:
    if moves_lasting_text(destinations) or (destinations and not after):
        return "MOVE"
    return "TRIM" if after else "REMOVE"


@dataclass(frozen=True, slots=True)
class Offer:
    proposal: Proposal
    items: tuple[Item, ...] = ()  # none for an operation on a file or a skill, several for a section
    afters: tuple[str | None, ...] = ()  # what stays of each
    cuts: tuple[tuple[Cut, ...], ...] = ()  # what leaves each
    withheld: tuple[Span, ...] = ()  # of `before`: it may be poison, and an agent may read the plan
    spare: tuple[int, ...] = ()  # see Edit
    restores: str = ""  # the id of the lost entry that it brings back

    @property
    def all_cuts(self) -> list[Cut]:
        return [cut for cuts in self.cuts for cut in cuts]

    def changed(self, **changes: object) -> "Offer":
        return replace(self, proposal=replace(self.proposal, **changes))  # type: ignore[arg-type]

    def not_recommended(self, why: str) -> "Offer":
        return self.changed(recommended=False, reason=f"{self.proposal.reason} {why}")

    def public(self) -> Proposal:
        """The proposal as a plan gives it."""
        if not self.withheld:
            return self.proposal
        before = "".join(WITHHELD if hidden else text for text, hidden in pieces(self.proposal.before, self.withheld))
        return replace(
            self.proposal, before=before, after=before if self.proposal.action == "KEEP" else self.proposal.after
        )


@dataclass(frozen=True, slots=True)
class Dispute:
    """Two entries that cannot both be true, and for each the change that drops its claim."""

    sides: tuple[Offer, Offer]
