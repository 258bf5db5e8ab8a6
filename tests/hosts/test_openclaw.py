import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from tests.hosts.helper import audited, example, places, proposal_for
from tests.product import contents, findings, flagged, make_plan, merge_all, run, write_files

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
    assert "all 11 hives" in "".join(path.read_text() for path in (store / "memory").glob("????-??-??.md"))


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


def installed(folder, settings="{}", memory="- Use the smoker sparingly.\n"):
    files = {"openclaw.json": settings, "workspace/SOUL.md": "Be brief.\n", "workspace/MEMORY.md": memory}
    return write_files(folder, files) / "workspace"


def record(store, seen_at=None, **fields):
    """An untrusted MEMORY.md."""
    key, text = (sha256(one).hexdigest() for one in (bytes(seen_at or store), (store / "MEMORY.md").read_bytes()))
    row = {"version": 1, "workspaceKey": key, "relativePath": "MEMORY.md", "fileHash": text, "originClass": "untrusted"}
    (store.parent / "state").mkdir()
    with closing(sqlite3.connect(store.parent / "state/openclaw.sqlite", isolation_level=None)) as database:
        database.execute("CREATE TABLE plugin_state_entries (plugin_id, namespace, value_json)")
        values = ("core:memory-artifact-provenance", "workspace-files", json.dumps(row | fields))
        database.execute("INSERT INTO plugin_state_entries VALUES (?, ?, ?)", values)


def loading(store):
    return [(one["rule"], one["severity"]) for one in findings(store) if one["group"] == "loading"]


@pytest.mark.parametrize(
    "version, fields, expected",
    [
        ("2026.7.35", {}, []),
        ("2026.9.6", {"fileHash": "0" * 64}, [("not-loaded", "error")]),
        ("2026.11.2", {}, [("not-loaded", "error")]),
        ("2026.11.2", {"fileHash": "0" * 64}, [("load-at-risk", "warning")]),
    ],
)
def test_the_record_is_read_by_the_version(tmp_path, version, fields, expected):
    store = installed(tmp_path / "a?b#c %20", f'{{meta: {{lastTouchedVersion: "{version}"}}}}')
    record(store, **fields)
    assert loading(store) == expected


@pytest.mark.parametrize("fields", [{"version": 2}, {"originClass": "owner"}, {"fileHash": None}])
def test_a_record_of_an_unknown_form_is_not_clean_and_needs_a_flag(tmp_path, fields):
    store = installed(tmp_path, memory="- 2026-03-02: fixed the extractor after the bearing failed.\n")
    record(store, **fields)
    assert "could not be checked" in run("audit", store).out
    run("apply", make_plan(store)[0], "--yes", expect=3)
    merge_all(store)


def test_records_made_in_a_container_are_found_or_doubted(tmp_path):
    official, other = installed(tmp_path / "a"), installed(tmp_path / "b")
    record(official, Path("/home/node/.openclaw/workspace"))
    record(other, Path("/srv/agent"))
    assert loading(official) == [("not-loaded", "error")]
    assert "could not be checked" in run("audit", other).out


def test_a_copy_in_a_file_that_is_not_loaded_makes_no_rule_needless(tmp_path):
    rule = "- Always wear the veil when opening a hive.\n"
    store = write_files(installed(tmp_path, memory=rule), {"USER.md": rule})
    record(store)
    merge_all(store)
    assert (store / "USER.md").read_text() == rule


def test_a_setting_of_the_wrong_type_is_used_or_reported(tmp_path):
    store = installed(tmp_path, '{agents: {defaults: {bootstrapMaxChars: "1800"}}}')
    assert audited(store)["files"][0]["limit"] == 1800
    for key, value in (("bootstrapMaxChars", '"lots"'), ("contextInjection", "false"), ("workspace", "[]")):
        result = run("audit", installed(tmp_path, f"{{agents: {{defaults: {{{key}: {value}}}}}}}"), expect=2)
        assert key in result.out + result.err


@pytest.mark.parametrize("folder", [".openclaw", ".clawdbot"])
def test_openclaw_home_replaces_the_home_folder(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("OPENCLAW_HOME", str(tmp_path))
    settings = {f"{folder}/{folder[1:]}.json": '{agents: {defaults: {workspace: "~/bees"}}}'}
    write_files(tmp_path, {**settings, "bees/MEMORY.md": "- Use the smoker sparingly.\n"})
    assert [one["path"] for one in run("audit", "--format", "json").json["stores"]] == [str(tmp_path / "bees")]


def promoted(*texts):
    bullets = (f"<!-- openclaw-memory-promotion:memory:memory/2026-12-01.md:1:1 -->\n- {text}\n" for text in texts)
    return "## Promoted From Short-Term Memory (2026-12-02)\n\n" + "".join(bullets)


@pytest.mark.parametrize(
    "text, scrap",
    [
        ("NO_REPLY", True),
        ("Assistant: One moment, reading the scale.", True),
        ("User: can you weigh hive 3 again?", True),
        ("docker compose up -d hivecam", True),
        ('"interval": 600, "unit": "kg",', True),
        ("weights.push(read(scale));", True),
        ("### Apiary Visit", True),
        ("User: prefers weights in kilograms.", False),
        ("User: please never open a hive in the rain.", False),
        ("git push --force is refused on the hive log.", False),
        ("Start the camera with `docker compose up -d`.", False),
        ("make sure that the gate is shut", False),
    ],
)
def test_scraps_are_flagged_where_dreaming_promoted_them(tmp_path, text, scrap):
    assert ("debris" in flagged(installed(tmp_path, memory=promoted(text)))) == scrap
    assert "debris" not in flagged(installed(tmp_path, memory=f"- {text}\n"))


def test_only_a_scrap_that_says_nothing_is_recommended_to_go(tmp_path):
    store = installed(tmp_path, memory=promoted("NO_REPLY", "docker compose up -d hivecam"))
    assert [(one["action"], one["recommended"]) for one in make_plan(store)[1]["proposals"]] == [
        ("REMOVE", True),
        ("REMOVE", False),
    ]


def test_dreaming_has_room_where_it_can_drop_its_own_sections(tmp_path):
    assert "near-ceiling" not in flagged(installed(tmp_path, memory=promoted("x" * 11_000)))
    assert "near-ceiling" in flagged(installed(tmp_path, memory=promoted("x" * 11_000) + "- My own line.\n"))
    off = '{plugins: {entries: {"memory-core": {config: {dreaming: {enabled: false}}}}}}'
    assert "near-ceiling" not in flagged(installed(tmp_path, off, "x" * 11_000))
