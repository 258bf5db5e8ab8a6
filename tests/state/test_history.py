import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hygiene.errors import HygieneError, UnreadableError, UsageError
from memory_hygiene.state import names
from memory_hygiene.state.history import History
from tests.faults import FAULTS, tree
from tests.state.helper import NOBODY, Home, as_root

NIGHT = datetime(2026, 3, 4, 0, 30, tzinfo=UTC)
GIT = shutil.which("git")
WORD = "swordfish"
NAMES = [".git/x", ".GIT/config", "../x", "/abs", "a//b", ".gitattributes", ".gitignore", "-rf", "a", "a/b", ""]
NAMES += ['q"\\\n\t\0', "%2F%_", "é" * 300, "caf\udce9", ".g\u200cit/x", "git~1/x", " x ", ":(top)*", ".mh-1.tmp"]


@pytest.fixture
def history(home):
    return History(home.state)


def git(folder, *arguments):
    command = [GIT, "-C", folder, "-c", "user.name=O", "-c", "user.email=o@example.com", *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def nights(history, *texts):
    return [history.record({"MEMORY.md": text}, f"Night of {text}", NIGHT, "night") for text in texts]


def texts(history):
    return [files["MEMORY.md"] for _, files in history.timeline()]


def scrub(text):
    return text.replace(WORD, "[secret]")


def traces(home):
    """Every object in git, reachable or not, and every file and name in the state folder."""
    return git(home.state.history, "cat-file", "--batch-all-objects", "--batch") + repr(tree(home.state.path))


def test_the_history_is_an_ordinary_clean_work_tree(home, history):
    assert (history.log(), history.latest(), list(history.timeline())) == ([], {}, [])
    first, second = {"MEMORY.md": "a\r\n", "deep/er/x.md": "b"}, {"MEMORY.md": ""}
    assert history.record(first, "First", NIGHT.astimezone(timezone(timedelta(hours=7))), "night") is None
    assert history.record(second, "Merge\n\n- p1\n\nKind: undo\nSnapshot: 1", NIGHT, "merge", "m 1") is None
    new, old = history.log()
    assert (new.kind, new.merge, new.subject, new.body) == ("merge", "m 1", "Merge", "- p1\n\nKind: undo\nSnapshot: 1")
    assert (old.when, old.merge, history.log(1)) == (NIGHT, None, [new])
    assert list(history.timeline()) == [(new, second), (old, first)]
    assert (history.files_at(old.id[:8]), history.latest()) == (first, second)
    assert sorted(os.listdir(home.state.history)) == [".git", "MEMORY.md"]
    assert git(home.state.history, "status", "--porcelain") == ""
    assert git(home.state.history, "log", "-1", "--format=%(trailers:key=Kind,valueonly)").strip() == "merge"


@pytest.mark.parametrize("id", ["--all", "main", "0" * 40, "abcd", ""])
def test_an_unknown_commit_is_a_usage_error(history, id):
    nights(history, "a")
    with pytest.raises(UsageError, match="no commit"):
        history.files_at(id)


def test_odd_names_stay_inside_the_work_tree_and_read_back(home, history):
    files = {name: f"* text\n{name}" for name in NAMES}
    assert history.record(files, "\0\udce9", NIGHT, "night") is None
    assert history.files_at(history.log()[0].id) == history.latest() == files
    assert sorted(os.listdir(home.state.path)) == ["history", "history-queue", "history.json"]
    assert git(home.state.history, "status", "--porcelain") + git(home.state.history, "fsck", "--strict") == ""
    assert nights(history, "a") == [None]
    assert history.record({}, "Empty", NIGHT, "night") is None
    assert (os.listdir(home.state.history), history.files_at(history.log()[0].id)) == ([".git"], {})


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*"/.%_+a\\\n", ".git", "%_", "%+/", "x" * 239])).map("".join)))
def test_every_name_has_its_own_safe_path(given_names):
    paths = names.to_paths({name: name for name in given_names})
    assert sorted(map(names.to_name, paths)) == sorted(set(given_names))
    for path in paths:
        assert all(part not in ("", ".", "..", ".git") and len(part) < 256 for part in path.split("/"))
        assert not any(other.startswith(f"{path}/") for other in paths)


def test_an_unchanged_night_writes_nothing_and_imports_no_git(home, history):
    nights(history, "a")
    before = tree(home.state.path)
    script = """
import datetime, pathlib, sys
from memory_hygiene.state.history import History, StateFolder
history = History(StateFolder(pathlib.Path(sys.argv[1]), sys.argv[2]))
print(history.record(history.latest(), "Again", datetime.datetime.now(), "night"), "git" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script, home.state.root, home.state.store])
    assert (output, tree(home.state.path)) == (b"None False\n", before)


def test_each_commit_of_a_merge_goes_in_once(history):
    for text, kind in [("a", "before"), ("a", "before"), ("b", "before"), ("c", "merge"), ("b", "before")]:
        history.record({"MEMORY.md": text}, kind, NIGHT, kind, "m", always=True)
    nights(history, "d")
    for merge in ("m", "other"):
        history.record({"MEMORY.md": "d"}, "Merge", NIGHT, "merge", merge, always=True)
    assert texts(history) == ["d", "d", "c", "b", "a"]


def test_the_users_git_set_up_has_no_effect_and_is_not_touched(tmp_path, user_home, monkeypatch):
    def ids():
        history = History(Home(tmp_path / "outer").state)
        assert nights(history, "a\r\n", "b") == [None, None]
        assert history.rewrite(str) == 0
        return [commit.id for commit in history.log()]

    (tmp_path / "outer").mkdir()
    plain = ids()
    git(tmp_path / "outer", "init", "-q")
    outer = tree(tmp_path / "outer/.git")
    hook = user_home / "reference-transaction"
    hook.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    hook.chmod(0o755)
    config = f"[core]\nhooksPath={user_home}\nautocrlf=true\n[commit]\ngpgsign=true\n[broken"
    (user_home / ".gitconfig").write_text(config)
    for name in ("DIR", "WORK_TREE", "INDEX_FILE", "OBJECT_DIRECTORY", "TRACE", "CONFIG_COUNT", "COMMITTER_NAME"):
        monkeypatch.setenv(f"GIT_{name}", str(tmp_path / "ran"))
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert ids() == plain
    assert (tree(tmp_path / "outer/.git"), os.listdir(tmp_path)) == (outer, ["outer"])


def test_a_repository_that_points_at_another_is_not_written(home, history):
    git(home.root, "init", "-q")
    before = home.tree()
    home.state.history.mkdir(parents=True)
    (home.state.history / ".git").write_text(f"gitdir: {home.root}/.git\n")
    assert "link to another" in nights(history, "a")[0]
    assert home.tree() == before


@pytest.mark.parametrize("broken", [False, True], ids=["missing", "failing"])
def test_commits_wait_for_git_and_get_the_ids_they_would_have_had(tmp_path, history, monkeypatch, broken):
    healthy = History(Home(tmp_path).state)
    nights(healthy, "a", "b")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        if broken:
            (tmp_path / "git").symlink_to(shutil.which("false", path=os.defpath))
        warnings = nights(history, "a", "b", "b")
        assert all("is behind: git" in warning and "\n" not in warning for warning in warnings)
        assert (history.latest(), texts(history)) == ({"MEMORY.md": "b"}, ["b", "a"])
        assert history.files_at(history.log()[1].id) == {"MEMORY.md": "a"}
        with pytest.raises(UnreadableError, match="git is installed"):
            healthy.log()
        with pytest.raises(HygieneError, match="may still hold the secret"):
            healthy.rewrite(scrub)
    assert nights(history, "b") == [None]
    assert history.log() == healthy.log()


def test_stale_locks_and_the_owners_own_doings_stop_no_commit(home, history):
    nights(history, "a")
    (home.state.history / "MEMORY.md").write_text("by hand")
    for command in (["commit", "-qam", "Mine"], ["gc", "-q"], ["checkout", "-q", "HEAD~"]):
        git(home.state.history, *command)
    for name in ("index.lock", "HEAD.lock", "refs/heads/main.lock", "packed-refs.lock", "index"):
        (home.state.history / ".git" / name).write_text("junk")
    assert nights(history, "b") == [None]
    assert texts(history) == ["b", "by hand", "a"]
    assert history.log()[1].kind == "manual"
    assert git(home.state.history, "status", "--porcelain") == ""


def test_a_deleted_history_starts_again(home, history):
    nights(history, "a")
    shutil.rmtree(home.state.history)
    nights(history, "a")
    assert texts(history) == ["a"]


def test_a_damaged_snapshot_is_an_error_and_is_left_alone(home, history):
    nights(history, "a")
    (home.state.path / "history.json").write_text("{")
    with pytest.raises(UnreadableError, match=r"history\.json is damaged"):
        nights(history, "b")
    assert texts(history) == ["a"]


def test_a_long_history_is_packed_and_read_whole(home, history, monkeypatch):
    days = [str(day) for day in range(150)]
    for start in range(0, 150, 25):
        with monkeypatch.context() as patch:
            patch.setenv("PATH", "")
            nights(history, *days[start : start + 24])
        nights(history, days[start + 24])
    assert texts(history) == days[::-1]
    assert git(home.state.history, "count-objects").startswith("0 objects")


@as_root
def test_root_leaves_the_history_to_the_owner_of_the_state(home, history):
    os.chown(home.root.parent, NOBODY, NOBODY)
    assert nights(history, WORD, "b") == [None, None]
    history.rewrite(scrub)
    assert {uid for _, uid, *_ in tree(home.state.root).values()} == {NOBODY}
    assert texts(history) == ["b", "[secret]"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["kill", "full"])
def test_a_crash_while_recording_loses_no_commit_and_repeats_none(tmp_path, kind):
    def merge():
        return history.record({"MEMORY.md": "b"}, "Merge", NIGHT, "merge", "m", always=True)

    for fault in FAULTS[kind].everywhere(("write", "replace", "unlink", "mkdir")):
        home = Home(tmp_path)
        history = History(home.state)
        fault.run(merge)
        assert texts(history) in ([], ["b"])
        assert merge() is None
        assert [commit.id.isalnum() for commit in history.log()] == [True], fault
        assert git(home.state.history, "status", "--porcelain") == ""


def test_rewrite_leaves_no_trace(home, history, monkeypatch):
    files = {"MEMORY.md": f"password {WORD}", f"{WORD}/x.md": "one", "[secret]/x.md": "two"}
    history.record(files, f"Merge\n\nmoved {WORD}", NIGHT, "merge", "m")
    for command in (["branch", "mine"], ["tag", "-am", WORD, "old"], ["checkout", "-q", "mine"], ["gc", "-q"]):
        git(home.state.history, *command)
    nights(history, f"loose {WORD}")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        nights(history, f"queued {WORD}")
    assert history.rewrite(scrub) == 7
    assert WORD not in traces(home)
    assert nights(history, "queued [secret]") == [None]
    assert texts(history) == ["queued [secret]", "loose [secret]", "password [secret]"]
    first = history.log()[-1]
    assert (first.when, first.kind, first.merge, first.body) == (NIGHT, "merge", "m", "moved [secret]")
    assert sorted(history.files_at(first.id).values()) == ["one", "password [secret]", "two"]
    assert git(home.state.history, "status", "--porcelain") + git(home.state.history, "fsck") == ""


def test_rewrite_of_no_history_creates_none(home, history):
    assert (history.rewrite(scrub), home.state.root.exists()) == (0, False)


@pytest.mark.slow
def test_a_killed_rewrite_keeps_the_history_whole_and_can_be_repeated(tmp_path):
    for fault in FAULTS["kill"].everywhere(("replace", "unlink")):
        home = Home(tmp_path)
        history = History(home.state)
        nights(history, WORD)
        fault.run(lambda history=history: history.rewrite(scrub))
        assert texts(history) in ([WORD], ["[secret]"]), fault
        history.rewrite(scrub)
        assert texts(history) == ["[secret]"]
        assert WORD not in traces(home), fault
