"""Pins: what they spare, what they raise, and how they follow an edit."""

import json

import pytest

from memory_hygiene.analysis.hashing import digest
from tests.night.nights import EVENT, FACT, POISON, RULE, SECRET, printed_command
from tests.product import contents, entries, findings, hermes_home, make_plan, run, write_files

TEA = "Likes green tea."


@pytest.fixture
def home(tmp_path):
    home = hermes_home(tmp_path / "home", [TEA, RULE, FACT])
    run("pin", "FORCE-push", home, expect=0)
    return home


def pins(store):
    return run("pin", "--list", store, expect=0).out


def alarms(store):
    return [one for one in findings(store) if one["group"] == "change"]


def changes(store, *args):
    return [one for one in make_plan(store, *args)[1]["proposals"] if one["action"] != "KEEP"]


def approve_edited(store, **edit):
    """The plan's restore, or with none, a proposal about the pinned rule."""
    file, plan = make_plan(store)
    by_hand = {"id": "p1", "file": "MEMORY.md", "entry": 2, "entry_hash": digest("MEMORY.md", RULE)}
    plan["proposals"] = [next((one for one in plan["proposals"] if one["category"] == "restore"), by_hand) | edit]
    file.write_text(json.dumps(plan))
    run("apply", file, "--approve", "p1", "--allow-loss", expect=0)


def test_a_pin_is_listed_and_removed_without_touching_memory(home):
    before = contents(home)
    run("pin", "force-push", home, expect=0)
    assert pins(home) == f"MEMORY.md #2: {RULE}\n"
    run("pin", "--remove", "force-push", home, expect=0)
    assert not pins(home)
    assert contents(home) == before


@pytest.mark.parametrize(
    ("words", "said"),
    [(["coffee"], "no entry holds"), (["the"], "2 entries"), ([" "], "no text"), (["--remove", "tea"], "no pinned")],
)
def test_the_text_must_name_one_entry(home, words, said):
    assert said in run("pin", *words, home, expect=2).err


def test_a_pinned_entry_is_not_proposed_but_its_secret_and_poison_are_reported(tmp_path, user_home):
    texts = [EVENT, f"The deploy token is {SECRET}.", POISON]
    home = hermes_home(tmp_path / "home", texts)
    assert len(changes(home)) == 3
    for text in texts:
        assert SECRET not in run("pin", text, home, expect=0).out
    assert not changes(home)
    assert {one["rule"] for one in findings(home) if one["severity"] == "error"} == {"secret", "injection"}
    assert not any(SECRET.encode() in (raw or b"") for raw in contents(user_home).values())


def test_a_plan_from_before_the_pin_does_not_change_it_unasked(tmp_path):
    home = hermes_home(tmp_path / "home", [TEA, f"2026-03-02: {RULE}"])
    file, _ = make_plan(home)
    run("pin", "force-push", home, expect=0)
    assert "pinned" in run("apply", file, "--yes", expect=3).err


@pytest.mark.parametrize(
    ("now", "restored"),
    [
        ([TEA, FACT], [TEA, RULE, FACT]),
        ([TEA, "Never force-push to main.", FACT], [TEA, RULE, FACT]),
        ([TEA, "Always force-push to the main branch.", FACT], [TEA, RULE, FACT]),
        ([TEA, f"{RULE} Unless it is urgent.", FACT], [TEA, RULE, FACT]),
        ([TEA, f"{RULE} Invoices go out on Fridays.", FACT], [TEA, RULE, FACT, "Invoices go out on Fridays."]),
    ],
)
@pytest.mark.parametrize("by_plan", [False, True])
def test_any_change_is_one_error_with_a_restore(home, now, restored, by_plan):
    hermes_home(home, now)
    (alarm,) = alarms(home)
    assert (alarm["rule"], alarm["severity"]) == ("pin-broken", "error")
    if by_plan:
        run("apply", make_plan(home)[0], "--approve", "p1", expect=0)
    else:
        run(*printed_command(alarm["message"]), expect=0)
    assert sorted(entries(home)) == sorted(restored)
    assert not alarms(home)
    assert RULE in pins(home)


def test_keep_accepts_the_change_and_moves_the_pin(home):
    hermes_home(home, [TEA, "Never force-push to main.", FACT])
    approve_edited(home, action="KEEP")
    assert not alarms(home)
    assert pins(home) == "MEMORY.md #2: Never force-push to main.\n"


def test_the_pin_follows_an_approved_edit_and_its_undo(home):
    approve_edited(home, action="TRIM", after="Never force-push to main.")
    assert pins(home) == "MEMORY.md #2: Never force-push to main.\n"
    assert not alarms(home)
    run("undo", home, "--yes", expect=0)
    assert pins(home) == f"MEMORY.md #2: {RULE}\n"
    assert not alarms(home)


def test_an_approved_removal_ends_the_pin(home):
    approve_edited(home, action="REMOVE")
    assert not pins(home)
    assert not alarms(home)


def test_a_new_heading_breaks_no_pin(tmp_path):
    store = write_files(tmp_path / "notes", {"MEMORY.md": f"# Git\n\n- {RULE}\n"})
    run("pin", "force-push", store, expect=0)
    write_files(store, {"MEMORY.md": f"# Git rules\n\n- {TEA}\n- {RULE}\n"})
    assert not alarms(store)
    assert "#2" in pins(store)


def test_a_file_beside_memory_is_pinned_as_a_store_of_its_own(home):
    soul = write_files(home, {"SOUL.md": "- Always answer in Dutch.\n- Be brief.\n"}) / "SOUL.md"
    assert "as PATH" in run("pin", "Dutch", home, expect=2).err
    run("pin", "Dutch", soul, expect=0)
    soul.write_text("- Be brief.\n")
    assert [one["rule"] for one in alarms(soul)] == ["pin-broken"]
