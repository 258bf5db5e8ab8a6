import json
from dataclasses import astuple, fields, replace

import pytest

import memory_hygiene
from tests.product import ROOT, TODAY, contents, entries, hermes_home, make_plan, run

RULE, EVENT = "Never deploy on Fridays.", "Repaired the wiki of the new server on 2026-03-02."


@pytest.fixture
def home(tmp_path):
    return hermes_home(tmp_path / "home", [RULE, EVENT])


def test_audit_gives_what_the_command_prints(home, capsys):
    result = memory_hygiene.audit(home, save=False, now=TODAY)
    assert result.data == run("audit", home, "--no-save", "--format", "json").json
    assert (result.exit_status, result.stores[0].files[0]) == (0, memory_hygiene.FileSize("MEMORY.md", 77, 2200))
    assert {finding.entry for finding in result.stores[0].findings} == {2}
    assert capsys.readouterr() == ("", "")


def test_a_plan_is_applied_only_as_far_as_it_is_approved(home):
    plan, before = memory_hygiene.plan(home, now=TODAY), contents(home)
    with pytest.raises(memory_hygiene.UsageError):
        memory_hygiene.apply(plan)
    assert memory_hygiene.apply(plan, yes=True, dry_run=True, now=TODAY).merge_id is None
    assert contents(home) == before
    merged = memory_hygiene.apply(plan, [plan.proposals[0].id], now=TODAY)
    assert (merged.merge_id, merged.files[0].size, entries(home)) == (f"{TODAY}-1", len(RULE), [RULE])


def test_a_plan_may_be_a_file(home):
    memory_hygiene.apply(make_plan(home)[0], yes=True)
    assert entries(home) == [RULE]


def test_an_edit_that_loses_a_rule_is_refused(tmp_path):
    plan = memory_hygiene.plan(hermes_home(tmp_path / "home", [f"{RULE} {EVENT}"]), now=TODAY)
    edited = replace(plan, proposals=(replace(plan.proposals[0], after="Deploy on Fridays."),))
    with pytest.raises(memory_hygiene.RefusedError, match="would be lost"):
        memory_hygiene.apply(edited, yes=True, now=TODAY)


def test_an_unreadable_store_is_never_clean(home, tmp_path):
    with pytest.raises(memory_hygiene.UnreadableError):
        memory_hygiene.audit(tmp_path / "nowhere")
    partly = memory_hygiene.audit(home, tmp_path / "nowhere")
    assert (len(partly.stores), len(partly.problems), partly.exit_status) == (1, 1, 2)


def test_the_values_are_of_the_public_types_and_can_be_built_by_hand(home):
    finding = memory_hygiene.audit(home, now=TODAY).stores[0].findings[0]
    plan = memory_hygiene.plan(home, now=TODAY)
    (proposal,) = plan.proposals
    assert (type(finding), finding.group) == (memory_hygiene.Finding, "stale")
    assert (type(proposal), type(proposal.category)) == (memory_hygiene.Proposal, str)
    assert type(proposal.destinations[0]) is memory_hygiene.Destination
    note = memory_hygiene.Destination("postmortem", "notes/postmortems/wiki.md", EVENT)
    own = memory_hygiene.Proposal("a", "MOVE", True, "my own", *astuple(proposal)[4:10], (note,))
    memory_hygiene.apply(memory_hygiene.Plan(plan.store, None, plan.date, (own,)), yes=True, now=TODAY)
    assert entries(home) == [RULE] and EVENT in (home / note.path).read_text()


def test_the_released_fields_stay_in_their_order(home):
    released = json.loads((ROOT / "tests/released/morning/plan.json").read_text())["proposals"][0]
    assert [one.name for one in fields(memory_hygiene.Proposal)][: len(released)] == list(released)
    assert make_plan(home)[1]["proposals"][0].keys() >= released.keys()


def test_every_public_name_loads():
    assert all(getattr(memory_hygiene, name).__name__ == name for name in memory_hygiene.__all__)
    assert not hasattr(memory_hygiene, "Run")
