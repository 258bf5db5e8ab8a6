"""What a model would do to one entry: the words that it cuts, and its wordings of the rest."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from memory_hygiene.analysis.item import Item
from memory_hygiene.detect.compare import Difference
from memory_hygiene.lang.wellformed import flaw
from memory_hygiene.merge.propose.remainder import remainder
from memory_hygiene.model import Category, Cut, DestinationKind, Span
from memory_hygiene.text.spans import touches

_ROUTES: dict[Category, DestinationKind] = {Category.EVENT: "postmortem", Category.STATUS: "handoff"}
_LONGEST_STAMP = 60  # characters. More than that is a story, and goes to a note


class Wording(NamedTuple):
    before: str  # what it must say
    text: str
    needed: bool  # it mends a cut or merges entries, and so is offered even where there is room
    found: Difference


@dataclass(slots=True, eq=False)
class Revision:
    item: Item
    stale: list[Cut] = field(default_factory=list)
    repeats: list[Cut] = field(default_factory=list)
    absorbed: list["Revision"] = field(default_factory=list)  # the entries that are to merge into this one
    wordings: list[Wording] = field(default_factory=list)
    repeats_checked: bool = False

    @property
    def cuts(self) -> list[Cut]:
        return [*self.stale, *self.repeats]

    @property
    def rest(self) -> str:
        return remainder(self.item, self.cuts)

    @property
    def joint(self) -> str:
        """All that a wording must say, if the merges take place."""
        return "\n".join(filter(None, (one.rest for one in (self, *self.absorbed))))

    def best(self, before: str, needed: bool = False) -> Wording | None:
        """The shortest wording of `before` that passed."""
        passed = (one for one in self.wordings if one.before == before and one.found.verdict != "differs")
        return min((one for one in passed if one.needed or not needed), key=lambda one: len(one.text), default=None)

    @property
    def merged(self) -> Wording | None:
        return self.best(self.joint) if self.joint != self.rest else None

    @property
    def flaw(self) -> str | None:
        """What the cuts break, if they are made with no word changed."""
        return flaw(self.item.text, self.rest)

    @property
    def required(self) -> Wording | None:
        """The wording that is offered however much room there is."""
        return self.merged or self.best(self.rest, needed=True) or (self.best(self.rest) if self.flaw else None)

    def locate(self, quote: str | None) -> Span | None:
        """Where the quote stands, if it does so once. An index line keeps its link."""
        words = (quote or "").split()
        found = [match.span() for match in re.finditer(r"\s+".join(map(re.escape, words)), self.item.text)]
        return found[0] if words and len(found) == 1 and not touches(found[0], self.item.link) else None

    def cut_stale(self, quote: str | None, category: Category, reason: str) -> bool:
        """A rule does not leave on a model's word that it is over. A template's orders are no rules."""
        if not (span := self.locate(quote)):
            return False
        if category is Category.STAMP and span[1] - span[0] > _LONGEST_STAMP:
            category = Category.EVENT
        rules = (clause.span for clause in self.item.reading.clauses if clause.standing)
        if category is not Category.DEBRIS and any(span[0] <= start and end <= span[1] for start, end in rules):
            return False
        self.stale.append(Cut((span,), category, reason, route=_ROUTES.get(category)))
        return True
