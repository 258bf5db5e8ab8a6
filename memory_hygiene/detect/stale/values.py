"""What reading an entry gives."""

from collections.abc import Callable
from datetime import date
from typing import Literal, NamedTuple

from memory_hygiene.model import Questions, Span

Nature = Literal[
    "rule", "preference", "fact", "procedure", "event", "status", "passing", "version", "debris", "expired"
]
MarkRule = Literal["date-stamp", "history-word", "status", "debris", "procedure", "expired"]
Category = Literal["event", "status", "passing", "expired", "version", "stamp", "debris"]
About = Literal["user", "world"]

STANDING = frozenset({"rule", "preference"})
LASTING = STANDING | {"fact", "procedure"}


class Clause(NamedTuple):
    span: Span
    text: str
    nature: Nature
    evidence: tuple[str, ...] = ()  # the cue words, for the owner

    @property
    def lasting(self) -> bool:
        return self.nature in LASTING

    @property
    def standing(self) -> bool:
        return self.nature in STANDING


class Mark(NamedTuple):
    """A place that the night's report points at."""

    rule: MarkRule
    span: Span
    warning: bool  # else a note
    reason: str


class Cut(NamedTuple):
    """Text that may leave the entry. A sure cut is recommended; any other is only offered."""

    span: Span
    category: Category
    sure: bool
    reason: str
    day: date | None = None
    likely: bool = False  # not sure, but worth a warning


class Reading(NamedTuple):
    clauses: tuple[Clause, ...]
    marks: tuple[Mark, ...]
    cuts: tuple[Cut, ...]
    questions: Questions
    about: About | None = None  # only when it is clear
    find_subject: Callable[[], str | None] | None = None  # few entries need it, so it is not worked out ahead

    @property
    def subject(self) -> str | None:
        """The one named thing that the entry is about."""
        return self.find_subject() if self.find_subject else None
