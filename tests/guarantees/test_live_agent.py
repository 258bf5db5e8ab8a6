"""Other writers: the agent, a second run of the tool, and git."""

import fcntl
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.faults import intercepted
from tests.guarantees.scene import EVENT, FACT, HANDOFF, MEMORY, MERGE, POSTMORTEM, RULE, STATUS, Scene, skill_file
from tests.product import COMMAND, TODAY, write_files

NEWS = "The office has a new kettle."


@contextmanager
def holding(path):
    """An flock belongs to one opening of a file, so this keeps out the same process too."""
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def is_free(path):
    try:
        with holding(path):
            return True
    except BlockingIOError:
        return False


def impatient(scene):
    write_files(scene.base, {"settings.toml": "lock_timeout = 0.05\n"})
    scene.options += ["--config", scene.base / "settings.toml"]
    return scene


def locks_of(scene):
    return [path.with_name(f"{path.name}.lock") for path in (scene.memory, scene.user)]


def test_an_entry_added_since_the_plan_is_kept(scene):
    scene.plan_everything()
    scene.agent_replaces(RULE, f"{NEWS}\n§\n{RULE}" if scene.host == "hermes" else f"{NEWS}\n- {RULE}")
    scene.apply()
    assert [text for text in scene.texts() if text in (NEWS, RULE, EVENT, STATUS)] == [NEWS, RULE]


def test_a_changed_entry_is_named_and_nothing_is_written(scene):
    number = scene.plan_everything().change(STATUS, "KEEP")["entry"]
    scene.agent_replaces("7 of 12", "9 of 12")
    assert f"p2: MEMORY.md #{number} has changed" in scene.refused()


def test_a_repeat_stays_if_its_twin_has_changed(tmp_path):
    scene = Scene(tmp_path, memory=(RULE,), user=(RULE,))
    (repeat,) = (one for one in scene.proposed()["proposals"] if one["category"] == "duplicate")
    twin = scene.root / "memories" / repeat["twin"]["file"]
    twin.write_text(NEWS)
    assert f"relies on {twin.name} #1" in scene.refused()


def test_covered_text_stays_if_its_skill_has_gone(tmp_path):
    fact = "Tide data comes from the coastal service's hourly CSV feed, and its heights are in centimetres."
    scene = Scene(tmp_path, memory=(RULE, fact), files={"skills/tides/SKILL.md": skill_file("tides", fact)})
    (covered,) = (one["id"] for one in scene.proposed()["proposals"] if one["before"] == fact and one["entry"])
    shutil.rmtree(scene.root / "skills/tides")
    assert "MEMORY.md #2" in scene.run("apply", "--approve", covered, expect=3).err
    assert fact in scene.texts()


def test_a_repeat_that_the_agent_has_dropped_itself_is_no_obstacle(tmp_path):
    scene = Scene(tmp_path, memory=(RULE, EVENT, RULE))
    scene.proposed()
    scene.agent_replaces(f"{EVENT}\n§\n{RULE}", EVENT)
    scene.apply()
    assert scene.memory.read_text() == RULE


def test_a_writer_that_takes_no_lock_loses_nothing(scene):
    scene.plan_everything()
    reset, pending = scene.save(), [NEWS]
    scene.agent_adds(NEWS)
    expected = scene.tree()
    reset()

    def meddle(name, arguments, _):
        if name == "replace" and arguments[1] == scene.root / HANDOFF and pending:
            scene.agent_adds(pending.pop())

    with intercepted(meddle):
        assert "MEMORY.md has changed" in scene.apply(expect=3).err
    assert scene.tree() == expected
    scene.apply()
    assert NEWS in scene.texts()


@pytest.mark.parametrize("which", [0, 1])
def test_a_held_lock_times_out(hermes, which):
    impatient(hermes).plan_everything()
    locks = locks_of(hermes)
    with holding(locks[which]):
        assert "stayed locked for 0.05 s" in hermes.refused()
        assert is_free(locks[1 - which])
        assert hermes.rules()  # readers take no lock
    hermes.apply()
    with holding(locks[which]):
        hermes.undo(expect=3)
    assert EVENT not in hermes.texts()


def test_the_agent_waits_for_the_files_but_not_for_git_or_a_question(hermes, monkeypatch):
    hermes.plan_everything()
    locks, seen, popen = locks_of(hermes), set(), subprocess.Popen.__init__

    def note(moment):
        seen.add((moment, *map(is_free, locks)))

    def watch(name, arguments, _):
        if name == "replace" and hermes.root in arguments[1].parents:
            note("rename")

    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *args, **keys: note("git") or popen(*args, **keys))
    monkeypatch.setattr("memory_hygiene.cli.keys.confirm", lambda *_: note("question") or True)
    with intercepted(watch):
        hermes.apply()
        hermes.run("undo", expect=0)
    assert seen == {("rename", False, False), ("git", True, True), ("question", True, True)}


def test_a_second_run_waits_for_the_first(hermes):
    impatient(hermes).plan_everything().rules()
    with holding(hermes.context().folder.path):
        assert "another memory-hygiene" in hermes.refused()
        audit = hermes.run("audit", expect=2)
    assert "was not saved" in audit.err
    assert "MEMORY.md" in audit.out


def test_merges_and_an_audit_at_once(hermes):
    hermes.write_plan(hermes.move(EVENT, "postmortem", POSTMORTEM), hermes.move(STATUS, "handoff", HANDOFF))
    write_files(hermes.base, {"settings.toml": "lock_timeout = 120\n"})
    options = [*hermes.options, "--config", hermes.base / "settings.toml", "--now", TODAY]
    commands = [("apply", hermes.plan, "--approve", id) for id in ("p1", "p1", "p2")] + [("audit", hermes.root)]
    runs = [subprocess.Popen([*COMMAND, *command, *options], stdout=subprocess.DEVNULL) for command in commands]
    first, again, other, audit = (process.wait() for process in runs)
    assert (sorted((first, again)), other, audit) == ([0, 3], 0, 1)
    assert set(MEMORY) - set(hermes.texts()) == {EVENT, STATUS}
    assert (hermes.root / POSTMORTEM).read_text().count(EVENT) == 1
    assert [commit.kind for commit in hermes.context().history.log()].count("merge") == 2
    assert not hermes.rules() & {"vanished", "interrupted-merge"}


def merge_commits(scene):
    return [commit for commit in scene.context().history.log() if commit.merge == MERGE]


@pytest.mark.parametrize("program", [None, "#!/bin/sh\nexit 128\n"], ids=["missing", "failing"])
def test_a_broken_git_loses_no_merge(hermes, monkeypatch, program):
    before = hermes.plan_everything().tree()
    hermes.rules()
    if program:
        (write_files(hermes.base, {"bin/git": program}) / "bin/git").chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(hermes.base / "bin"))
        assert "is behind" in hermes.apply().err
        assert FACT not in hermes.texts()
        hermes.undo()
    assert hermes.tree() == before
    hermes.rules()
    assert [(commit.kind, len(commit.id)) for commit in merge_commits(hermes)] == [("merge", 40), ("before", 40)]


def test_stale_git_locks_lose_no_merge(hermes):
    hermes.plan_everything().rules()
    history = hermes.context().folder.history
    write_files(history / ".git", dict.fromkeys(("index.lock", "HEAD.lock", "refs/heads/main.lock"), ""))
    assert hermes.apply().err == ""
    log = subprocess.run(["git", "log", "-1", "-p"], cwd=history, capture_output=True, text=True, check=True).stdout
    assert f"-{EVENT}" in log
    assert len(merge_commits(hermes)) == 2
