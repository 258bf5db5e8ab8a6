"""The three questions about an entry, and a shorter wording."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from memory_hygiene.judge.questions import FLAG, ID, TEXT, TEXT_OR_NULL, Question, Row, one_of, reason_for_plan, wording
from memory_hygiene.model import Questions

Category = Literal["lasting", "event", "status", "procedure", "version", "debris"]

_QUESTIONS = ("needed_at_start", "prevents_mistake", "lasting")
ADVICE = Question(
    "advice",
    "advice",
    {
        "id": ID,
        "reason": TEXT,
        **dict.fromkeys(_QUESTIONS, FLAG),
        "category": one_of(*get_args(Category)),
        "rewording": TEXT_OR_NULL,
        "cut": TEXT_OR_NULL,
    },
)


@dataclass(frozen=True, slots=True)
class Advice:
    questions: Questions
    category: Category
    rewording: str | None  # a shorter text that stays in memory
    cut: str | None  # the stale text to route elsewhere, in the entry's own words
    reason: str


def from_row(row: Row) -> Advice:
    questions = Questions(*(row[name] for name in _QUESTIONS))
    return Advice(questions, row["category"], row["rewording"], row["cut"], row["reason"])


def _division(row: Row, text: str) -> tuple[str | None, str | None]:
    """The rewording and the cut stand or fall together: either alone would mean something else."""
    given = [(row[name] or "").strip() or None for name in ("rewording", "cut")]
    rewording, cut = (wording(part, text) for part in given)
    source = text.casefold()
    invented = any(word not in source for word in re.findall(r"\w+", (cut or "").casefold()))
    if [rewording, cut] != given or invented or (rewording and len(rewording) >= len(text)):
        return None, None
    return rewording, cut


def tidy(rows: list[Row], entries: Sequence[Row]) -> list[Row]:
    for row, entry in zip(rows, entries, strict=True):
        row["rewording"], row["cut"] = _division(row, entry["text"])
        row["reason"] = reason_for_plan(row["reason"])
    return rows
