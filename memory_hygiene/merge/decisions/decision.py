"""One decision, with its title and what it does to the files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from memory_hygiene.detect.secrets.masking import described
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.decisions.kinds import OUTDATED, SECRET, Kind, Rank, kind_of
from memory_hygiene.merge.edits.batch import check_ceilings, memory_edits
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import lay_out
from memory_hygiene.merge.review import Question, Review
from memory_hygiene.model import Category, Document
from memory_hygiene.report.words import counted, fill, whereto
from memory_hygiene.text.inert import one_line

_LONGEST_LIST = 24  # characters of file names in a title
_ONLY_FOR_ROOM = (Category.ROOM, Category.MISFILED)
Resized = tuple[Document, Document]  # before and after


def resized(questions: Sequence[Question]) -> Iterator[Resized]:
    """The files that these would change. Raises RefusedError if they cannot be written together."""
    for review in dict.fromkeys(question.review for question in questions):
        inputs, store = review.inputs, review.inputs.study.store
        choices = [Choice(one.proposal, one.offer) for one in questions if one.review is review]
        documents = lay_out(inputs.host, store, memory_edits(inputs, choices))
        check_ceilings(store, documents, inputs.host)
        yield from ((store.document(after.name) or after, after) for after in documents)


def _fill(document: Document) -> str:
    return f"{fill(document)}%" if document.limit else ""


@dataclass(eq=False)
class Decision:
    questions: list[Question]
    rivals: list["Decision"] = field(default_factory=list)  # the other answers to the same question

    @property
    def kind(self) -> Kind:
        return kind_of(self.questions[0].proposal)

    @cached_property
    def needs(self) -> list[Question]:
        """What an approval takes along, such as the moves that make room."""
        needed = (one.review.questions[key] for one in self.questions for key in one.needs)
        return [one for one in dict.fromkeys(needed) if one not in self.questions]

    @property
    def parts(self) -> list[Question]:
        return [*self.questions, *self.needs]

    @property
    def reviews(self) -> list[Review]:
        return list(dict.fromkeys(question.review for question in self.questions))

    @property
    def recommended(self) -> bool:
        return not self.rivals and all(one.proposal.recommended for one in self.parts)

    @property
    def tight(self) -> bool:
        return any(one.proposal.file in one.review.tight_files for one in self.questions)

    @property
    def rank(self) -> Rank:
        return Rank.ROOM if self.tight and self.kind.rank >= Rank.ASKED and self.saves_room else self.kind.rank

    @property
    def saves_room(self) -> bool:
        return self.char_delta < 0 and not self.rivals

    @cached_property
    def sizes(self) -> list[Resized]:
        """Of the files that it is about, and not of those that only take in what leaves them."""
        try:
            changed = list(resized(self.parts))
        except RefusedError:
            return []
        own = {one.proposal.file for one in self.parts if one.offer.items}
        return [pair for pair in changed if pair[0].name in own] or [pair for pair in changed if pair[0].loaded]

    @property
    def char_delta(self) -> int:
        exact = sum(after.size - before.size for before, after in self.sizes)
        return exact if self.sizes else sum(one.proposal.char_delta for one in self.parts)

    def is_needless(self) -> bool:
        """Whether it only makes room, and the owner's other answers have made enough."""
        first = self.questions[0]
        if first.proposal.category not in _ONLY_FOR_ROOM or not self.tight or not first.review.answers:
            return False
        inputs = first.review.inputs
        try:
            after = lay_out(inputs.host, inputs.study.store, memory_edits(inputs, first.review.choices()))
        except RefusedError:
            return False
        return any(one.name == first.proposal.file and fill(one) <= inputs.study.settings.target for one in after)

    @property
    def explanation(self) -> str:
        proposals = [one.proposal for one in self.questions]
        if self.kind is SECRET:
            return max((one.reason for one in proposals), key=len)
        doubt = "It looks out of date, but may not be. " * (self.kind in OUTDATED and not self.recommended)
        return doubt + whereto(proposals)

    def _effect(self) -> str:
        fills = [
            (one_line(old.name, 60), _fill(old), _fill(new)) for old, new in self.sizes if _fill(old) != _fill(new)
        ]
        if fills and len(fills) == len(self.sizes) and " and ".join(name for name, _, _ in fills) in self.name:
            return ": " + " and ".join(f"{old} to {new}" for _, old, new in fills)
        if fills:
            return ": " + ", ".join(f"{name} {old} to {new}" for name, old, new in fills[:2])
        delta = self.char_delta
        return f": {'saves' if delta < 0 else 'adds'} {counted(abs(delta), 'character')}" if delta else ""

    def _secrets(self) -> str:
        secrets = [one for each in self.questions for item in each.offer.items for one in item.masked.secrets]
        values = {one.value: one for one in secrets if not one.personal}
        what = described(values.values()) if len(values) == 1 else counted(len(values), "secret")
        doubt = "" if any(one.strong for one in values.values()) else "what may be "
        return doubt + what

    @property
    def title(self) -> str:
        return self.name if self.rivals or self.kind is SECRET else self.name + self._effect()

    @property
    def name(self) -> str:
        """It names files, and quotes no memory."""
        kind, count = self.kind, len(self.questions)
        names = list(dict.fromkeys(one_line(one.proposal.file, 60) for one in self.questions))
        files = " and ".join(names)
        files = files if len(names) == 1 or len(files) <= _LONGEST_LIST else f"{len(names)} files"
        if kind is SECRET:
            places = f" ({count} places)" * (count > 1)
            return kind.title.format(things=self._secrets(), files=files) + places
        things = counted(1 if self.rivals else count, kind.thing, kind.things)
        return kind.title.format(things=things, files=files)
