"""`plan` and `apply` as a script uses them, and the history that they leave."""

import json
import os
import shutil
import subprocess

import pytest

from tests.product import ROOT, TODAY, contents, entries, flagged, hermes_home, make_plan, merge_all, run

RULE = "Never deploy on Fridays."
EVENT = "Repaired the wiki of the new server on 2026-03-02."
LONG_RULE = "Never touch the " + "very " * 80 + "old server."


@pytest.fixture
def home(tmp_path):
    return hermes_home(tmp_path / "home", [f"{RULE} {EVENT}", LONG_RULE], ["Prefers tea."])


def test_the_plan_keeps_its_contract_and_writes_nothing(home, user_home):
    before = sorted(home.rglob("*")), contents(home)
    file, plan = make_plan(home)
    assert (plan["schema"], plan["store"], plan["date"]) == (1, str(home), TODAY)
    trim = plan["proposals"][0]
    assert trim.items() >= {
        "id": "p1", "action": "TRIM", "recommended": True, "category": "event", "file": "MEMORY.md", "entry": 1,
        "before": f"{RULE} {EVENT}", "after": RULE, "char_delta": -51, "risk": "low", "depends_on": [],
    }.items()  # fmt: skip
    assert trim.keys() >= {"entry_hash", "token_delta", "reason", "retrieval_test"}
    assert trim["questions"].keys() == {"needed_at_start", "prevents_mistake", "lasting"}
    [destination] = trim["destinations"]
    assert (destination["kind"], destination["text"]) == ("postmortem", EVENT)
    assert destination["path"] == "notes/postmortems/2026-03-02-repaired-wiki-server.md"
    assert run("plan", home, "--format", "json").out == file.read_text()
    assert "## p1: TRIM MEMORY.md #1 (recommended)" in run("plan", home, "--format", "markdown").out
    assert (sorted(home.rglob("*")), contents(home)) == before
    assert not (user_home / "state").exists()


def test_a_plan_is_never_written_over_memory(home):
    before = contents(home)
    run("plan", home, "--out", home / "memories/USER.md", expect=2)
    run("plan", home, "--out", home / "no/such/folder.json", expect=2)
    assert contents(home) == before


@pytest.mark.parametrize(("flags", "code"), [((), 2), (("--approve", ""), 2), (("--yes", "--dry-run"), 0)])
def test_nothing_changes_without_approval(home, flags, code):
    before = contents(home)
    run("apply", make_plan(home)[0], *flags, expect=code)
    assert contents(home) == before


def test_an_empty_plan_is_no_failure(tmp_path):
    assert "No file changed" in merge_all(hermes_home(tmp_path / "home", [RULE])).out


def test_a_keep_by_id_is_remembered_until_the_text_changes_and_one_under_yes_is_not(home):
    merge_all(home)
    assert flagged(home) == {"entry-length"}
    file, plan = make_plan(home)
    assert [one["action"] for one in plan["proposals"]] == ["KEEP"]
    before = contents(home)
    run("apply", file, "--approve", "p1", expect=0)
    assert (flagged(home), make_plan(home)[1]["proposals"], contents(home)) == (set(), [], before)
    hermes_home(home, [RULE, f"{LONG_RULE} Twice."], ["Prefers tea."])
    assert flagged(home) == {"entry-length"}


@pytest.mark.parametrize("store", ["hermes", "claude-code/memory", "openclaw/workspace", "markdown"])
def test_a_second_plan_recommends_nothing_and_undo_gives_back_the_bytes(tmp_path, store):
    root = shutil.copytree(ROOT / "examples", tmp_path / "examples") / store
    before = contents(root)
    assert "failed" not in merge_all(root).out
    assert contents(root) != before
    assert not [one for one in make_plan(root)[1]["proposals"] if one["recommended"]]
    run("undo", root, "--yes", expect=0)
    assert contents(root) == before


def test_each_delta_is_what_its_proposal_does_to_the_file(tmp_path):
    home = shutil.copytree(ROOT / "examples/hermes", tmp_path / "home")
    for proposal in make_plan(home)[1]["proposals"]:
        if proposal["entry"] and proposal["action"] != "KEEP" and not proposal["depends_on"]:
            file = home / "memories" / proposal["file"]
            size = len(file.read_text())
            run("apply", make_plan(home)[0], "--approve", proposal["id"], expect=0)
            assert len(file.read_text()) - size == proposal["char_delta"]
            run("undo", home, "--yes", expect=0)


def test_log_and_diff_show_the_merge(home):
    assert "no history yet" in run("log", home, expect=0).err
    run("audit", home, now="2026-12-24")
    merge_all(home)
    log = [line[10:] if line[0] != " " else line.strip() for line in run("log", home, expect=0).out.splitlines()]
    assert log == [
        f"{TODAY} 00:00  Merge {TODAY}-1: 1 TRIM",
        "TRIM MEMORY.md #1 (event) to notes/postmortems/2026-03-02-repaired-wiki-server.md",
        f"{TODAY} 00:00  Before merge {TODAY}-1",
        "2026-12-24 00:00  Snapshot of 2026-12-24",
    ]
    assert f"~ {RULE}[- {EVENT}-]" in run("diff", home, expect=0).out
    assert run("diff", home, "--merge", f"{TODAY}-1").out == run("diff", home).out
    assert "+ Prefers tea." in run("diff", home, "--commit", run("log", home).out.splitlines()[-1][:8]).out
    hermes_home(home, entries(home), ["Prefers tea.", "Owns a cat."])
    assert run("diff", home, "--live").out.endswith("USER.md\n+ Owns a cat.\n")
    run("diff", home, "--merge", "2020-01-01-1", expect=2)


def test_undo_without_a_terminal_needs_yes(home):
    merge_all(home)
    before = contents(home)
    assert "--yes" in run("undo", home, expect=2).err
    assert contents(home) == before


def test_the_history_runs_no_hook_and_leaves_the_owners_repository_alone(home, user_home):
    hook = user_home / "hooks/pre-commit"
    hook.parent.mkdir()
    hook.write_text(f"#!/bin/sh\ntouch {user_home}/ran; exit 1\n")
    hook.chmod(0o755)
    (user_home / ".gitconfig").write_text(f"[core]\nhooksPath = {hook.parent}\n[commit]\ngpgsign = true\n")
    subprocess.run(["git", "init", "--quiet", home], check=True, env=os.environ)
    before = contents(home / ".git")
    assert merge_all(home).err == ""
    assert "Merge " in run("log", home).out
    assert (contents(home / ".git"), (user_home / "ran").exists()) == (before, False)


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("skill", "skills/wiki/SKILL.md"),
        ("fact", "facts/wiki.md"),
        ("handoff", "notes/today.md"),
        ("postmortem", "notes/postmortems/wiki.md"),
        ("project", "projects/wiki.md"),
        ("memory", "memories/USER.md"),
    ],
)
def test_each_destination_is_written_and_found_again(home, kind, path):
    file, plan = make_plan(home)
    plan["proposals"][0] |= {"action": "MOVE", "destinations": [{"kind": kind, "path": path, "text": EVENT}]}
    file.write_text(json.dumps(plan))
    assert f"Retrieval test passed: {path}\n" in run("apply", file, "--approve", "p1", expect=0).out
    assert EVENT in (home / path).read_text()
    assert any(str((home / path).parent) in text for text in entries(home)) == (kind in ("fact", "project"))


def test_a_rule_that_an_edit_sends_to_a_note_gets_a_pointer(home):
    file, plan = make_plan(home)
    note = {"kind": "postmortem", "path": "notes/wiki.md", "text": f"{RULE} {EVENT}"}
    plan["proposals"][0] |= {"action": "MOVE", "after": None, "destinations": [note]}
    file.write_text(json.dumps(plan))
    run("apply", file, "--approve", "p1", expect=0)
    assert f"{home}/notes" in entries(home)[-1]
