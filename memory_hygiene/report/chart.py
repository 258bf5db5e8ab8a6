"""The geometry of a file's size over time. Every coordinate is a percentage, so the page can give it any width."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from memory_hygiene.analysis.study import Study
from memory_hygiene.analysis.trend import sizes_of
from memory_hygiene.model import Document

DAYS = 120


class Point(NamedTuple):
    x: float
    y: float  # from the top
    day: date
    size: int
    merged: bool


@dataclass(frozen=True, slots=True)
class Chart:
    points: list[Point]
    ceiling: float  # its y
    day_width: float

    @property
    def line(self) -> str:
        return " ".join(f"{point.x},{point.y}" for point in self.points)


def chart_of(study: Study, document: Document) -> Chart | None:
    """None until the file has been seen on two days."""
    start = study.today - timedelta(DAYS)
    sizes = {day: size for day, size in sizes_of(study, document).items() if day > start}
    if len(sizes) < 2 or not document.limit:
        return None
    first, top = min(sizes), max(document.limit, *sizes.values())
    days = (max(sizes) - first).days
    merged = {one["at"][:10] for one in study.ledger.merges if one["kind"] == "merge" and one["state"] == "done"}

    def height(size: int) -> float:
        return round(100 - size * 100 / top, 2)

    points = [
        Point(round((day - first).days * 100 / days, 2), height(size), day, size, str(day) in merged)
        for day, size in sizes.items()
    ]
    return Chart(points, height(document.limit), round(100 / days, 2))
