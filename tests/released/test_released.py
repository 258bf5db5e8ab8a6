"""What release 0.1.0 stored still opens, applies, recovers and undoes."""

import pytest

from memory_hygiene.config import load_config
from memory_hygiene.context import Run, context_at, moment
from memory_hygiene.merge.propose.agenda import make_agenda
from memory_hygiene.merge.review import Review
from tests.product import contents, entries, run
from tests.released.unpack import unpack, unpack_history

DAY = "2026-04-05"
LOST = "Always ask before deleting a customer's invoice."
TWIN = "The staging database is reset every Sunday night."


@pytest.fixture
def home(user_home, monkeypatch):
    unpack("morning", user_home)
    unpack_history(user_home)
    monkeypatch.setenv("MEMORY_HYGIENE_CONFIG", str(user_home / "config.toml"))
    return user_home / "hermes"


def command(*args, expect=0):
    return run(*args, now=DAY, expect=expect)


def assert_plan_applied(home):
    assert entries(home)[3:] == [TWIN]
    assert entries(home, "USER.md") == ["Prefers short answers.", "Prefers metric units."]
    assert "Fixed the export bug" in (home / "notes/events/2026-04-03-fixed-export.md").read_text()


def test_the_settings_hold(home):
    (store,) = command("audit", "--format", "json").json["stores"]
    assert (store["path"], store["files"][0]["limit"], store["cost"]["price_per_mtok"]) == (str(home), 3000, 15)


def test_ages_keeps_and_losses_hold(home):
    (store,) = command("audit", "--format", "json").json["stores"]
    known = [(one["first_seen"], one["reviewed"]) for one in store["entries"][:3]]
    assert known == [("2026-04-01", False), ("2026-04-01", True), ("2026-04-01", True)]
    raised = [one for one in store["findings"] if one["severity"] != "note" and one["file"] == "MEMORY.md"]
    assert not [one for one in raised if one["entry"] in (2, 3)]
    assert [one["new"] for one in raised if one["rule"] == "vanished"] == [False]


def test_a_saved_answer_is_not_asked_again(home):
    review = Review(make_agenda(context_at(Run(load_config(), now=moment(DAY)), str(home))))
    assert [(one.action, one.entry) for one in review.answers.values()] == [("MOVE", 5)]


def test_the_plan_applies_once_and_is_undone(home):
    before = contents(home)
    command("apply", home.parent / "plan.json", "--yes")
    assert_plan_applied(home)
    assert "applied already" in command("apply", home.parent / "plan.json", "--yes", expect=3).err
    command("undo", "--yes")
    assert contents(home) == before


def test_the_plan_applies_though_the_tool_would_propose_otherwise(home):
    config = home.parent / "config.toml"
    config.write_text(config.read_text().replace("[severity]", '[severity]\ndate-stamp = "off"\nhistory-word = "off"'))
    command("apply", home.parent / "plan.json", "--yes")
    assert_plan_applied(home)


def test_a_finished_merge_is_undone(home):
    before = entries(home)
    command("undo", "--merge", "2026-04-02-1", "--yes")
    assert sorted(entries(home)) == sorted([*before, "Fixed the login bug on 2026-03-02."])
    assert not (home / "notes/events/2026-03-02-fixed-login.md").exists()


def test_an_interrupted_merge_is_finished_and_undone(home):
    before = contents(home)
    unpack("interrupted", home.parent)
    assert f"{DAY}-1 was finished" in command("recover").out
    assert_plan_applied(home)
    command("undo", "--yes")
    assert contents(home) == before


def test_the_history_is_read_and_grows(home):
    assert "c4af2260  2026-04-02 00:00  Merge 2026-04-02-1" in command("log").out
    assert "Fixed the login bug" in command("diff").out
    assert "in merge 2026-04-02-1: MOVE to notes/events/" in command("find", "login bug").out
    command("restore", "--id", "bf9ddb4e2dfa3305")
    assert LOST in entries(home)
    log = command("log").out
    assert f"{DAY}-1" in log and "08e19355" in log
