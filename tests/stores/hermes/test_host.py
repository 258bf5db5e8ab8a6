"""What is read from a Hermes home."""

import json
import sqlite3
from contextlib import closing

import pytest

from memory_hygiene.config import Settings
from memory_hygiene.stores.hermes import home as homes
from memory_hygiene.stores.hermes.host import HermesHost
from memory_hygiene.stores.skills import read_skills
from tests.guarantees.scene import RULE, skill_file
from tests.product import contents, hermes_home, write_files

HOST = HermesHost()


def limits(home, **settings):
    return [document.limit for document in HOST.load(home, Settings(**settings)).documents]


def around(home):
    return HOST.surroundings(HOST.load(home, Settings()), Settings())


def test_size_is_code_points_without_repeats(tmp_path):
    document = HOST.load(hermes_home(tmp_path, ["é😀", "ab", "é😀"]), Settings()).documents[0]
    assert (document.size, [(entry.number, entry.line) for entry in document.entries]) == (7, [(1, 1), (2, 3), (3, 5)])


def test_where_limits_come_from(tmp_path, monkeypatch):
    home = hermes_home(tmp_path / "home")
    assert limits(home) == [2200, 1375]
    monkeypatch.setenv("ROOM", "4000")
    write_files(home, {"config.yaml": "memory:\n  memory_char_limit: 3000\n  user_char_limit: ${ROOM}\n"})
    assert limits(home) == [3000, 4000]
    write_files(tmp_path, {"managed.yaml": "memory:\n  memory_char_limit: 1000\n"})
    monkeypatch.setattr(homes, "MANAGED_CONFIG", tmp_path / "managed.yaml")
    assert limits(home) == [1000, 4000]
    assert limits(home, memory_limit=500) == [500, 4000]


def test_finds_every_home_and_profile(user_home, tmp_path, monkeypatch):
    wanted = [hermes_home(path) for path in (tmp_path, tmp_path / "profiles/work", user_home / ".hermes")]
    (tmp_path / "profiles/unused").mkdir()
    monkeypatch.setenv("HERMES_HOME", str(wanted[1]))
    assert homes.homes() == wanted


@pytest.mark.parametrize("closed", [".hermes", ".hermes/profiles"])
def test_a_closed_home_is_listed(user_home, monkeypatch, closed):
    monkeypatch.setattr(homes, "is_locked", lambda path: path.is_relative_to(user_home / closed))
    assert user_home / closed in homes.homes()


def test_which_entries_the_agent_sees(tmp_path):
    home = hermes_home(tmp_path, [RULE, "Check in with Ada.", "[BLOCKED: check in with Ada."], [RULE])
    write_files(home, {"config.yaml": "memory:\n  user_profile_enabled: false\n"})
    store = HOST.load(home, Settings())
    assert [[entry.loaded for entry in one.entries] for one in store.documents] == [[True, False, True], [False]]
    assert [(finding.rule, finding.entry) for finding in HOST.findings(store)] == [("host-blocked", 2)]


def test_which_skills_are_local_and_enabled(tmp_path):
    names = ("ops/own", "hub", "bundled", "off", "attached", ".archive/old", "ops/own/references/sample")
    files = {f"skills/{name}/SKILL.md": skill_file(name.rpartition("/")[2], "Look.") for name in names}
    files |= {
        "skills/windows/SKILL.md": skill_file("windows", "Look.", "x\nplatforms: [windows]"),
        "skills/sloppy/SKILL.md": skill_file("sloppy", "Look.", "Use when: asked"),
        "skills/.hub/lock.json": '{"installed": {"hub": {}}}',
        "skills/.bundled_manifest": "bundled:1a2b\n",
        "shared/team/SKILL.md": "No frontmatter.",
        "config.yaml": "skills:\n  disabled: ['off']\n  external_dirs: [shared, ~nobody-here/x]\n",
        "cron/jobs.json": json.dumps({"jobs": [{"id": "a1", "name": "Nightly", "skills": ["attached"]}]}),
    }
    home = hermes_home(tmp_path, files=files)
    (home / "skills/loop").symlink_to(home / "skills")
    (home / "skills/linked").symlink_to(write_files(tmp_path / "away", {"SKILL.md": "Look."}))
    skills = {skill.name: skill for skill in around(home).skills}
    assert {name for name, skill in skills.items() if not skill.local} == {"hub", "bundled", "team", "linked"}
    assert {name for name, skill in skills.items() if skill.local} == {"own", "off", "attached", "windows", "sloppy"}
    assert {name for name, skill in skills.items() if not skill.enabled} == {"off", "windows"}
    assert skills["attached"].jobs == ("Nightly",)
    assert skills["own"].has_support_files
    assert skills["sloppy"].description == "Use when: asked"


def test_a_folder_that_cannot_be_listed_is_named(tmp_path):
    home = hermes_home(tmp_path)
    (home / "facts").symlink_to("facts")
    remarks = []
    assert not list(read_skills(home / "facts", True, remarks))
    assert [f"cannot list {home}/facts" in remark for remark in (*remarks, *around(home).remarks)] == [True, True]


def test_reads_jobs_notes_backups_and_stored_facts_and_changes_nothing(tmp_path):
    files = {
        "cron/jobs.json": '\ufeff[{"id": "a1", "prompt": "job"}]',
        "facts/printer.md": "fact",
        "notes/session_handoff_2026-01-02.md": "handoff",
        "memories/MEMORY.md.bak.1700000000": "backup",
    }
    home = hermes_home(tmp_path, files=files)
    with closing(sqlite3.connect(home / "memory_store.db")) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE facts (fact_id, content);")
        database.executescript("INSERT INTO facts VALUES (1, 'stored');")
    before = contents(home)
    passages = {passage.kind: passage.text for passage in around(home).passages}
    assert passages == {"cron": "job", "fact": "fact", "handoff": "handoff", "backup": "backup", "fact-store": "stored"}
    assert contents(home) == before
