"""Which entries repeat or contradict each other?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from memory_hygiene.judge.questions import (
    ID,
    TEXT,
    TEXT_OR_NULL,
    BadReply,
    Question,
    Row,
    one_of,
    placeholders,
    reason_for_plan,
    wording,
)

COMPARE = Question(
    "compare",
    "pairs",
    {"first": ID, "second": ID, "reason": TEXT, "kind": one_of("duplicate", "contradiction"), "merged": TEXT_OR_NULL},
)


@dataclass(frozen=True, slots=True)
class Pair:
    kind: Literal["duplicate", "contradiction"]
    first: int  # positions in the entries given, from 0; first < second
    second: int
    merged: str | None
    reason: str


def _merged(row: Row, first: str, second: str) -> str | None:
    # Placeholders are numbered within an entry, so with some on both sides nobody can tell which value is meant.
    if row["kind"] != "duplicate" or (placeholders(first) and placeholders(second)):
        return None
    merged = wording(row["merged"], first, second)
    return merged if merged and len(merged) < len(first) + len(second) else None


def tidy(rows: list[Row], entries: Sequence[Row]) -> list[Row]:
    for row in rows:
        if row["first"] == row["second"]:
            raise BadReply("the reply pairs an entry with itself")
        row["merged"] = _merged(row, *(entries[int(row[side]) - 1]["text"] for side in ("first", "second")))
        row["reason"] = reason_for_plan(row["reason"])
    return rows


def from_row(row: Row, window: Sequence[int]) -> Pair:
    first, second = sorted(window[int(row[side]) - 1] for side in ("first", "second"))
    return Pair(row["kind"], first, second, row["merged"], row["reason"])
