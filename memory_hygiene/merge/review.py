"""One store's questions, and the owner's answers to them. Each answer is saved at once, so quitting loses none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.errors import HygieneError
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.planfile import proposal_data, proposal_from
from memory_hygiene.merge.propose.agenda import Agenda
from memory_hygiene.model import Category, Proposal
from memory_hygiene.report.words import fill
from memory_hygiene.rules.near_ceiling import NEARLY_FULL
from memory_hygiene.text.pointer import is_pointer

_FULL = ("over-ceiling", "near-ceiling", "cut-off")


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    """One proposal, as it is put to the owner."""

    review: "Review"
    key: str  # the same on another morning, while its entries are
    offer: Offer
    needs: tuple[str, ...] = ()  # the keys of those that must be approved with it

    @property
    def proposal(self) -> Proposal:
        return self.offer.proposal

    @property
    def answer(self) -> Proposal | None:
        return self.review.answers.get(self.key)


def _questions(review: "Review") -> Iterator[Question]:
    agenda = review.agenda
    by_id = {offer.proposal.id: offer.proposal for offer in agenda.offers}
    sides = {(one.proposal.entry_hash, one.proposal.twin_hash) for dispute in agenda.disputes for one in dispute.sides}
    for offer in agenda.offers:
        proposal = offer.proposal
        if proposal.category is Category.CONTRADICTION and (proposal.entry_hash, proposal.twin_hash) in sides:
            continue  # both of its sides are asked below
        needed = [by_id[one] for one in proposal.depends_on]
        if proposal.destinations and not proposal.after and offer.items:
            # A move waits for no other, since a batch gets the pointers that it needs.
            needed = [one for one in needed if not is_pointer(one.after or "")]
        key = f"{proposal.entry_hash}/{proposal.group}" if proposal.group else proposal.entry_hash
        yield Question(review, key, offer.changed(depends_on=()), tuple(one.entry_hash for one in needed))
    for number, dispute in enumerate(agenda.disputes, 1):
        topic = digest(agenda.basis, *(side.proposal.entry_hash for side in dispute.sides))
        for at, side in enumerate(dispute.sides):
            key = f"{side.proposal.entry_hash}/{side.proposal.twin_hash}"
            yield Question(review, key, side.changed(id=f"c{number}", group=f"{topic}/{at}"))


def kept(proposal: Proposal) -> Proposal:
    return replace(proposal, action="KEEP", after=proposal.before, destinations=())


class Review:
    def __init__(self, agenda: Agenda) -> None:
        self.agenda, self.inputs, self.context = agenda, agenda.inputs, agenda.inputs.context
        self.questions = {question.key: question for question in _questions(self)}
        self.answers: dict[str, Proposal] = {}
        self.seen: set[str] = set()  # the ids of the entries that were on the screen
        self.seen_losses: list[str] = []  # and of the lost ones that no decision is about
        for key, saved in agenda.inputs.study.ledger.review.get("answers", {}).items():
            if key in self.questions:
                self._resume(self.questions[key], saved)

    @cached_property
    def tight_files(self) -> set[str]:
        """Those in which room is worth the owner's time."""
        full = {one.name for one in self.inputs.study.store.documents if fill(one) >= NEARLY_FULL}
        return full | {one.file for one in self.inputs.findings if one.rule in _FULL}

    @property
    def remarks(self) -> list[str]:
        """With the contradictions that a model found, for which it proposes no change."""
        proposals = (question.proposal for question in self.questions.values())
        open_ones = (one for one in proposals if one.action == "KEEP" and one.category is Category.CONTRADICTION)
        found = [f"{one.file} #{one.entry}: {one.reason} Edit one of them with `merge --all`." for one in open_ones]
        return [*found, *self.agenda.remarks]

    def _resume(self, question: Question, saved: object) -> None:
        """An answer that no longer fits the files is asked again."""
        try:
            proposal = proposal_from(saved, "a saved answer")
            self.agenda.choose([proposal])
        except HygieneError:
            return
        self.answers[question.key] = replace(proposal, id=question.proposal.id)
        self.seen.update(item.id for item in question.offer.items)

    def save(self) -> None:
        with self.context.folder.lock(self.context.settings.lock_timeout):
            ledger = self.context.ledger()
            ledger.review["answers"] = {key: proposal_data(one) for key, one in self.answers.items()}
            ledger.save(self.context.folder.ledger)

    def proposals(self, trying: Mapping[str, Proposal] | None = None) -> list[Proposal]:
        """The answers, with those being tried and what they need. An entry gets one, and a change outranks a KEEP."""
        answers = {**self.answers, **(trying or {})}
        for key in [key for key, answer in answers.items() if answer.action != "KEEP"]:
            answers = {need: self.questions[need].proposal for need in self.questions[key].needs} | answers
        by_entry: dict[str, Proposal] = {}
        for proposal in (answers[key] for key in self.questions if key in answers):
            if proposal.action != "KEEP" or proposal.entry_hash not in by_entry:
                by_entry[proposal.entry_hash] = proposal
        return list(by_entry.values())

    def choices(self, trying: Mapping[str, Proposal] | None = None) -> list[Choice]:
        return self.agenda.choose(self.proposals(trying))


def record(answers: Mapping[Question, Proposal | None]) -> None:
    """Save answers, in any stores. None withdraws one."""
    changed = [question for question, proposal in answers.items() if proposal != question.answer]
    for question in changed:
        if proposal := answers[question]:
            question.review.answers[question.key] = proposal
        else:
            del question.review.answers[question.key]
    for review in dict.fromkeys(question.review for question in changed):
        review.save()
