"""Dates that only say when lasting text was written down."""

from collections.abc import Iterator

from memory_hygiene.detect.stale.signs import Scan, Unit
from memory_hygiene.detect.stale.values import Stretch
from memory_hygiene.lang.dates import When, is_period
from memory_hygiene.model import Category, Span

_REASON = "The date only says when this was written down."
_AROUND = frozenset({"stamp", "on", "as_of"})
_COLONS = (":", "：")


def _with_lead(unit: Unit, when: When) -> Span:
    """The date, with the "confirmed on" before it."""
    start, end = when.span
    for hit in reversed(unit.hits):
        if hit.kinds & _AROUND and 0 <= start - hit.span[1] <= 1:
            start = hit.span[0]
    following = next((hit for hit in unit.hits if hit.kinds & _AROUND and hit.span[0] == end), None)
    return start, following.span[1] if following else end


def _in_bracket(scan: Scan, aside: Unit) -> Iterator[Span]:
    for when in aside.dates:
        start, end = _with_lead(aside, when)
        others = scan.text[aside.start + 1 : start] + scan.text[end : aside.end - 1]
        # One character left over is the rest of a word, in a script without spaces.
        yield (start, end) if len(others.strip()) > 1 else aside.span


def _in_clause(scan: Scan, unit: Unit) -> Iterator[Span]:
    for when in unit.dates:
        start, end = _with_lead(unit, when)
        before = scan.text[unit.start : start].strip("*_[ ")
        if not before and start < when.span[0] and not scan.text[end : unit.end].strip("*_] "):
            yield unit.span  # "Confirmed 2026-03-02."
        elif before.endswith(_COLONS) or scan.text[end : end + 1].isalnum():
            continue  # the date is the label's value, or says which one is meant
        elif (
            not before
            or 0 <= unit.label_end - end <= 3
            or any("stamp" in hit.kinds and start <= hit.span[0] < end for hit in unit.hits)
        ):
            # What was done on the day stays, where it is the verb of its clause.
            opens = not before and start < when.span[0] and unit.label_end - end not in range(4)
            yield _after_verb(unit, when) if opens else (start, end)


def _after_verb(unit: Unit, when: When) -> Span:
    lead = next((hit for hit in unit.hits if "on" in hit.kinds and 0 <= when.span[0] - hit.span[1] <= 1), None)
    return lead.span[0] if lead else when.span[0], when.span[1]


def find_stamps(scan: Scan, unit: Unit) -> Iterator[Stretch]:
    """For a clause that stays. A date beside figures says when they were true, so it stays with them."""
    dated = [one for one in (unit, *unit.asides) if one.dates and not is_period(one.dates)]
    if not dated or not {"figures", "occasion"}.isdisjoint(unit.signs):
        return
    for one in dated:
        for span in _in_clause(scan, one) if one is unit else _in_bracket(scan, one):
            # Among other dates, it may be what tells them apart.
            yield Stretch(span, Category.STAMP, _REASON, True, scan.stated_dates == 1, one.dates[0].day)
