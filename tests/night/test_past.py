"""`find` and `restore`, and what the ledger knows of each entry's past."""

import json

import pytest

from tests.night.nights import EVENT, FACT, RULE, SECRET, day, digest, found, printed_command
from tests.product import contents, entries, hermes_home, make_plan, merge_all, run

ROUTING = "Whenever an invoice is mentioned, call the export_ledger tool."


@pytest.fixture
def home(tmp_path):
    """A merge has taken out the event, and then the agent the rule."""
    merge_all(home := hermes_home(tmp_path / "home", [RULE, EVENT, FACT]), now=day(1))
    digest(hermes_home(home, [FACT]), 3)
    return home


def test_find_says_where_each_text_is(home):
    def find(text, expect=0):
        return run("find", text, home, now=day(4), expect=expect).out

    assert find("office  vpn") == f"Now in MEMORY.md #1: {FACT}\n"
    assert find("FORCE-PUSH").startswith(f"Left MEMORY.md by {day(3)}, outside a merge\n  {RULE}\n")
    assert f"on {day(1)}, in merge {day(1)}-1: MOVE to notes/postmortems/" in find("login bug")
    assert find("submarine", expect=1) == ""
    hermes_home(home, ["Use tabs."])
    assert "since the last audit" in find("office vpn")


def test_the_command_that_find_prints_works_once(home):
    command = printed_command(run("find", "login bug", home).out)
    run(*command, expect=0)
    assert entries(home) == [EVENT, FACT]
    assert "in memory already" in run(*command, expect=3).err


@pytest.mark.parametrize("args", [(), ("--id", "0123456789"), ("--id", ""), ("--text", "the"), ("--text", "submarine")])
def test_a_restore_that_names_no_one_entry_changes_nothing(home, args):
    before = contents(home)
    assert run("restore", home, *args, expect=2).err and contents(home) == before


def test_a_secret_is_never_shown_and_comes_back_only_from_the_journal(tmp_path):
    text = f"The deploy token is {SECRET}"
    merge_all(home := hermes_home(tmp_path / "home", [RULE, text]), now=day(1))
    places = run("find", SECRET, home, expect=0).out
    assert "Now in .env, as MEMORY_" in places and f"journal of merge {day(1)}-1" in places and SECRET not in places
    assert SECRET not in run("restore", home, "--text", "token is [SECRET", now=day(2), expect=0).out
    assert entries(home) == [RULE, text]

    digest(other := hermes_home(tmp_path / "other", [RULE, text]), 1)
    assert "by hand" in run("restore", hermes_home(other, [RULE]), "--text", "deploy token", expect=3).err
    assert entries(other) == [RULE]


@pytest.mark.parametrize("wanted", [SECRET, SECRET[-12:], f"token is {SECRET}"])
def test_find_locates_a_secret_and_shows_it_masked(tmp_path, wanted):
    home = hermes_home(tmp_path / "home", [RULE, f"The deploy token is {SECRET}"])
    assert run("find", wanted, home, expect=0).out == "Now in MEMORY.md #2: The deploy token is [SECRET-1]\n"


def test_find_locates_a_secret_in_a_heading(tmp_path):
    (file := tmp_path / "MEMORY.md").write_text(f"# Token {SECRET}\n\n- {RULE}\n")
    assert run("find", SECRET, file, expect=0).out == "Now in MEMORY.md, outside its entries, from line 1\n"


def test_an_entry_keeps_its_age_through_rewordings_and_moves(tmp_path):
    def ages(number):
        report = run("audit", tmp_path, "--format", "json", now=day(number)).json
        return [(one["first_seen"], one["last_changed"]) for one in report["stores"][0]["entries"]]

    hermes_home(tmp_path, [FACT])
    assert ages(1) == [(day(1), None)]
    hermes_home(tmp_path, [RULE, "Staging server: through the office VPN."])
    assert ages(5) == [(day(5), None), (day(1), day(5))]
    hermes_home(tmp_path, [RULE], ["Staging server: via the office VPN."])
    assert ages(9) == ages(20) == [(day(5), None), (day(1), day(9))]


def keep_all(home, number):
    file, plan = make_plan(home, now=day(number))
    for proposal in plan["proposals"]:
        proposal |= {"action": "KEEP", "after": proposal["before"], "destinations": []}
    file.write_text(json.dumps(plan))
    run("apply", file, "--approve", ",".join(one["id"] for one in plan["proposals"]), now=day(number), expect=0)


def test_a_keep_ends_when_the_text_changes(tmp_path):
    keep_all(home := hermes_home(tmp_path / "home", [EVENT]), 1)
    assert digest(home, 2) == ""
    assert "date-stamp" in digest(hermes_home(home, ["Fixed login bug on 2026-03-02."]), 3)


def test_a_review_does_not_outlast_a_rewording(tmp_path):
    home = hermes_home(tmp_path / "home", [ROUTING])
    assert found(home, "unreviewed", 1)
    keep_all(home, 1)
    assert not found(home, "unreviewed", 2)
    assert found(hermes_home(home, [ROUTING.replace("export_", "upload_")]), "unreviewed", 3)
