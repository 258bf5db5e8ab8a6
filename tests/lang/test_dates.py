"""Dates in every common spelling, and the numbers and names that only look like one."""

from datetime import date

import pytest

from memory_hygiene.lang.dates import find

TODAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("spelling", "first", "last"),
    [
        ("2026-07-02", "2026-07-02", "2026-07-02"),
        ("2026-07-02T10:15:00Z", "2026-07-02", "2026-07-02"),
        ("June 6 2026", "2026-06-06", "2026-06-06"),
        ("6th of June 2026", "2026-06-06", "2026-06-06"),
        ("14/08/26", "2026-08-14", "2026-08-14"),
        ("02.03.2026", "2026-03-02", "2026-03-02"),
        ("03/04/2026", "2026-03-04", "2026-04-03"),
        ("08/2026", "2026-08-01", "2026-08-31"),
        ("Q3 2026", "2026-07-01", "2026-09-30"),
        ("2025年11月9日", "2025-11-09", "2025-11-09"),
        ("14 марта 2026", "2026-03-14", "2026-03-14"),
        ("2 de março de 2026", "2026-03-02", "2026-03-02"),
        ("ngày 5 tháng 9 năm 2026", "2026-09-05", "2026-09-05"),
        ("8/17", "2026-08-17", "2026-08-17"),
        ("Apr 14", "2026-04-14", "2026-04-14"),
        ("Feb 3", "2027-02-03", "2027-02-03"),
    ],
)
def test_a_date_is_found_whole(spelling, first, last):
    text = f"noted on {spelling} here"
    (when,) = find(text, TODAY)
    assert (text[slice(*when.span)], when.first.isoformat(), when.last.isoformat()) == (spelling, first, last)
    assert when.certain


@pytest.mark.parametrize(
    "text",
    [
        "Python 3.11.2",
        "host 10.0.12.20",
        "support is 24/7",
        "you may go",
        "Jun reviews it",
        "ask for approval by Jan",
        "scale it in 2048 px steps",
        "port 2026",
        "a 3/4 ratio",
        "2026-13-45",
    ],
)
def test_a_look_alike_is_no_certain_date(text):
    assert not [when for when in find(text, TODAY) if when.certain]


def test_a_leap_day_with_no_year_near_it_is_no_date():
    assert not [when for when in find("on Feb 29", TODAY) if when.day]
