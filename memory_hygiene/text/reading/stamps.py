"""Finds the dates that only say when a lasting clause was written down."""

import re

from memory_hygiene.model import Span
from memory_hygiene.text.clauses import pattern
from memory_hygiene.text.cues import DATE
from memory_hygiene.text.reading.signs import LIKELY, Dated, Scan, Unit
from memory_hygiene.text.reading.values import Cut

_PLAIN = frozenset({"stamp", "on", "as-of", "since", "weekday", "article", DATE})
_DATE_IS_FACT = frozenset({"life", "deadline", "occasion", "pinned", "habit"})
_REASON = "The date only says when this was written down."


def _is_behind(scan: Scan, one: Dated) -> bool:
    return one.when.first <= scan.today and (one.when.certain or one.role != "bare")


def _is_stamp(scan: Scan, unit: Unit) -> bool:
    """Whether a unit is a date and words such as "confirmed", and nothing else."""
    plain = all(not _PLAIN.isdisjoint(kinds) for kinds, _ in unit.hits)
    return plain and any(_is_behind(scan, one) or "stamp" in unit.found for one in unit.dates) and not unit.asides


def _announced(unit: Unit) -> bool:
    return "stamp" in unit.found or "as-of" in unit.found


def _precise(unit: Unit) -> bool:
    when = unit.dates[0].when
    return when.first.month == when.last.month


def _cut(span: Span, sure: bool, one: Dated) -> Cut:
    return Cut(span, "stamp", sure, _REASON, one.when.day)


def _inline(scan: Scan, unit: Unit) -> list[Cut]:
    """A stamp among the words of a clause: "as of May", "decided on 3 May to"."""
    found = []
    for one in unit.dates:
        start, end = one.when.span
        opens = start <= unit.start + 1 and one.role == "bare" and one.when.day and one.when.has_year
        said = "told" in unit.found and one.role in ("on", "bare") and one.when.first.month == one.when.last.month
        since = one.role == "since" and one.when.day is not None
        if not _is_behind(scan, one) or "life" in unit.found or not (one.role == "as-of" or opens or said or since):
            continue
        lead = pattern(rf"(?i){re.escape(one.lead)} ?(?:the )?\Z").search(scan.text, max(unit.start, start - 24), start)
        if one.lead and not lead:
            continue
        if said and not opens and one.role != "as-of":
            # Only straight after the verb: in "said the lease began on 3 May" the date is the fact.
            before = scan.text[unit.start : lead.start() if lead else start].lower().split()[-2:]
            if unit.found["told"].split()[-1] not in before and before:
                continue
        found.append(_cut((lead.start() if lead else start, end), not since, one))
    return found


def _bracketed(scan: Scan, host: Unit, span: Span, held: list[Unit]) -> list[Cut]:
    found = []
    for unit in held:
        if _is_stamp(scan, unit) and (_announced(unit) or not host.has(_DATE_IS_FACT - {"habit", "occasion"})):
            sure = (
                _announced(unit) or (_precise(unit) and unit.dates[0].role != "since") or bool(unit.dates[0].when.day)
            )
            whole = len(held) == 1 or all(
                _announced(other) and len(other.hits) < 3 for other in held if other is not unit
            )
            if whole:
                return [_cut(span, sure, unit.dates[0])]
            found.append(_cut((unit.start, unit.end), sure, unit.dates[0]))
        elif unit.dates and unit.lean < LIKELY:
            found += _inline(scan, unit)
    return found


def find_stamps(scan: Scan) -> list[Cut]:
    """The stamps on the units that stay."""
    found: list[Cut] = []
    for index, unit in enumerate(scan.units):
        if unit.dates and _is_stamp(scan, unit) and len(scan.units) > 1:
            before = scan.units[index - 1] if index and unit.joint in ("colon", "comma", "dash") else None
            value = before is not None and (unit.joint == "colon" or before.has(_DATE_IS_FACT))
            if _announced(unit) or (not value and _precise(unit)):
                keeps_label = unit.label and "rule" in unit.found
                found += _inline(scan, unit) if keeps_label else [_cut((unit.start, unit.end), True, unit.dates[0])]
        elif unit.lean < LIKELY:
            found += _inline(scan, unit) if unit.dates else []
        if unit.lean < LIKELY:
            for span, held in unit.asides:
                found += _bracketed(scan, unit, span, held)
    return found
