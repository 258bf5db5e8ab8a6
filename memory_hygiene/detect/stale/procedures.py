"""Tells a list of steps to follow from a list of rules or of things that happened."""

from itertools import groupby

from memory_hygiene.detect.stale.groups import sentences
from memory_hygiene.detect.stale.signs import FIRM, HINT, LIKELY, Scan, Unit, Verdict
from memory_hygiene.lang.clauses import steps
from memory_hygiene.model import Span

_MIN_STEPS = 3
_LISTED_WORTH, _PROSE_WORTH = 80, 240  # characters from which steps cost more than their line in the skill index
_ARROWS = ("→", "->")
_STANDING = frozenset({"rule", "preference", "lesson"})


def _stops_a_thing(unit: Unit) -> bool:
    """Whether a "stop" is a step, as in "stop postgres". "Stop apologising" is a rule."""
    words = [word for kinds, word in unit.hits if not _STANDING.isdisjoint(kinds)]
    return words == ["stop"] and not any(word.endswith("ing") for _, word in unit.hits[:3])


def _numbered(scan: Scan) -> list[Unit]:
    starts = {end for _, end in steps(scan.filled)}
    if len(starts) < _MIN_STEPS:
        return []
    listed = [unit for unit in scan.units if unit.start in starts]
    other = sum(
        (unit.has(_STANDING) and not _stops_a_thing(unit)) or unit.lean >= HINT or "mapping" in unit.found
        for unit in listed
    )
    return listed if len(listed) >= _MIN_STEPS and other * 2 < len(listed) else []


def _chained(scan: Scan) -> list[Unit]:
    """One unit that runs from step to step by arrows."""
    chains = (unit for unit in scan.units if "mapping" in unit.found and unit.lean < LIKELY)
    return [unit for unit in chains if sum(word in _ARROWS for _, word in unit.hits) >= _MIN_STEPS]


def _is_step(unit: Unit) -> bool:
    ordered = unit.verb.tense == "command" and "rule" not in unit.found and not unit.opens_with("negation")
    return unit.lean < HINT and ("sequence" in unit.found or ordered or _stops_a_thing(unit))


def _sequenced(scan: Scan) -> list[Unit]:
    """Orders in a row that are linked by "first", "then" and "finally"."""
    for stepping, group in groupby(scan.units, _is_step):
        run = list(group)
        links = sum("sequence" in unit.found for unit in run)
        if stepping and links and len(run) >= _MIN_STEPS + (links < _MIN_STEPS):
            return run
    return []


def _title(scan: Scan, first: Unit) -> list[Unit]:
    """The words before the colon that announces the steps."""
    before = scan.units[: scan.units.index(first)]
    announces = before and scan.text.startswith((":", "："), before[-1].end)
    return sentences(before)[-1] if announces else []


def _is_rule(unit: Unit) -> bool:
    """Whether a step says more than what to do next."""
    ruled = "rule" in unit.found and "sequence" not in unit.found and not _stops_a_thing(unit)
    return ruled or "preference" in unit.found


def find_procedure(scan: Scan) -> tuple[Span, bool] | None:
    """Where an entry lists steps under their title, and whether they are worth a skill. Steps get their verdict."""
    numbered = _numbered(scan)
    chosen = numbered or ("mapping" in scan.kinds and _chained(scan)) or ("sequence" in scan.kinds and _sequenced(scan))
    if not chosen:
        return None
    title = _title(scan, chosen[0])
    if any(unit.has(_STANDING) and "how to" not in unit.words("lesson") for unit in title):
        return None  # "House rules: 1. … 2. …"
    start = title[0].start if title else steps(scan.filled)[0][0] if numbered else chosen[0].start
    end = next(sentence[-1].end for sentence in sentences(scan.units) if sentence[-1].end >= chosen[-1].end)
    for unit in scan.units:
        told = unit.lean >= LIKELY and unit.is_timed
        if start <= unit.start < end and not told and not _is_rule(unit):
            unit.verdict = Verdict("procedure", FIRM, unit.words("sequence"))
    return (start, end), end - start >= (_LISTED_WORTH if numbered else _PROSE_WORTH)
