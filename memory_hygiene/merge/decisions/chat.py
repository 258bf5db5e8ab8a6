"""Decisions as plain text for a phone. An agent may be the reader, so what may be poison is withheld."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_hygiene.analysis.item import Item
from memory_hygiene.context import quoted
from memory_hygiene.merge.decisions.decision import Decision
from memory_hygiene.merge.decisions.reading import loose_ends
from memory_hygiene.merge.review import Question, Review
from memory_hygiene.model import Category
from memory_hygiene.report import words
from memory_hygiene.report.changes import word_diff
from memory_hygiene.text.inert import for_chat, one_line, to_json
from memory_hygiene.text.pointer import is_pointer

_TO_JUDGE, _TO_RECOGNISE = 450, 70  # characters of a quotation
_EXAMPLES = 2  # of a decision that is safe unread
_MOST_REMARKS = 3
_NEED_A_REASON = (
    Category.COVERED, Category.DRIFT, Category.PERSONAL, Category.CONTRADICTION, Category.DISAGREEMENT,
    Category.SHARED_RULE, Category.OTHER,
)  # fmt: skip


class Inbox(NamedTuple):
    reviews: list[Review]
    decisions: list[Decision]
    shown: list[Decision]  # the first of them
    problems: list[str]

    @property
    def more(self) -> int:
        return len(self.decisions) - len(self.shown)


def _quote(text: str, limit: int) -> str:
    return f"“{one_line(text, limit)}”"


def _change(item: Item, after: str, limit: int) -> str:
    changes = word_diff(item.text, after)
    if any(style == "added" and any(map(str.isalnum, text)) for text, style in changes):
        return f"{_quote(item.text, 2 * limit)} becomes {_quote(after, 2 * limit)}"
    cut = " … ".join(text.strip(" ,;.") for text, style in changes if style == "cut" and any(map(str.isalnum, text)))
    stays = re.sub(r"\]\([^)\s]*\)", "]", after)  # where a link leads says little
    return f"{_quote(cut, limit)}, leaving {_quote(stays, limit // 6 + 20)}"


def _around_secret(item: Item) -> str:
    start, end = next((one.span for one in item.masked.secrets if not one.personal), (0, 0))
    lead = max(0, start - _TO_RECOGNISE)
    return _quote("…" * bool(lead) + item.text[lead:], end - lead + 30)


def _line(question: Question, limit: int) -> str:
    offer, proposal = question.offer, question.proposal
    twin = question.review.inputs.study.by_id.get(proposal.twin_hash or "")
    if offer.withheld or any(item.suspect or item.record.get("withheld") for item in offer.items):
        return f"{words.where(proposal)} (text withheld): {proposal.reason}"
    if not offer.items:
        added = proposal.after or " ".join(one.text for one in proposal.destinations)
        return _quote(added, limit) if added else proposal.reason
    if proposal.category is Category.SECRET:
        return _around_secret(offer.items[0])
    changed = [(item, after) for item, after in zip(offer.items, offer.afters, strict=True) if after != item.text]
    gone = " / ".join(item.text for item, after in changed if not after or is_pointer(after))
    parts = [_quote(gone, 2 * limit if len(changed) > 1 else limit)] * bool(gone)
    parts += [_change(item, after, limit) for item, after in changed if after and not is_pointer(after)]
    if proposal.recommended:
        return "; ".join(parts[:_EXAMPLES])
    if twin and not twin.suspect:
        parts.append(f"{twin.label} stays: {_quote(twin.text, limit)}")
    elif proposal.category in _NEED_A_REASON or proposal.verdict == "unsure":
        parts.append(proposal.reason)
    return "; ".join(parts)


def _standing(decision: Decision, numbers: dict[Decision, int]) -> str:
    if decision.rivals:
        others = " or ".join(str(numbers[one]) for one in decision.rivals if one in numbers)
        return f"Your call: this one or {others}, not both. It changes:"
    return f"{'Recommended' if decision.recommended else 'Your call'}. {decision.explanation}".rstrip()


def details(decision: Decision) -> list[str]:
    """Of a doubtful decision, every change."""
    if not decision.recommended:
        lines = [_line(one, _TO_JUDGE) for one in decision.questions]
        return lines + [f"With it goes: {_line(one, _TO_JUDGE)}" for one in decision.needs]
    more = len(decision.parts) - _EXAMPLES
    return [_line(one, _TO_RECOGNISE) for one in decision.parts[:_EXAMPLES]] + [f"and {more:,} more"] * (more > 0)


def _remarks(inbox: Inbox) -> list[str]:
    """What no number settles."""
    findings, advice = [], []
    for review in inbox.reviews:
        store = f"{words.short_path(review.context.path)}, " * (len(inbox.reviews) > 1)
        findings += [f"{store}{words.place(one)}: {one.message}" for one in loose_ends(review, inbox.decisions)]
        advice += [f"{store}{remark}" for remark in review.remarks]
    return [*map(one_line, findings + advice)]


def _items(inbox: Inbox) -> Iterator[str]:
    numbers = {decision: number for number, decision in enumerate(inbox.shown, 1)}
    for decision, number in numbers.items():
        yield f"\n{number}. {decision.title}"
        if len(inbox.reviews) > 1:
            yield f"In {' and '.join(one_line(words.short_path(one.context.path)) for one in decision.reviews)}"
        yield _standing(decision, numbers)
        yield from (f"- {line}" for line in details(decision))


def render_text(inbox: Inbox, with_remarks: bool = True) -> str:
    context = inbox.reviews[0].context
    count = words.counted(len(inbox.shown), "decision") if inbox.shown else "nothing to decide"
    store = f" of {one_line(words.short_path(context.path))}" * (len(inbox.reviews) == 1)
    unread = ", though not all of it could be read" * bool(inbox.problems)
    lines = [f"Memory{store}: {count}{unread}.", *_items(inbox)]
    if inbox.more:
        lines.append(f"\n{inbox.more:,} more can wait. `inbox --all` lists them.")
    if remarks := _remarks(inbox) if with_remarks else []:
        unsaid = len(remarks) - _MOST_REMARKS
        lines += ["\nAlso:", *(f"- {one}" for one in remarks[:_MOST_REMARKS])]
        lines += [f"- and {unsaid:,} more, in `audit --all` and `plan`"] * (unsaid > 0)
    if inbox.shown:
        state = f" --state-dir {quoted(str(context.folder.root))}" * bool(context.run.state_dir)
        lines.append('\nAnswer with the numbers that you approve, or "keep" and a number to decline it for good.')
        lines.append(f"As a command: memory-hygiene answer N --keep N{state}")
    return for_chat("".join(f"{line}\n" for line in lines))


def render_json(inbox: Inbox) -> str:
    numbers = {decision: number for number, decision in enumerate(inbox.shown, 1)}
    items = [
        {
            "number": number,
            "store": decision.reviews[0].context.path,
            "title": decision.title,
            "recommended": decision.recommended,
            "char_delta": decision.char_delta,
            "details": details(decision),
            "rivals": [numbers[one] for one in decision.rivals if one in numbers],
        }
        for decision, number in numbers.items()
    ]
    values = {"items": items, "more": inbox.more, "remarks": _remarks(inbox), "problems": inbox.problems}
    return to_json({"schema": 1, **values}) + "\n"
