import pytest

from tests.hosts.helper import audited, example, places, proposal_for
from tests.product import contents, findings, make_plan, merge_all, run, write_files

SYRUP = "Autumn syrup is two parts sugar to one of water."


@pytest.fixture
def store(tmp_path):
    return example("openclaw", tmp_path / "state-folder") / "workspace"


def test_the_settings_give_the_budget_and_the_middle_is_named(store):
    result = audited(store.parent, expect=1)
    assert [one["limit"] for one in result["files"][:2]] == [1200, 1200]
    (cut,) = [one for one in result["findings"] if one["rule"] == "cut-off"]
    assert [one["entry"] for one in cut["related"]] == [14, 15, 16]
    merge_all(store)
    assert places(findings(store), "cut-off", "over-ceiling") == []


def test_a_promoted_fact_raises_nothing_for_its_markers_its_heading_or_its_daily_note(store):
    assert [one for one in findings(store) if SYRUP in one["excerpt"] and one["severity"] != "note"] == []
    assert [one for one in findings(store) if one["file"] == "USER.md" and one["severity"] != "note"] == []


def test_markers_go_with_their_bullet_and_events_to_a_daily_note(store):
    kept = (store / "MEMORY.md").read_text().partition("## Consolidated")[2]
    merge_all(store)
    memory = (store / "MEMORY.md").read_text()
    assert memory.endswith(kept)
    assert "2026-09-10.md:3" not in memory
    assert "Promoted From" not in memory
    assert "Opened all 11 hives" in "".join(path.read_text() for path in (store / "memory").glob("????-??-??.md"))


def test_apply_says_why_it_will_not_write_unasked(store):
    before = contents(store)
    refusal = run("apply", make_plan(store)[0], "--yes", expect=3).err
    assert all(word in refusal for word in ("untrusted", "--via-agent", "--direct"))
    assert contents(store) == before


def test_private_memory_is_never_recommended_for_the_shared_file(store):
    write_files(store, {"MEMORY.md": "- The user prefers short answers and dislikes small talk.\n"})
    proposal = proposal_for(make_plan(store)[1], 1)
    assert ([one["path"] for one in proposal["destinations"]], proposal["recommended"]) == (["USER.md"], False)


def test_two_people_may_want_the_same_or_the_opposite(store):
    same = "- Prefers one recommendation to a list of options.\n"
    own = {"kim": "- Always reply in English.\n", "lee": "- Never reply in English.\n"}
    write_files(store, {f"users/{name}/USER.md": same + line for name, line in own.items()})
    assert places(findings(store), "duplicate", "contradiction") == []
