"""What a Markdown heading says of the entries under it."""

from datetime import date
from functools import lru_cache

from memory_hygiene.text.reading.labels import log_frame
from memory_hygiene.text.reading.signs import LIKELY, SURE, Scan, Verdict

_LASTING = frozenset({"rule", "lesson", "preference", "life", "told", "boilerplate"})
_AROUND = frozenset({"section", "log", "preposition", "article", "field", "habit", "@", "#"})
_KEEPS = Verdict("fact", 0)


@lru_cache(maxsize=1024)
def _opinion(heading: str, today: date) -> Verdict | None:
    scan = Scan(heading[:200], today)
    units = [*scan.units, *(one for unit in scan.units for _, held in unit.asides for one in held)]
    closed = any(unit.dates for unit in units) and any(
        "progress" in unit.found or "finished" in unit.found for unit in units
    )
    if any(unit.has(_LASTING) for unit in scan.units) and not closed:
        return _KEEPS
    for unit in units:
        ends_done = bool(unit.hits) and ("finished" in unit.hits[-1][0] or "progress" in unit.found)
        if frame := log_frame(unit):
            return frame._replace(lean=SURE)
        logs = "section" in unit.found and all(not _AROUND.isdisjoint(kinds) for kinds, _ in unit.hits)
        if logs:
            return Verdict("event", SURE if any(one.dates for one in units) else LIKELY, unit.words("section"))
        if ends_done:
            return Verdict("event" if any(one.dates for one in units) else "status", SURE, (heading[:40],))
    for unit in units:
        for one in unit.dates:
            stamped = "stamp" in unit.found or one.role in ("as-of", "since", "pinned")
            if (
                one.when.certain
                and one.when.first <= today
                and one.when.first.month == one.when.last.month
                and not stamped
            ):
                return Verdict("event", SURE if unit is units[0] else LIKELY, (heading[:40],))
    return None


def frame_of(headings: tuple[str, ...], today: date) -> Verdict | None:
    """The verdict for entries that do not speak for themselves. The innermost heading with an opinion gives it."""
    opinion = next(filter(None, (_opinion(heading, today) for heading in reversed(headings))), None)
    return None if opinion is _KEEPS else opinion


def is_log_heading(heading: str, today: date) -> bool:
    """Whether a heading opens a dated log, a session's notes, finished work or a status."""
    return frame_of((heading,), today) is not None
