"""An entry's age is evidence."""

import pytest

from tests.product import entries, findings, flagged, hermes_home, make_plan, run


def aged(home, text, day="2026-11-20"):
    run("audit", hermes_home(home, [text]), now=day)
    return flagged(home)


@pytest.mark.parametrize(
    "text",
    ["The lift is out of order.", "The piano tuner comes tomorrow.", "Der Aufzug ist kaputt und wird nicht benutzt."],
)
def test_a_passing_state_is_flagged_once_it_has_stood_for_weeks(tmp_path, text):
    assert aged(tmp_path / "young", text, "2026-12-20") == set()
    assert aged(tmp_path / "old", text) == {"status"}
    assert "35 days" in findings(tmp_path / "old")[0]["message"]
    assert [one["recommended"] for one in make_plan(tmp_path / "old")[1]["proposals"]] == [False]


@pytest.mark.parametrize(
    "text",
    [
        "The proxy is running on the attic box.",
        "If the lift is out of order, use the ramp.",
        "Never promise delivery tomorrow.",
        "The archive box is offline by design.",
        "Costs are broken down by depot.",
    ],
)
def test_a_lasting_entry_does_not_age(tmp_path, text):
    assert aged(tmp_path, text) == set()


def test_a_rewording_starts_the_clock_again(tmp_path):
    aged(tmp_path, "The goods lift in the east wing is out of order.")
    assert aged(tmp_path, "The goods lift in the east wing is out of order again.", "2026-12-20") == set()


def test_only_the_passing_sentence_is_offered(tmp_path):
    home = tmp_path / "home"
    aged(home, "Never block the ramp. The lift is out of order.")
    run("apply", make_plan(home)[0], "--approve", "p1", expect=0)
    assert entries(home) == ["Never block the ramp."]
    assert "Left MEMORY.md" in run("find", "order LIFT", home, expect=0).out
    run("find", "order escalator", home, expect=1)
