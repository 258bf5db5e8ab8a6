"""An entry holds a date. A warning where the date marks history, else a note.

A dated decision loses the date and keeps the rule. A date that is the fact, such as a birthday, a deadline ahead or
an API version, stays.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Finding
from memory_hygiene.rules.stale import HISTORY, stale_findings
from memory_hygiene.rules.support import hermes
from memory_hygiene.text.spans import SpanSet

_STATES = (Category.STATUS, Category.PASSING, Category.EXPIRED)

FLAGGED = (hermes("Always squash before merging (decided 2026-03-02)."),)
QUIET = (hermes("Use fixed-width fonts in tables; you may shorten the headers."),)


def _dates_a_rule(item: Item) -> bool:
    """Whether nothing here could have been true only on that day: a status never loses its date and stays."""
    reading = item.reading
    if any(one.likely for one in reading.cuts if one.category in _STATES):
        return False
    return reading.is_reference or reading.questions.prevents_mistake


def check(study: Study) -> Iterator[Finding]:
    for item in study.editable_items():
        reading = item.reading
        dates, on_a_rule = SpanSet(reading.dates), _dates_a_rule(item)
        stamps = [one for one in reading.cuts if one.category is Category.STAMP]
        stamps = [one._replace(proven=one.proven and on_a_rule) for one in stamps]
        events = [one for one in reading.cuts if one.category in HISTORY and dates.touches(one.span)]
        yield from stale_findings(study, item, "date-stamp", sorted([*stamps, *events]))
        taken = SpanSet(one.span for one in reading.cuts)
        if others := tuple(span for span in reading.dates if not taken.touches(span)):
            yield item.finding("date-stamp", "note", "The date looks like part of the fact, so it stays.", spans=others)
