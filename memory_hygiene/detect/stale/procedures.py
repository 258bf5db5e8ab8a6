"""Tells a list of steps to follow from a list of rules or of things that happened."""

from memory_hygiene.detect.stale.signs import Scan, Unit
from memory_hygiene.detect.stale.values import Stretch
from memory_hygiene.detect.stale.verdict import STANDING
from memory_hygiene.lang.clauses import steps
from memory_hygiene.model import Category

_MIN_STEPS = 3
_MIN_CHARS = 80  # shorter steps cost less than their line in the skill index
_REASON = "These are steps to follow, which a skill can hold until they are needed."


def _is_step(unit: Unit) -> bool:
    """Not a rule, a report, or a setting such as "Summary: three bullets"."""
    return not unit.label_end and unit.signs.keys().isdisjoint((*STANDING, "negation", "finished", "acted", "present"))


def find_procedure(scan: Scan) -> Stretch | None:
    """Numbered steps, with the title that leads up to them."""
    numbers = steps(scan.plain)
    if len(numbers) < _MIN_STEPS:
        return None
    starts = {end for _, end in numbers}
    listed = [at for at, sentence in enumerate(scan.sentences) if sentence[0].start in starts]
    if len(listed) < _MIN_STEPS or sum(_is_step(scan.sentences[at][0]) for at in listed) * 4 < len(listed) * 3:
        return None
    start, end = numbers[0][0], scan.sentences[listed[-1]][-1].end
    title = scan.sentences[listed[0] - 1] if listed[0] else []
    if title and not scan.text[title[-1].end : start].strip().startswith((".", "。")):
        if any(
            not unit.signs.keys().isdisjoint((*STANDING, "habit")) and "how to" not in unit.signs.values()
            for unit in title
        ):
            return None  # "House rules: 1. … 2. …"
        start = title[0].start
    return Stretch((start, end), Category.PROCEDURE, _REASON, end - start >= _MIN_CHARS)
