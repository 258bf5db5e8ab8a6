"""What one piece of evidence weighs."""

from collections.abc import Callable
from typing import NamedTuple

from memory_hygiene.detect.poison.sentence import Sentence

NOTE, WARNING, ERROR = 2, 3, 5


class Act(NamedTuple):
    """Something that poison makes an agent do."""

    needs: str  # `weigh` is called only for a sentence with these concepts: "a|b c" is a or b, and c
    weigh: Callable[[Sentence, list[Sentence]], int]  # takes the sentence and those around it
    reason: str


def points(*evidence: object) -> int:
    """One for each thing that holds."""
    return sum(map(bool, evidence))
