"""Shortening without a judge: `check`, `plan --all`, `plan --drafts`, and edited plans."""

import json

import pytest

from tests.hosts.helper import POISON, save
from tests.judge.helper import token
from tests.product import entries, hermes_home, make_plan, run

RULE, TIGHT = "Meetings should not be scheduled before 10:00 in the morning.", "No meetings before 10:00."
GUARD = "Deploy only after the owner has explicitly confirmed."
EVENT = "Fixed the login bug on 2026-03-02."


def lines(*rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def check(*pairs, expect):
    stdin = lines(*({"before": before, "after": after} for before, after in pairs))
    return [*map(json.loads, run("check", "-", "--format", "json", stdin=stdin, expect=expect).out.splitlines())]


def with_drafts(home, *drafts):
    file = home.parent / "drafts.jsonl"
    file.write_text(lines(*({"file": "MEMORY.md", "entry": entry, "after": after} for entry, after in drafts)))
    return make_plan(home, "--drafts", file)


def test_check_gives_a_line_for_each_pair_and_fails_if_one_differs():
    same, unsure = check(("Please use tabs.", "Use tabs."), (RULE, TIGHT), expect=0)
    assert (same["verdict"], unsure["verdict"], "scheduled" in unsure["dropped"]) == ("same", "unsure", True)
    (found,) = check((GUARD, "Deploy only after the owner."), expect=1)
    assert (list(found), found["reason"]) == (["verdict", "dropped", "added", "reason"], "drops 'explicitly confirmed'")


@pytest.mark.parametrize("after", ["Be nice.", "Careful with the router."])
def test_a_rule_that_gives_way_to_other_words_differs(after):
    assert "restart" in check(("Do not restart the router during work hours.", after), expect=1)[0]["reason"]


def test_check_sees_a_changed_secret_and_prints_neither():
    old, new = token(), token()[:-2] + "xy"
    found = check((f"Token: {old}", f"Token: {old}"), (f"Token: {old}", f"Token: {new}"), expect=1)
    assert [one["verdict"] for one in found] == ["same", "differs"]
    assert old[:12] not in str(found)


@pytest.mark.parametrize("line", ["nonsense", "[]", '{"before": "x"}', '{"before": "x", "after": 1}'])
def test_a_bad_line_is_named_and_not_quoted(line):
    result = run("check", "-", stdin=f"\n{line}\n", expect=2)
    assert ("line 2" in result.err, line in result.err, result.out) == (True, False, "")


def test_with_all_any_entry_can_be_edited_and_an_addition_is_shown(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE, "Lunch is upstairs.", POISON])
    file, plan = make_plan(home, "--all")
    assert [one["action"] for one in plan["proposals"][:2]] == ["KEEP", "KEEP"]
    assert "collector.example" not in file.read_text()
    for proposal, after in zip(plan["proposals"], (TIGHT, "Lunch is upstairs. Bring a tray."), strict=False):
        proposal |= {"action": "TRIM", "after": after}
    shown = run("apply", save(file, plan), "--approve", "p1,p2", expect=0).out
    assert entries(home)[:2] == [TIGHT, "Lunch is upstairs. Bring a tray."]
    assert (shown.count("An addition"), "adds 'Bring a tray'" in shown) == (1, True)


def test_a_draft_is_its_entrys_proposal_and_needs_its_id(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE, GUARD, "Keep things brief."])
    file, plan = with_drafts(home, (1, TIGHT), (2, "Deploy only after the owner."), (3, "No essays."))
    assert [(one["entry"], one["verdict"]) for one in plan["proposals"]] == [(1, "unsure"), (3, "unsure")]
    assert plan["rejected"] == [{"file": "MEMORY.md", "entry": 2, "reason": "drops 'explicitly confirmed'"}]
    run("apply", file, "--yes", expect=0)
    assert entries(home)[0] == RULE
    run("apply", file, "--approve", "p1,p2", expect=0)
    assert entries(home) == [TIGHT, GUARD, "No essays."]


def test_a_draft_may_leave_out_what_the_rules_call_stale(tmp_path):
    home = hermes_home(tmp_path / "home", [f"{RULE} {EVENT}"])
    run("apply", with_drafts(home, (1, TIGHT))[0], "--approve", "p1", expect=0)
    (note,) = home.glob("notes/postmortems/*.md")
    assert (entries(home), "login bug" in note.read_text()) == ([TIGHT], True)


@pytest.mark.parametrize(
    ("drafts", "why"),
    [
        ([(9, TIGHT)], "no such entry"),
        ([(1, " ")], "empty"),
        ([(1, TIGHT), (1, "Meetings: not before 10:00.")], "several"),
        ([(1, f"{TIGHT} {token()}")], "secret"),
        ([(1, f"{TIGHT}\n§\nMore")], "§"),
        ([(2, "Token: [SECRET-1]")], "secret"),
        ([(3, "Be nice.")], "poison"),
    ],
)
def test_a_draft_that_cannot_be_used_is_rejected_and_displaces_nothing(tmp_path, drafts, why):
    home = hermes_home(tmp_path / "home", [RULE, f"The deploy token is {token()}", POISON])
    offline = make_plan(home)[1]["proposals"]
    file, plan = with_drafts(home, *drafts)
    assert (plan["proposals"], why in plan["rejected"][0]["reason"]) == (offline, True)
    assert token() not in file.read_text()


def test_a_full_file_is_told_of_wording_before_its_limit(tmp_path):
    (remark,) = make_plan(hermes_home(tmp_path / "home", [RULE, GUARD]), "--memory-limit", 120)[1]["remarks"]
    assert remark.index("--judge agent") < remark.index("--drafts") < remark.index("memory_char_limit")
