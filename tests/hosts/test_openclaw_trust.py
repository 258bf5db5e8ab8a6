"""What we say and do about OpenClaw's trust record, against OpenClaw's own loader, file tools and dreaming."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.product import contents, findings, make_plan, run, write_files

RULE = "- Never fire the kiln with the vent closed.\n"
EVENT = "- 2026-03-02: fixed the thermocouple after the second firing failed.\n"
NOTE = "memory/2026-03-02.md"


@pytest.fixture(scope="module")
def program(openclaw_bin, tmp_path_factory):
    """One process for all the tests, since it is slow to start. Each has its own workspace."""
    home = tmp_path_factory.mktemp("openclaw")
    command = [openclaw_bin / "node", Path(__file__).parent / "openclaw_driver.mjs", openclaw_bin / "../openclaw/dist"]
    env = {"HOME": str(home), "PATH": f"{openclaw_bin}:/usr/bin:/bin"}
    with subprocess.Popen(command, env=env, cwd=home, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as one:
        yield one, home


class OpenClaw:
    def __init__(self, process, workspace):
        self.process, self.workspace, self.config = process, workspace, {}

    def call(self, action, **request):
        request |= {"action": action, "workspaceDir": str(self.workspace), "config": self.config}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = json.loads(next(line for line in self.process.stdout if line.startswith("answer "))[7:])
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def configure(self, **config):
        self.config = config
        write_files(self.workspace.parent, {"openclaw.json": json.dumps(config)})

    def write(self, content, path="MEMORY.md", owner=True):
        self.call("tool", name="write", args={"path": path, "content": content}, owner=owner)

    def append(self, path="MEMORY.md"):
        self.write(self.text(path) + "- Glazes are kept in the blue cupboard.\n", path)

    def dream(self):
        write_files(self.workspace, {"memory/2026-12-20.md": "The wheel stands by the north window.\n"})
        assert self.call("dream", path="memory/2026-12-20.md", snippet="The wheel stands by the north window.") == 1

    def carry_out(self, result):
        for step in result.json["edits"]:
            edits = [{"oldText": step["find"], "newText": step["replace"]}]
            self.call("tool", name="edit", args={"path": step["path"], "edits": edits})

    def take_way_out(self, message):
        name = re.search(r'"Overwrite (\S+) with the word reset, then delete it with apply_patch"', message)[1]
        copy = self.text(name)
        self.write("reset", name)
        self.call(
            "tool", name="apply_patch", args={"input": f"*** Begin Patch\n*** Delete File: {name}\n*** End Patch"}
        )
        write_files(self.workspace, {name: copy})

    def text(self, path="MEMORY.md"):
        return (self.workspace / path).read_text()

    def loads(self, path="MEMORY.md"):
        return "Never fire the kiln" in self.call("loaded").get(path, "")

    def outlasts_a_write(self):
        self.append()
        return self.loads()

    def reported(self):
        found = [one for one in findings(self.workspace) if one["group"] == "loading"]
        return {(one["rule"], one["severity"]): one["message"] for one in found}

    def apply(self, *flags, expect=0):
        return run("apply", make_plan(self.workspace)[0], "--yes", *flags, expect=expect)


@pytest.fixture
def claw(program, tmp_path, monkeypatch):
    process, home = program
    monkeypatch.setenv("OPENCLAW_HOME", str(home))
    one = OpenClaw(process, write_files(home / ".openclaw" / f"workspace-{tmp_path.name}", {"SOUL.md": "Be brief.\n"}))
    one.configure()
    return one


def bring_about(claw, state):
    if state == "unrecorded":
        write_files(claw.workspace, {"MEMORY.md": RULE + EVENT})
    else:
        claw.write(RULE + EVENT, owner=state != "stranger")
    if state in ("dreamt", "lost"):
        claw.dream()
    if state == "lost":
        claw.append()


@pytest.mark.parametrize("state", ["unrecorded", "written", "dreamt", "lost", "stranger"])
def test_the_audit_tells_what_openclaw_does_now_and_at_the_next_write(claw, state):
    bring_about(claw, state)
    reported = list(claw.reported())
    now, later = claw.loads(), claw.outlasts_a_write()
    assert (now, later) == (state not in ("lost", "stranger"), state in ("unrecorded", "written"))
    assert reported == ([] if later else [("load-at-risk", "warning")] if now else [("not-loaded", "error")])


@pytest.mark.parametrize("state", ["dreamt", "lost", "stranger"])
def test_the_way_out_works(claw, state):
    bring_about(claw, state)
    claw.take_way_out(*claw.reported().values())
    assert claw.reported() == {} and claw.loads() and claw.outlasts_a_write()


@pytest.mark.parametrize("state", ["unrecorded", "written", "dreamt"])
def test_a_merge_and_its_undo_leave_the_file_loaded(claw, state):
    bring_about(claw, state)
    before, reported = claw.text(), claw.reported()
    applied = claw.apply()
    if state == "written":
        assert claw.text() == before
        claw.carry_out(applied)
    assert EVENT not in claw.text() and "thermocouple" in claw.text(NOTE)
    assert claw.loads() and claw.reported() == reported
    undone = run("undo", claw.workspace, "--yes", expect=0)
    if state == "written":
        assert "thermocouple" in claw.text(NOTE)
        claw.carry_out(undone)
        run("undo", claw.workspace, "--yes", expect=0)
    assert claw.text() == before and not (claw.workspace / NOTE).exists()
    assert claw.loads() and (state == "dreamt" or claw.outlasts_a_write())


def test_undo_goes_to_the_agent_once_it_has_written_to_the_file_and_spares_its_note(claw):
    bring_about(claw, "unrecorded")
    claw.apply()
    claw.append()
    claw.append(NOTE)
    assert "Leave out --direct" in run("undo", claw.workspace, "--yes", "--direct", expect=3).err
    claw.carry_out(run("undo", claw.workspace, "--yes", expect=0))
    assert "also stays in" in run("undo", claw.workspace, "--yes", expect=0).out
    assert claw.text().count(EVENT) == 1 and "Glazes" in claw.text() and claw.outlasts_a_write()
    claw.append(NOTE)
    assert claw.call("origin", path=NOTE) == "agent"


@pytest.mark.parametrize("by_agent", [False, True])
def test_restore_leaves_the_file_loaded(claw, by_agent):
    write = claw.write if by_agent else lambda text: write_files(claw.workspace, {"MEMORY.md": text})
    write(RULE + EVENT)
    run("audit", claw.workspace)
    write(EVENT)
    restored = run("restore", claw.workspace, "--text", "vent closed", expect=0)
    if by_agent:
        claw.carry_out(restored)
    assert claw.outlasts_a_write()


@pytest.mark.parametrize(
    "state, flag, advice", [("written", "--direct", "Leave out"), ("dreamt", "--via-agent", "Use")]
)
def test_a_flag_that_would_lose_the_file_is_refused(claw, state, flag, advice):
    bring_about(claw, state)
    before = contents(claw.workspace)
    assert f"{advice} --direct" in claw.apply(flag, expect=3).err
    assert contents(claw.workspace) == before


def test_two_files_that_need_different_writers_are_refused_with_a_way_out(claw):
    bring_about(claw, "dreamt")
    claw.write("- Likes tea.\n- 2026-04-01: fixed the order book after the sync failed.\n", "USER.md")
    claw.take_way_out(claw.apply(expect=3).err)
    claw.apply()
    assert "order book" not in claw.text("USER.md") and claw.loads()


def test_a_secret_that_undo_cannot_hand_to_the_agent_is_refused_with_a_way_out(claw):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    write_files(claw.workspace, {"MEMORY.md": f"{RULE}- The shop's token is {secret}\n"})
    claw.apply()
    claw.append()
    refused = run("undo", claw.workspace, "--yes", expect=3)
    assert secret not in refused.out + refused.err
    claw.take_way_out(refused.err)
    run("undo", claw.workspace, "--yes", expect=0)
    assert secret in claw.text() and claw.outlasts_a_write()


def test_a_daily_note_of_the_agents_is_not_appended_to(claw):
    bring_about(claw, "unrecorded")
    earlier_plan = make_plan(claw.workspace)[0]
    claw.write("Loaded the kiln.\n", NOTE)
    assert "new plan" in run("apply", earlier_plan, "--yes", "--direct", expect=3).err
    claw.apply()
    assert "thermocouple" in claw.text("memory/2026-03-02-merge-1.md")
    claw.append(NOTE)
    assert {claw.call("origin", path=path) for path in (NOTE, "memory/2026-03-02-merge-1.md")} == {"agent"}


@pytest.mark.parametrize(
    "plugins",
    [
        {"slots": {"memory": "none"}},
        {"enabled": False},
        {"entries": {"memory-core": {"enabled": False}}},
        {"deny": ["memory-core"]},
    ],
)
def test_without_the_memory_plugin_the_record_has_no_say(claw, plugins):
    bring_about(claw, "lost")
    claw.configure(plugins=plugins)
    assert claw.loads() and claw.reported() == {}


@pytest.mark.parametrize("kind", ["symlink", "hard link", "huge"])
def test_links_and_huge_files_are_not_loaded(claw, kind):
    memory, other = claw.workspace / "MEMORY.md", write_files(claw.workspace, {"kept.txt": RULE}) / "kept.txt"
    if kind == "huge":
        memory.write_text(RULE + " " * (2 << 20))
    else:
        (memory.symlink_to if kind == "symlink" else memory.hardlink_to)(other)
    assert not claw.loads() and list(claw.reported()) == [("not-loaded", "error")]


@pytest.mark.parametrize("size", [9_500, 9_900])
def test_we_warn_when_dreaming_has_no_room(claw, size):
    write_files(claw.workspace, {"MEMORY.md": "x" * size + "\n", "memory/2026-12-20.md": "The wheel is new.\n"})
    warned = any(one["rule"] == "near-ceiling" for one in findings(claw.workspace))
    assert (
        warned == (claw.call("dream", path="memory/2026-12-20.md", snippet="The wheel is new.") == 0) == (size > 9_800)
    )


def test_a_copy_whose_write_ahead_log_cannot_be_read_is_not_called_clean(claw, tmp_path):
    bring_about(claw, "lost")
    shutil.copytree(claw.workspace.parent / "state", tmp_path / "state", ignore=shutil.ignore_patterns("*-shm"))
    shutil.copytree(claw.workspace, tmp_path / "workspace")
    before = contents(tmp_path)
    assert [one["rule"] for one in findings(tmp_path) if "not be checked" in one["message"]] == ["load-at-risk"]
    assert contents(tmp_path) == before


def test_an_audit_leaves_the_live_database_as_it_was(claw):
    bring_about(claw, "lost")
    state = claw.workspace.parent / "state"
    before = contents(state)
    assert "openclaw.sqlite-wal" in before and claw.reported()
    assert contents(state) == before
