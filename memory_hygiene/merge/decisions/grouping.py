"""Which proposals are worth the owner's time, which of them share an answer, and in what order to ask."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import ceil

from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.decisions.decision import Decision, resized
from memory_hygiene.merge.decisions.kinds import SECRET, Rank, kind_of
from memory_hygiene.merge.edits.checks import check_texts
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.review import Question, Review
from memory_hygiene.model import Category
from memory_hygiene.report.words import fill
from memory_hygiene.rules.near_ceiling import NEARLY_FULL

_MOST_APART = 4  # secrets or lost rules in one store that get a decision each
_MOST_GROUPS = 3  # contradictions and the like, in one store on one morning
_READABLE = 8  # doubtful changes that the owner can judge on one screen
_MOST_SCREENS = 2  # for one kind
# What a decision must save in a roomy file, in characters: a share of the file, within these bounds.
_SHARE, _LEAST, _PLENTY = 0.02, 20, 200
_LEAST_FOR_STAMPS = 100
_ADD_TEXT = (Category.MISFILED, Category.ORPHAN)


def _grouped(questions: Iterable[Question], key: Callable[[Question], Hashable]) -> list[list[Question]]:
    groups: defaultdict[Hashable, list[Question]] = defaultdict(list)
    for question in questions:
        groups[key(question)].append(question)
    return list(groups.values())


def _is_worth_asking(question: Question) -> bool:
    proposal, items, review = question.proposal, question.offer.items, question.review
    rank = kind_of(proposal).rank
    if question.answer or rank is not Rank.TIDY:
        return bool(question.answer) or rank is not Rank.NOTHING
    if proposal.category is Category.ROOM and any(item.record.get("kept") for item in items):
        return False  # the owner has said that it stays
    if proposal.file in review.tight_files or proposal.recommended or proposal.author != "rules":
        return True
    # What only a note speaks for is often no junk at all. A move between two roomy files saves nothing.
    warned = any(flag.severity != "note" and flag.cuts for item in items for flag in review.inputs.flags(item))
    return warned or (-proposal.char_delta >= 2 * _PLENTY and proposal.category is not Category.MISFILED)


def _saves_enough(decision: Decision) -> bool:
    if decision.kind.rank is not Rank.TIDY or decision.tight or any(one.answer for one in decision.questions):
        return True
    if decision.questions[0].proposal.category is Category.STAMP:
        return -decision.char_delta >= _LEAST_FOR_STAMPS
    size = sum(before.size for before, _ in decision.sizes)
    # Hermes does not count an exact repeat, so the size of its file would show no saving.
    repeats = sum(
        len(one.proposal.before) for one in decision.questions if one.proposal.twin and not one.proposal.after
    )
    saved = sum(-min(one.proposal.char_delta, 0) for one in decision.questions)
    return max(repeats, saved, -decision.char_delta) >= max(_LEAST, min(_PLENTY, size * _SHARE))


def _writable(questions: list[Question]) -> list[Question]:
    """Those that can be applied together. Halving finds them with a few tries."""
    accepted: list[Question] = []
    pending = [questions]
    while pending:
        some = pending.pop()
        try:
            for question in some:
                check_texts(question.review.inputs, Choice(question.proposal, question.offer))
            # Tidiness is no reason to fill a file up.
            fits = not any(
                fill(before) < fill(after) >= NEARLY_FULL and some[0].proposal.category in _ADD_TEXT
                for before, after in resized([*accepted, *some])
            )
        except RefusedError:
            fits = False
        if fits:
            accepted += some
        else:
            pending += [some[len(some) // 2 :], some[: len(some) // 2]] if len(some) > 1 else []
    return accepted


def _by_secret(questions: list[Question]) -> list[list[Question]]:
    """An entry with two secrets joins the places of both."""
    leaders: dict[str, str] = {}

    def leader(value: str) -> str:
        while leaders.setdefault(value, value) != value:
            value = leaders[value]
        return value

    values = {
        one: [secret.value for item in one.offer.items for secret in item.masked.secrets if not secret.personal]
        for one in questions
    }
    for together in values.values():
        for value in together[1:]:
            leaders[leader(value)] = leader(together[0])
    return _grouped(questions, lambda one: leader(values[one][0]) if values[one] else one.key)


def _few(groups: list[list[Question]]) -> list[list[Question]]:
    """Each by itself, unless there are many. Then the safe ones are one decision, and the doubtful another."""
    if len(groups) <= _MOST_APART:
        return groups
    safe = {one: all(each.proposal.recommended for each in group) for group in groups for one in group}
    return _grouped(safe, safe.get)


def _screens(questions: list[Question]) -> list[list[Question]]:
    """A doubtful decision has to be read, so a long one is split, with the largest savings first."""
    first = questions[0].proposal
    if first.recommended or first.verdict == "same" or first.entry is None or len(questions) <= _READABLE:
        return [questions]
    size = ceil(len(questions) / min(_MOST_SCREENS, ceil(len(questions) / _READABLE)))
    ordered = sorted(questions, key=lambda one: one.proposal.char_delta)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def _split(questions: list[Question]) -> list[list[Question]]:
    """One store's questions of one kind, as decisions."""
    kind = kind_of(questions[0].proposal)
    if kind is SECRET:
        return _few(_by_secret(questions))
    if kind.rank is Rank.LOST:
        return _few([[one] for one in questions])
    if kind.rank is Rank.NOTHING:
        return [[one] for one in questions]
    # Two files that swap entries would each seem to gain nothing.
    alike = _grouped(questions, lambda one: (one.proposal.recommended, kind.moves_lasting_text and one.proposal.file))
    # What is unsafe is shown even if it cannot be applied as it stands.
    usable = alike if kind.rank < Rank.ASKED or any(one.needs for one in questions) else map(_writable, alike)
    return [screen for group in usable if group for screen in _screens(group)]


def _entries(decisions: Iterable[Decision]) -> set[tuple[Review, str]]:
    return {(one.review, item.id) for decision in decisions for one in decision.questions for item in one.offer.items}


def _named_groups(questions: list[Question], taken: set[tuple[Review, str]]) -> Iterator[Decision]:
    """An entry is in one question a morning, so a group waits while another decision has one of its entries."""
    asked: defaultdict[Review, int] = defaultdict(int)
    for topic in _grouped(questions, lambda one: one.proposal.group.partition("/")[0]):
        choices = [Decision(group) for group in _grouped(topic, lambda one: one.proposal.group)]
        review, urgent = topic[0].review, choices[0].kind.rank < Rank.ASKED
        if taken.isdisjoint(_entries(choices)) and (urgent or asked[review] < _MOST_GROUPS):
            taken |= _entries(choices)
            asked[review] += not urgent
            for choice in choices:
                choice.rivals = [other for other in choices if other is not choice]
                yield choice


def _priority(decision: Decision) -> tuple[int, bool, bool, int]:
    # Rivals, and the entries of `merge --all`, stay in the order in which they came.
    saving = 0 if decision.rivals else decision.char_delta if decision.rank >= Rank.ROOM else 0
    rank = Rank.ASKED if decision.rivals else decision.rank
    return rank, not decision.recommended, decision.kind.moves_lasting_text and not decision.rivals, saving


def find_decisions(reviews: Sequence[Review], everything: bool = False) -> list[Decision]:
    """Best first. `everything` also asks about what saves next to nothing, and about each KEEP."""
    questions = [one for review in reviews for one in review.questions.values()]
    needed = {one.review.questions[key] for one in questions for key in one.needs}
    own = [one for one in questions if not one.proposal.group and one not in needed]
    asked = [one for one in own if everything or _is_worth_asking(one)]
    by_kind = _grouped(asked, lambda one: (one.review, kind_of(one.proposal)))
    decisions = [Decision(group) for alike in by_kind for group in _split(alike)]
    decisions = [one for one in decisions if everything or _saves_enough(one)]
    changes = _entries(one for one in decisions if one.kind.rank is not Rank.NOTHING)
    decisions += _named_groups([one for one in questions if one.proposal.group], changes)
    return sorted(decisions, key=_priority)
