"""How fast a file is filling."""

from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Document

TREND_DAYS = 14
_HORIZON = 365  # days: two weeks say nothing about a later date


@dataclass(frozen=True, slots=True)
class Trend:
    per_day: int  # characters
    days_left: int | None  # until the ceiling; None if it is not heading there

    def __str__(self) -> str:
        rate = f"{self.per_day:+,}/day" if self.per_day else "steady"
        return f"{rate}, full in {self.days_left} day{'s' * (self.days_left > 1)}" if self.days_left else rate


def sizes_of(study: Study, document: Document) -> dict[date, int]:
    """Oldest first, up to today."""
    sizes = {date.fromisoformat(day): size for day, size in study.ledger.sizes.get(document.name, {}).items()}
    return {day: sizes[day] for day in sorted(sizes) if day <= study.today}


def trend_of(study: Study, document: Document) -> Trend | None:
    """Over the last two weeks, but from the last merge on, whose drop says nothing of how fast the agent writes."""
    merge = study.ledger.last_merge()
    start = max(study.today - timedelta(TREND_DAYS), date.fromisoformat(merge["at"][:10]) if merge else date.min)
    points = [(day, size) for day, size in sizes_of(study, document).items() if day >= start]
    if len(points) < 2:
        return None
    (first, was), (last, now) = points[0], points[-1]
    rate = (now - was) / (last - first).days
    days = ceil(((document.limit or 0) - document.size) / rate) if round(rate) > 0 else 0
    return Trend(round(rate), days if 0 < days <= _HORIZON else None)
