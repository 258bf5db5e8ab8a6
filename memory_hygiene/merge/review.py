"""The owner's answers during one morning walk. Each is saved at once, so quitting loses none."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.errors import HygieneError
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.offer import Dispute, Offer
from memory_hygiene.merge.planfile import proposal_data, proposal_from
from memory_hygiene.merge.propose.agenda import Agenda
from memory_hygiene.model import Category, Proposal

_OVERLAPS = (Category.DUPLICATE, Category.CONTRADICTION, Category.COVERED)


@dataclass(frozen=True, slots=True)
class Question:
    key: str  # the same on another morning, while its entries are
    step: str
    subject: Offer | Dispute

    @property
    def recommended(self) -> bool:
        return isinstance(self.subject, Offer) and self.subject.proposal.recommended

    @property
    def items(self) -> list[Item]:
        offers = self.subject.sides if isinstance(self.subject, Dispute) else (self.subject,)
        return [item for offer in offers for item in offer.items]


def _questions(agenda: Agenda) -> Iterator[Question]:
    for offer in agenda.offers:
        proposal = offer.proposal
        # The rules' own contradictions are asked as a choice between two entries.
        if proposal.category is not Category.CONTRADICTION or proposal.author != "rules":
            # A batch gets the pointers that it needs and the loss check guards twins, so no answer waits on another.
            step = "Dedupe" if proposal.category in _OVERLAPS else "Propose"
            yield Question(proposal.entry_hash, step, offer.changed(depends_on=()))
    for number, dispute in enumerate(agenda.disputes, 1):
        older, newer = (side.changed(id=f"c{number}") for side in dispute.sides)
        yield Question(f"{older.proposal.entry_hash}/{newer.proposal.entry_hash}", "Dedupe", Dispute((older, newer)))


def _urgency(question: Question) -> tuple[bool, bool, bool]:
    """Within a step, what is unsafe comes first and what is optional last, for an owner who stops early."""
    unsafe = any(item.suspect or item.masked.secrets for item in question.items)
    return question.step == "Dedupe", not unsafe, not question.recommended


def kept(proposal: Proposal) -> Proposal:
    return replace(proposal, action="KEEP", after=proposal.before, destinations=())


class Review:
    def __init__(self, agenda: Agenda) -> None:
        self.agenda = agenda
        self.questions = sorted(_questions(agenda), key=_urgency)
        self._positions = {question.key: position for position, question in enumerate(self.questions)}
        self.answers: dict[str, Proposal] = {}
        self.seen: set[str] = set()  # the ids of the entries that were on the screen
        saved = agenda.inputs.study.ledger.review.get("answers", {})
        for question in self.questions:
            if question.key in saved:
                self._resume(question, saved[question.key])

    def position(self, question: Question) -> int:
        return self._positions[question.key]

    def _resume(self, question: Question, saved: object) -> None:
        """An answer that no longer fits the files is asked again."""
        try:
            proposal = proposal_from(saved, "a saved answer")
            self.agenda.choose([proposal])
        except HygieneError:
            return
        subject = question.subject
        offer = subject.sides[0] if isinstance(subject, Dispute) else subject
        self.answers[question.key] = replace(proposal, id=offer.proposal.id)
        self.seen.update(item.id for item in question.items)

    def answer(self, question: Question, proposal: Proposal | None) -> None:
        """None withdraws the answer."""
        if proposal:
            self.answers[question.key] = proposal
        elif not self.answers.pop(question.key, None):
            return
        self._save()

    def open_recommendations(self) -> list[Question]:
        return [question for question in self.questions if question.recommended and question.key not in self.answers]

    def approve_all(self, questions: list[Question]) -> None:
        self.answers |= {one.key: one.subject.proposal for one in questions if isinstance(one.subject, Offer)}
        self._save()

    def _save(self) -> None:
        context = self.agenda.inputs.context
        with context.folder.lock(context.settings.lock_timeout):
            ledger = context.ledger()
            ledger.review["answers"] = {key: proposal_data(one) for key, one in self.answers.items()}
            ledger.save(context.folder.ledger)

    def proposals(self, trying: tuple[Question, Proposal] | None = None) -> list[Proposal]:
        """One for each entry. A settled contradiction comes last, and includes the earlier answer about its entry."""
        answers = {**self.answers, trying[0].key: trying[1]} if trying else self.answers
        by_entry: dict[str, Proposal] = {}
        for proposal in (answers[question.key] for question in self.questions if question.key in answers):
            if proposal.action != "KEEP" or proposal.entry_hash not in by_entry:
                by_entry[proposal.entry_hash] = proposal
        return list(by_entry.values())

    def choices(self, trying: tuple[Question, Proposal] | None = None) -> list[Choice]:
        return self.agenda.choose(self.proposals(trying))

    def without_claim(self, question: Question, side: Offer) -> Proposal:
        """What drops one side of a contradiction. It cuts nothing else that the owner has not approved."""
        item, earlier = side.items[0], self.questions[: self.position(question)]
        approved = self.answers.get(item.id)
        cuts = [
            cut
            for cut in side.cuts[0]
            if cut.category is Category.CONTRADICTION or (approved and approved.action != "KEEP")
        ]
        for other in earlier:
            answer = self.answers.get(other.key)
            if isinstance(other.subject, Dispute) and answer and answer.action != "KEEP":
                lost = [one for one in other.subject.sides if one.items[0] is item and answer.entry_hash == item.id]
                cuts += [cut for one in lost for cut in one.cuts[0] if cut.category is Category.CONTRADICTION]
        return replace(self.agenda.composer.offer(item, cuts).proposal, id=side.proposal.id)
