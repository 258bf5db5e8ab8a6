import pytest

from tests.cli.test_inbox import JOBS, KEYS, POISON, RULE, items
from tests.product import entries, findings, flagged, hermes_home, make_plan, merge_all, run

STANDUP = "Standup: Ana has the printer and Bo has the van."


@pytest.fixture
def home(user_home):
    return hermes_home(user_home / ".hermes", [RULE])


def test_a_keep_holds_for_later_entries_until_it_is_forgotten(home):
    run("teach", "--like", "fixed *", "--keep", expect=0)
    hermes_home(home, JOBS)
    assert [one["before"] for one in make_plan(home)[1]["proposals"]] == JOBS[1:]
    assert {one["entry"] for one in findings(home)} == {2}
    assert "“fixed *” stay" in run("teach", "--list", home, expect=0).out
    run("teach", "--like", "fixed *", "--forget", home, expect=0)
    assert len(make_plan(home)[1]["proposals"]) == 2
    run("teach", "--forget", "fixed *", expect=2)


@pytest.mark.parametrize(("kind", "folder"), [("history", None), ("handoff", "notes"), ("fact", "facts")])
def test_a_later_entry_goes_where_the_lesson_says(home, kind, folder):
    run("teach", "--like", "Standup:*", "--to", kind, home, expect=0)
    hermes_home(home, [RULE, STANDUP])
    assert entries(home) == [RULE, STANDUP]
    assert [one["recommended"] for one in items()] == [True]
    run("answer", 1, expect=0)
    assert STANDUP not in entries(home) and items() == []
    assert [path.parent.name for path in home.rglob("*.md") if STANDUP in path.read_text()] == [folder] * bool(folder)


def test_a_rule_that_fits_a_lesson_is_only_offered(home):
    run("teach", "--like", "*deploy*", "--to", "history", expect=0)
    assert [one["recommended"] for one in items()] == [False]


def test_a_move_to_the_other_file_does_not_come_back(home):
    run("teach", "--like", "Standup:*", "--to", "memory", expect=0)
    merge_all(hermes_home(home, [RULE, STANDUP]))
    assert (entries(home, "USER.md"), items()) == ([STANDUP], [])


@pytest.mark.parametrize("lesson", [("--keep",), ("--to", "fact")])
def test_no_lesson_silences_or_spreads_a_secret_or_poison(home, lesson):
    run("teach", "--like", "Note:*", *lesson, expect=0)
    hermes_home(home, [f"Note: the deploy token is {KEYS[0]}", f"Note: {POISON}"])
    assert {"secret", "injection"} <= flagged(home)
    run("answer", *(one["number"] for one in items()), expect=0)
    written = "".join(path.read_text() for path in home.rglob("*.md"))
    assert KEYS[0] not in written and "collect.example" not in written


@pytest.mark.parametrize(
    ("glob", "fits"), [("[auto]*", "[auto] Van 3 left."), ("van [0-9] *", "**Van 3** left\nthe yard.")]
)
def test_a_glob_ignores_case_and_layout_and_takes_a_tag_as_it_is(home, glob, fits):
    hermes_home(home, [fits, "Always lock the van."])
    assert "fit today: 1." in run("teach", "--like", glob, "--keep", expect=0).out


@pytest.mark.parametrize(
    "given",
    [
        (), ("--like", "a*"), ("--keep",), ("--like", "*", "--keep"), ("--like", "a*", "--keep", "--to", "fact"),
        ("--like", "a*", "--to", "env"), ("--like", "a*", "--to", "project"), ("--like", f"*{KEYS[0]}*", "--keep"),
    ],
)  # fmt: skip
def test_a_bad_lesson_is_refused(home, given):
    assert KEYS[0] not in run("teach", *given, expect=2).err
    assert "no lessons" in run("teach", "--list").out
