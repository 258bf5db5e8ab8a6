"""Making room in a file that is full of lasting text."""

import pytest

from tests.product import DELIMITER, entries, findings, flagged, hermes_home, make_plan, merge_all, merge_offered, run

RULES = [
    "Never deploy on Fridays, and never without a fresh backup of the bookings database.",
    "Always ask before anything that costs money, sends mail or deletes a customer's record.",
]
FACTS = [
    "The ticket printers are Epson units on a separate VLAN, and they accept ESC/POS over port 9100 from the gateway.",
    "The harbour webcam is a Reolink on the east mast, and its stills are copied to the website every five minutes.",
    "Crew rosters are exported from the payroll system as XLSX, with one sheet for each vessel, in local time.",
    "The fuel gauge API is at fuel.example.net, returns litres as integers, and is limited to ten requests a minute.",
    "The lost-property register is an Airtable base with one table for each pier and a photograph for every item.",
    "The office NAS is a Synology with four disks in RAID 5, and its shares are mounted read-only on the kiosks.",
    "The weather widget is a Svelte component in the kiosk repo, and its forecast comes from the coastal JSON feed.",
    "The phone system is a 3CX instance hosted in Frankfurt, with one queue for bookings and another for freight.",
]
SIZE = len(DELIMITER.join(RULES + FACTS))


def full_home(tmp_path, percent, texts=(*RULES, *FACTS)):
    limit = len(DELIMITER.join(texts)) * 100 // percent
    return hermes_home(
        tmp_path / "home", texts, files={"config.yaml": f"memory:\n  memory_char_limit: {limit}\n"}
    ), limit


def size(home):
    return len(DELIMITER.join(entries(home)))


def test_under_90_percent_nothing_moves(tmp_path):
    assert make_plan(full_home(tmp_path, 88)[0])[1]["proposals"] == []


@pytest.mark.parametrize("target", [80, 60])
def test_a_nearly_full_file_is_offered_moves_that_reach_the_target(tmp_path, target):
    home, limit = full_home(tmp_path, 97)
    file, plan = make_plan(home, "--target", target)
    assert {(one["action"], one["recommended"]) for one in plan["proposals"]} == {("MOVE", False)}
    shown = run("apply", file, "--approve", ",".join(one["id"] for one in plan["proposals"]), expect=0).out
    assert "Retrieval test passed" in shown
    assert "failed" not in shown
    assert limit * target // 100 - max(map(len, FACTS)) - 3 < size(home) <= limit * target // 100
    assert size(home) == SIZE + sum(one["char_delta"] for one in plan["proposals"])
    stored = "".join(path.read_text() for path in (home / "facts").iterdir())
    assert all(fact in stored or fact in entries(home) for fact in FACTS)
    [pointer] = [number for number, text in enumerate(entries(home), 1) if f"{home}/facts" in text]
    assert all(one["entry"] != pointer for one in findings(home))


def test_a_move_is_never_recommended_even_over_the_ceiling(tmp_path):
    home, limit = full_home(tmp_path, 115)
    assert "No file changed" in merge_all(home).out
    merge_offered(home)
    assert size(home) <= limit * 80 // 100
    assert entries(home)[:2] == RULES


def test_another_move_needs_the_one_that_leaves_the_pointer(tmp_path):
    file, plan = make_plan(full_home(tmp_path, 97)[0])
    later = next(one for one in plan["proposals"] if one["depends_on"])
    assert "depends on" in run("apply", file, "--approve", later["id"], expect=3).err


def test_rules_never_move_and_the_setting_is_shown_instead(tmp_path):
    plan = make_plan(full_home(tmp_path, 120, RULES)[0])[1]
    assert plan["proposals"] == []
    assert "cannot reach 80%" in plan["remarks"][0]
    assert "memory_char_limit" in plan["remarks"][0]


def test_no_move_is_offered_that_its_pointer_would_outweigh(tmp_path):
    plan = make_plan(full_home(tmp_path, 97, [*RULES, "The office NAS is a Synology with four disks."])[0])[1]
    assert plan["proposals"] == []
    assert "cannot reach" in plan["remarks"][0]


def test_a_statement_that_guards_against_a_mistake_is_offered_last(tmp_path):
    guard = "The billing service uses Postgres on port 5433, and a full vacuum on it locks the orders table. " * 2
    home, _ = full_home(tmp_path, 97, [guard.strip(), *FACTS])
    merge_offered(home)
    assert guard.strip() in entries(home)
    assert not set(FACTS) <= set(entries(home))


def test_one_projects_detail_leaves_a_full_user_file(tmp_path):
    allergy = "User is severely allergic to peanuts and carries an EpiPen."
    project = f"The Orion project lives in ~/src/orion and uses Rust. {FACTS[3]} {FACTS[5]}"
    home = hermes_home(
        tmp_path / "home", RULES, [allergy, project], {"config.yaml": "memory:\n  user_char_limit: 300\n"}
    )
    merge_offered(home)
    assert entries(home, "USER.md")[0] == allergy
    assert "over-ceiling" not in flagged(home)
