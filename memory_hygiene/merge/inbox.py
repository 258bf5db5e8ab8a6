"""The last inbox, saved so that `answer` knows what each number stood for. All text in it is masked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

from memory_hygiene.analysis.result import Audit
from memory_hygiene.config import state_root
from memory_hygiene.context import Run, StoreContext, context_at
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.merge.decisions import Decision, find_decisions, read_reviews
from memory_hygiene.merge.decisions.chat import Inbox, details, render_text
from memory_hygiene.merge.planfile import proposal_data, proposal_from
from memory_hygiene.merge.review import Question, kept
from memory_hygiene.model import Finding, Plan, Proposal
from memory_hygiene.report import digest, words
from memory_hygiene.state import formats
from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.folder import INBOX
from memory_hygiene.state.shape import Day, check_shape

_FEWEST, _MOST = 3, 7  # decisions in an inbox that has more
_MESSAGE = 3000  # characters of quotations, so that a chat can send it in one piece
AGAIN = "Nothing was changed. `memory-hygiene inbox` lists the decisions as they are now."
_FLAGS = ("memory_limit", "user_limit", "max_entries", "max_entry_chars", "target", "user_file")

ByStore = dict[str, list[dict[str, object]]]  # proposals, as a plan file has them


class SavedItem(TypedDict):
    title: str
    approve: ByStore
    keep: ByStore
    rivals: list[int]
    answered: bool


class SavedInbox(TypedDict):
    date: Day
    config: str | None
    flags: dict[str, Any]  # those that decide what is proposed
    stores: dict[str, dict[str, Any]]  # each one's host, and the basis of its plan
    items: list[SavedItem]


class Approval(NamedTuple):
    """One store's batch."""

    context: StoreContext
    plan: Plan
    proposals: list[Proposal]
    reviewed: Sequence[str]  # the ids of the entries that the owner has seen
    seen_losses: Sequence[str] = ()
    allow_loss: bool = False


def _one_message(decisions: Sequence[Decision]) -> Iterator[Decision]:
    length = 0
    for number, decision in enumerate(decisions[:_MOST], 1):
        length += sum(map(len, details(decision)))
        if number > _FEWEST and length > _MESSAGE:
            return
        yield decision


def read_inbox(run: Run, paths: Sequence[str], everything: bool = False) -> Inbox:
    """It shows as many decisions as suit a phone, and never only one side of a choice."""
    reviews, problems = read_reviews(run, paths)
    decisions = find_decisions(reviews)
    first = decisions if everything else list(_one_message(decisions))
    shown = [one for one in first if all(rival in first for rival in one.rivals)] or first
    return Inbox(reviews, decisions, shown, problems)


def nightly_inbox(run: Run, audit: Audit) -> str:
    """The digest with decisions in place of findings. On a night without news the last inbox stays as it is."""
    lines = digest.failure_lines(audit)
    for store in audit.stores:
        if by_hand := [one for one in store.news if not store.study.host or _needs_telling(one)]:
            lines += digest.news_lines(store, by_hand)
    text = "".join(f"{line}\n" for line in lines)
    if not any(words.merge_helps(one) for store in audit.stores if store.study.host for one in store.news):
        return text
    found = read_inbox(run, [store.study.store.path for store in audit.stores if store.study.host])
    text += "".join(
        f"{line}\n"
        for line in digest.failure_lines(replace(audit, stores=[], failures=found.problems))
        if line not in lines
    )
    if not found.shown:
        return text
    save_inbox(run, found.shown)
    return text + "\n" * bool(text) + render_text(found, with_remarks=False)


def _needs_telling(finding: Finding) -> bool:
    """Untidiness is told as a decision, or not at all."""
    return finding.group not in ("stale", "redundancy") and finding.rule != "entry-length"


def _by_store(questions: Sequence[Question], number: int, keep: bool) -> ByStore:
    found: ByStore = {}
    for question in questions:
        proposal = replace(question.offer.public(), id=f"number {number}")
        found.setdefault(question.review.context.path, []).append(proposal_data(kept(proposal) if keep else proposal))
    return found


def _write(root: Path, inbox: SavedInbox) -> None:
    write_private(root / INBOX, formats.encode(inbox))


def save_inbox(run: Run, decisions: Sequence[Decision]) -> None:
    numbers = {decision: number for number, decision in enumerate(decisions, 1)}
    items = [
        SavedItem(
            title=decision.title,
            approve=_by_store(decision.parts, number, keep=False),
            keep=_by_store([one for side in (decision, *decision.rivals) for one in side.questions], number, keep=True),
            rivals=[numbers[rival] for rival in decision.rivals if rival in numbers],
            answered=False,
        )
        for decision, number in numbers.items()
    ]
    reviews = {review for decision in decisions for side in (decision, *decision.rivals) for review in side.reviews}
    stores = {one.context.path: {"host": one.context.host.name, "basis": one.agenda.basis} for one in reviews}
    config = run.config
    inbox = SavedInbox(
        date=str(run.today),
        config=str(config.file) if config.named else None,
        flags={key: config.flags[key] for key in _FLAGS if key in config.flags},
        stores=dict(sorted(stores.items())),
        items=items,
    )
    _write(state_root(run.state_dir), inbox)


def _checked(body: dict[str, Any]) -> SavedInbox:
    check_shape(body, SavedInbox)
    return cast(SavedInbox, body)


def load_inbox(state_dir: Path | None) -> SavedInbox:
    inbox = formats.load(state_root(state_dir) / INBOX, _checked)
    if inbox is None:
        raise UsageError("there is no inbox to answer", "Run `memory-hygiene inbox` first.")
    return inbox


def _check_numbers(inbox: SavedInbox, approve: Sequence[int], keep: Sequence[int]) -> None:
    items = inbox["items"]
    for number in (*approve, *keep):
        if not 1 <= number <= len(items):
            raise UsageError(f"the last inbox has no number {number}", AGAIN)
        if number in approve and number in keep:
            raise UsageError(f"number {number} is both approved and kept", "Give it once.")
        if number in approve and (rivals := {*approve, *keep} & set(items[number - 1]["rivals"])):
            raise UsageError(f"numbers {number} and {min(rivals)} answer the same question", "Give one of them.")
        if items[number - 1]["answered"]:
            raise RefusedError(f"number {number} has been answered already", AGAIN)


def approvals(run: Run, inbox: SavedInbox, approve: Sequence[int], keep: Sequence[int]) -> Iterator[Approval]:
    _check_numbers(inbox, approve, keep)
    answers = [inbox["items"][number - 1]["approve"] for number in approve]
    answers += [inbox["items"][number - 1]["keep"] for number in keep]
    for path, store in inbox["stores"].items():
        listed = (proposal_from(one, "the last inbox") for answer in answers for one in answer.get(path, ()))
        # Two decisions may need the same move.
        if proposals := list({(one.entry_hash, one.action, one.after): one for one in listed}.values()):
            plan = Plan(path, store["host"], date.fromisoformat(inbox["date"]), tuple(proposals), store["basis"])
            yield Approval(context_at(run, path, store["host"]), plan, proposals, [one.entry_hash for one in proposals])


def mark_answered(run: Run, inbox: SavedInbox, numbers: Sequence[int], done: Sequence[str]) -> None:
    """Those of the numbers that reached a store in `done`, and their rivals, cannot be answered again."""
    if load_inbox(run.state_dir) != inbox:
        return  # a newer inbox has taken its place
    for number in numbers:
        item = inbox["items"][number - 1]
        for settled in (number, *item["rivals"]) if item["keep"].keys() & done else ():
            inbox["items"][settled - 1]["answered"] = True
    _write(state_root(run.state_dir), inbox)
