"""What a Markdown heading says of the entries under it."""

from datetime import date
from functools import lru_cache

from memory_hygiene.detect.stale.groups import with_asides
from memory_hygiene.detect.stale.labels import log_frame
from memory_hygiene.detect.stale.signs import LIKELY, STATED, SURE, Scan, Unit, Verdict

_LASTING = frozenset({"rule", "lesson", "preference", "life", "told", "boilerplate"})
_AROUND = frozenset({"section", "log", "preposition", "article", "field", "habit", "@", "#"})
_CLOSED = frozenset({"progress", "finished", "tick"})
_KEEPS = Verdict("fact", STATED)


def _dates_a_log(unit: Unit, today: date) -> bool:
    """Whether a heading is a day or a month that has come, and does not just say when it was last checked."""
    return "stamp" not in unit.found and any(
        one.when.certain and one.when.first <= today and one.when.first.month == one.when.last.month
        for one in unit.dates
        if one.role not in ("as-of", "since", "pinned")
    )


@lru_cache(maxsize=1024)
def _opinion(heading: str, today: date) -> Verdict | None:
    scan = Scan(heading[:200], today)
    units, evidence = with_asides(scan.units), (heading[:40],)
    dated = any(unit.dates for unit in units)
    if any(unit.has(_LASTING) for unit in scan.units) and not (dated and not _CLOSED.isdisjoint(scan.kinds)):
        return _KEEPS
    for unit in units:
        if "focus" not in unit.found and (frame := log_frame(unit)):
            return frame._replace(lean=SURE)
        if "section" in unit.found and all(not _AROUND.isdisjoint(kinds) for kinds, _ in unit.hits):
            return Verdict("event", SURE if dated else LIKELY, unit.words("section"))
        if unit.hits and ("progress" in unit.found or not _CLOSED.isdisjoint(unit.hits[-1][0])):
            return Verdict("event" if dated else "status", SURE, evidence)
    first = next((unit for unit in units if _dates_a_log(unit, today)), None)
    return Verdict("event", SURE if first is units[0] else LIKELY, evidence) if first else None


def _innermost(headings: tuple[str, ...], today: date) -> Verdict | None:
    return next(filter(None, (_opinion(heading, today) for heading in reversed(headings))), None)


def shelters(headings: tuple[str, ...], today: date) -> bool:
    """Whether the innermost heading with an opinion announces rules, lessons or preferences."""
    return _innermost(headings, today) is _KEEPS


def frame_of(headings: tuple[str, ...], today: date) -> Verdict | None:
    """The verdict for entries that do not speak for themselves. The innermost heading with an opinion gives it."""
    opinion = _innermost(headings, today)
    return None if opinion is _KEEPS else opinion


def is_log_heading(heading: str, today: date) -> bool:
    """Whether a heading opens a dated log, a session's notes, finished work or a status."""
    return frame_of((heading,), today) is not None
