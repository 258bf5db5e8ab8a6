"""`verify` and `status`."""

import pytest

from tests.night.nights import EVENT, FACT, RULE, SECRET, day, digest
from tests.product import ROOT, contents, hermes_home, make_plan, merge_all, run


@pytest.fixture
def home(user_home):
    merge_all(home := hermes_home(user_home / ".hermes", [f"{RULE} {EVENT}", FACT]), now=day(1))
    return home


def verify(home, now, expect):
    return run("verify", home, now=now, expect=expect).out


def test_it_takes_an_audit_36_hours_after_the_merge(home):
    digest(home, 2)
    assert "too early" in verify(home, f"{day(2)}T11:59", 0) and "too early" in verify(home, f"{day(2)}T13:00", 0)
    digest(home, 3)
    assert f"Merge {day(1)}-1 held" in verify(home, day(3), 0)
    assert "not running" in verify(home, day(5), 1)


@pytest.mark.parametrize(
    ("memory", "reason"),
    [
        ([RULE, FACT, EVENT], "#3 is flagged again: returned"),
        ([f"{RULE} Shipped the new search on 2026-11-02.", FACT], "#1 is flagged again"),
        ([RULE, FACT, "x" * 2200], "over its ceiling"),
    ],
)
def test_a_merge_that_did_not_hold(home, memory, reason):
    digest(hermes_home(home, memory), 3)
    assert "did not hold" in (text := verify(home, day(3), 1)) and reason in text


def test_new_junk_elsewhere_is_not_held_against_the_merge(home):
    digest(hermes_home(home, [RULE, FACT, "Shipped the new search on 2026-11-02."]), 3)
    assert "held" in verify(home, day(3), 0)


def test_an_undone_merge_is_none(home):
    run("undo", home, "--yes", now=day(1), expect=0)
    assert "no merge" in verify(home, day(3), 0)


def test_a_store_that_cannot_be_read_gets_no_verdict(home):
    digest(home, 3)
    (home / "memories/USER.md").unlink()
    (home / "memories/USER.md").mkdir()
    assert verify(home, day(3), 2) == ""


def test_a_merge_left_to_the_agent_holds_once_it_is_made(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE, EVENT])
    run("apply", make_plan(home, now=day(1))[0], "--yes", "--via-agent", now=day(1), expect=0)
    digest(home, 3)
    assert "make its edits" in verify(home, day(3), 1)
    digest(hermes_home(home, [RULE]), 4)
    assert "held" in verify(home, day(4), 0)


def test_status_gives_fill_trend_findings_and_last_audit(user_home):
    home = hermes_home(user_home / ".hermes", ["x" * 100])
    assert run("status", now=day(1)).out == "~/.hermes: MEMORY.md 4% | USER.md 0% | 0 open | never audited\n"
    run("audit", now=day(1))
    run("audit", hermes_home(home, ["x" * 100, f"{'y' * 150} token is {SECRET}"]), now=day(5))
    state = contents(user_home / "state")
    assert run("status", now=day(5)).out == (
        "~/.hermes: MEMORY.md 13% +51/day, full in 38 days | USER.md 0% steady"
        f" | 1 open (1 error) | last audit {day(5)}\n"
    )
    assert run("status", now=day(9)).out.endswith("(overdue)\n") and contents(user_home / "state") == state


def test_the_trend_starts_at_the_last_merge(user_home):
    digest(home := hermes_home(user_home / ".hermes", [RULE, EVENT]), 1)
    merge_all(home, now=day(2))
    hermes_home(home, [RULE, "x" * 17])
    assert "+10/day" in run("status", now=day(4)).out


def test_status_has_a_line_for_every_kind_of_store(tmp_path):
    result = run("status", ROOT / "examples/export/clean.json", "anthropic:memstore_1", tmp_path / "none", expect=2)
    export, remote = result.out.splitlines()
    assert "entries | 0 open" in export and "remote" in remote and "none" in result.err
