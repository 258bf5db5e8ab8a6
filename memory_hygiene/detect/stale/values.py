"""What reading an entry gives."""

from datetime import date
from typing import Literal, NamedTuple

from memory_hygiene.model import Category, Questions, Span

Nature = Literal["rule", "preference", "fact", "procedure", "stale"]
About = Literal["user", "world"]


class Clause(NamedTuple):
    span: Span
    text: str
    nature: Nature

    @property
    def lasting(self) -> bool:
        return self.nature != "stale"

    @property
    def standing(self) -> bool:
        return self.nature in ("rule", "preference")


class Stretch(NamedTuple):
    """Text that may leave its entry."""

    span: Span
    category: Category
    reason: str
    likely: bool = False  # worth a warning
    proven: bool = False  # two independent signs say that it is over, or it is a host's template
    day: date | None = None


class Reading(NamedTuple):
    clauses: tuple[Clause, ...] = ()
    cuts: tuple[Stretch, ...] = ()
    dates: tuple[Span, ...] = ()  # all of them, also those that are part of a fact
    questions: Questions = Questions(True, True, True)
    about: About | None = None  # only when it is clear
    is_reference: bool = False  # it gives a path, an address or a command
