"""The process dies, or the disk fails, at every change that a merge, an undo or a recovery makes."""

import errno
import os

import pytest

from memory_hygiene.errors import RefusedError
from memory_hygiene.state.journal import UnfinishedError
from tests.faults import FAULTS, Fault, intercepted
from tests.state.helper import Home, entries, read

MOVED = (b"old event", b"likes tea", b"since May", b"always lint")
# The agent can only tell two crashes apart by a name that came or went, so its sweeps need no others.
VISIBLE = ("replace", "unlink", "mkdir", "rmdir")
STEPS = (*VISIBLE, "write", "fsync")


def ends(tmp_path, *words):
    """The home wholly before and wholly after the merge, each with the agent's writes."""
    before, after = Home(tmp_path), Home(tmp_path)
    after.merge()
    for word in words:
        before.agent_adds(word)
        after.agent_adds(word)
    return unordered(before, words), unordered(after, words)


def unordered(home, words):
    """Whether the agent's entry stands before or after a moved one depends on who wrote first."""
    if not words:
        return home.tree()
    return {name: (*rest, data and sorted(data.splitlines())) for name, (*rest, data) in home.tree().items()}


def assert_no_text_is_nowhere(home):
    everything = b"".join(read(path) or b"" for path in (home.memory, home.user, home.handoff, home.event, home.skill))
    assert [text for text in MOVED if text not in everything] == []


def assert_settled(home):
    assert home.journal.interrupted() is None
    assert list(home.state.path.rglob("*.tmp")) == []


@pytest.mark.slow
@pytest.mark.parametrize("words", [(), ("new",)], ids=["alone", "agent"])
@pytest.mark.parametrize("undoing", [False, True], ids=["merge", "undo"])
@pytest.mark.parametrize("kind", FAULTS)
def test_a_batch_ends_wholly_before_or_wholly_after(tmp_path, kind, undoing, words):
    start, end = ends(tmp_path, *words)[:: -1 if undoing else 1]
    outcomes = set()
    for fault in FAULTS[kind].everywhere(VISIBLE if words else STEPS):
        home = Home(tmp_path)
        if undoing:
            home.merge()
        untouched = home.tree()
        fault.run(home.undo if undoing else home.merge)
        assert_no_text_is_nowhere(home)
        if fault.error and not isinstance(fault.error, UnfinishedError):
            assert home.tree() == untouched, fault
            assert home.journal.interrupted() is None
        for word in words:
            home.agent_adds(word)
        home.recover()
        applied = home.journal.get("undo-m" if undoing else "m") is not None
        assert unordered(home, words) == (end if applied else start), fault
        assert_settled(home)
        outcomes.add(applied)
    assert outcomes == {False, True}


@pytest.mark.slow
@pytest.mark.parametrize(("files", "words"), [(0, ()), (4, ()), (2, ("one", "two")), (5, ("one", "two"))])
@pytest.mark.parametrize("kind", FAULTS)
def test_recovery_can_itself_fail_anywhere(tmp_path, kind, files, words):
    before, after = ends(tmp_path, *words)
    for fault in FAULTS[kind].everywhere(VISIBLE if words else STEPS):
        home = Home(tmp_path)
        home.crash_after(files)
        for word in words[:1]:
            home.agent_adds(word)
        fault.run(home.recover)
        assert_no_text_is_nowhere(home)
        for word in words[1:]:
            home.agent_adds(word)
        home.recover()
        assert_settled(home)
        finished = bool(home.journal.records())
        assert unordered(home, words) == (after if finished else before), fault
        if finished:
            home.undo()
            assert unordered(home, words) == before, fault


@pytest.mark.parametrize("files", range(7))
def test_a_full_disk_that_stays_full_is_survived_at_every_file(tmp_path, files):
    home = Home(tmp_path)
    home.crash_after(files)
    stuck = Fault(errno.ENOSPC, lasting=True).run(home.recover)
    assert "recover" in str(stuck.error)
    assert stuck.error.exit_code == 2
    home.recover()
    assert home.tree() == ends(tmp_path)[files > 0]


def test_a_disk_that_fills_up_while_drafts_are_written_needs_no_recovery(home):
    before = home.tree()
    fault = Fault(errno.ENOSPC, lasting=True, only=("write",), at=3).run(home.merge)
    assert type(fault.error) is RefusedError
    assert str(fault.error) == f"cannot write {home.env}: No space left on device. Free some space and try again."
    assert home.tree() == before
    assert_settled(home)


def test_every_rename_is_durable_before_the_next_one(home):
    synced, waiting, renamed = set(), [], []

    def watch(name, arguments, _):
        if name == "fsync":
            synced.add(os.fstat(arguments[0]).st_ino)
        elif name == "write":
            synced.discard(os.fstat(arguments[0]).st_ino)
        elif name == "replace":
            source, target = arguments
            assert set(waiting) <= synced
            assert source == home.skill or source.stat().st_ino in synced
            waiting[:] = [target.parent.stat().st_ino]
            synced.discard(waiting[0])
            renamed.append(source if source == home.skill else target)

    with intercepted(watch):
        home.merge()
    assert set(waiting) <= synced
    assert [path.parent for path in renamed[:2]] == [home.state.journal] * 2
    assert renamed[2:8] == [home.event, home.handoff, home.env, home.user, home.memory, home.skill]


def test_an_agent_that_writes_the_old_bytes_again_is_not_overruled(home):
    old = home.held(home.memory)
    home.crash_after(5)
    home.agent_writes(home.memory, lambda _: old)
    assert home.recover().finished
    assert home.held(home.memory) == old


def test_an_entry_that_the_agent_reworded_stops_the_merge(home):
    home.crash_after(4)
    home.agent_writes(home.memory, lambda held: [text.replace("port 80", "port 81") for text in held])
    assert not home.recover().finished
    assert home.held(home.memory) == ["rule", "old event", "likes tea", "port 81 since May"]
    assert home.held(home.user) == ["name is Ada"]
    assert not home.event.parent.exists()


def test_where_neither_end_can_be_reached_both_wordings_are_kept(home):
    home.crash_after(5)
    home.agent_writes(home.memory, lambda held: [text.replace("port 80", "port 81") for text in held])
    home.skill.write_bytes(b"always lint\nand test\n")
    assert not home.recover().finished
    assert set(home.held(home.memory)) == {"rule", "old event", "likes tea", "port 80 since May", "port 81"}
    assert home.skill.read_bytes() == b"always lint\nand test\n"


def test_memory_keeps_text_that_its_destination_has_lost(home):
    before = home.memory.read_bytes()
    home.crash_after(3)
    home.event.write_bytes(b"something else\n")
    assert not home.recover().finished
    assert home.memory.read_bytes() == before
    assert home.event.read_bytes() == b"something else\n"


def test_a_memory_file_that_the_agent_has_filled_is_not_made_longer(home):
    home.crash_after(3)
    home.agent_writes(home.user, lambda held: [*held, "much more"])
    assert not home.recover().finished
    assert home.user.read_bytes() == entries("name is Ada", "much more")


def test_drafts_that_someone_tidied_away_are_not_taken_for_renames(tmp_path, home):
    home.crash_after(2)
    for draft in home.root.rglob("*.tmp"):
        draft.unlink()
    assert home.recover().finished
    assert home.tree() == ends(tmp_path)[1]


def test_a_finished_batch_stays_open_until_it_is_closed(home):
    home.journal.commit("m", home.batch(), "2026-01-02", {"decisions": ["p1"]})
    home.event.unlink()
    for _ in range(2):
        recovery = home.journal.recover()
        assert (recovery.finished, recovery.record.meta) == (True, {"decisions": ["p1"]})
    assert not home.event.exists()
    home.journal.close("m")
    home.journal.close("m")
    assert home.journal.recover() is None
    assert [record.id for record in home.journal.records()] == ["m"]


def test_an_interrupted_batch_is_reported_and_blocks_the_next(home):
    home.crash_after(1)
    crashed = home.tree()
    assert home.journal.interrupted().id == "m"
    for call in (lambda: home.commit("next", []), lambda: home.journal.close("m")):
        with pytest.raises(RefusedError, match="recover"):
            call()
    assert home.tree() == crashed


def test_control_c_rolls_back(home):
    before = home.tree()

    def interrupt(name, arguments, _):
        if name == "replace" and arguments[1] == home.memory:
            raise KeyboardInterrupt

    with intercepted(interrupt), pytest.raises(KeyboardInterrupt):
        home.merge()
    assert home.tree() == before
    assert_settled(home)
