"""Tells a list of steps to follow from a list of rules or of things that happened."""

from itertools import groupby

from memory_hygiene.model import Span
from memory_hygiene.text.clauses import steps
from memory_hygiene.text.reading.context import is_timed, sentences
from memory_hygiene.text.reading.signs import FIRM, HINT, LIKELY, Scan, Unit, Verdict

_MIN_STEPS = 3
_WORTH_A_SKILL = 120  # characters; a shorter procedure costs less than a pointer to it
_ARROWS = ("→", "->")
_STANDING = frozenset({"rule", "preference"})


def _numbered(scan: Scan) -> list[Unit]:
    starts = {end for _, end in steps(scan.filled)}
    listed = [unit for unit in scan.units if unit.start in starts]
    other = sum(unit.has(_STANDING) or unit.lean >= HINT for unit in listed)
    return listed if len(listed) >= _MIN_STEPS and other * 2 < len(listed) else []


def _chained(scan: Scan) -> list[Unit]:
    """One unit that runs from step to step by arrows."""
    chains = (unit for unit in scan.units if "mapping" in unit.found and unit.lean < LIKELY)
    return [unit for unit in chains if sum(word in _ARROWS for _, word in unit.hits) >= _MIN_STEPS]


def _sequenced(scan: Scan) -> list[Unit]:
    """Orders in a row that are linked by "first", "then" and "finally"."""
    if not any("sequence" in unit.found for unit in scan.units):
        return []
    for stepping, group in groupby(scan.units, _is_step):
        run = list(group)
        links = sum("sequence" in unit.found for unit in run)
        if stepping and links and len(run) >= _MIN_STEPS + (links == 1):
            return run
    return []


def _is_step(unit: Unit) -> bool:
    return unit.lean < HINT and (
        "sequence" in unit.found or (unit.verb.tense == "command" and "rule" not in unit.found)
    )


def find_procedure(scan: Scan) -> tuple[Span, bool] | None:
    """Where an entry lists steps to follow, and whether they are worth a skill. The steps get their verdict."""
    chosen = _numbered(scan) or _chained(scan) or _sequenced(scan)
    if not chosen:
        return None
    last = next(sentence[-1] for sentence in sentences(scan.units) if sentence[-1].end >= chosen[-1].end)
    start, end = chosen[0].start, last.end
    for unit in scan.units:
        told = unit.lean >= LIKELY and is_timed(unit)
        if start <= unit.start < end and not told and "frequency" not in unit.found and "preference" not in unit.found:
            unit.verdict = Verdict("procedure", FIRM, unit.words("sequence"))
    return (start, end), end - start >= _WORTH_A_SKILL
