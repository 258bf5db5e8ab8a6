import errno
import json
import os
import tempfile
from datetime import date
from pathlib import Path

import pytest

from memory_hygiene.errors import RefusedError, UnreadableError
from memory_hygiene.state.journal import Change
from tests.faults import FAULTS, intercepted, tree
from tests.state.helper import NOBODY, Home, as_root, entries


def mode(path):
    return path.stat().st_mode & 0o7777


def test_a_record_holds_the_exact_bytes_and_only_its_owner_can_read_it(home):
    change = Change(home.handoff, home.handoff.read_bytes(), bytes(range(256)) + "é😀\r\n".encode() + b"\xed\xa0\xbd")
    home.commit("a/../b", [change], meta={"path": "x", "steps": [1]})
    record = home.journal.get("a/../b")
    assert (record.changes, record.meta) == ((change,), {"path": "x", "steps": [1]})
    assert [mode(path) for path in home.state.journal.iterdir()] == [0o600]
    assert home.journal.get("b") is None
    assert "Handoff" not in repr(record)


def test_an_id_is_used_once(home):
    home.merge()
    with pytest.raises(RefusedError, match="applied already"):
        home.commit("m", [])


@pytest.mark.parametrize("name", ["memory", "event", "skill"])
def test_a_file_that_changed_since_it_was_read_refuses_the_batch(home, name):
    changes = home.batch()
    path = home.put(getattr(home, name).relative_to(home.root), b"theirs")
    before = home.tree()
    with pytest.raises(RefusedError, match=f"{path} has changed"):
        home.commit("m", changes)
    assert home.tree() == before


def test_a_change_that_changes_nothing_is_still_checked(home):
    inode = home.user.stat().st_ino
    home.commit("same", [home.edit(home.user, home.user.read_bytes())])
    assert home.user.stat().st_ino == inode
    with pytest.raises(RefusedError, match="has changed"):
        home.commit("other", [Change(home.user, b"x", b"x")])


def test_a_writer_that_takes_no_lock_wins_even_in_the_middle_of_a_batch(tmp_path, home):
    def write(name, arguments, _):
        if name == "replace" and arguments[1] == home.user and b"late" not in home.memory.read_bytes():
            home.memory.write_bytes(entries("late"))
            home.handoff.write_bytes(home.handoff.read_bytes() + b"- late\n")

    with intercepted(write), pytest.raises(RefusedError, match=r"MEMORY\.md has changed"):
        home.merge()
    expected = Home(tmp_path)
    expected.memory.write_bytes(entries("late"))
    expected.handoff.write_bytes(b"# Handoff\n\n- first\n- late\n")
    assert home.tree() == expected.tree()


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_only_regular_files_are_replaced(home, make):
    make(home.root / "odd")
    with pytest.raises(RefusedError, match="not a regular file"):
        home.commit("m", [Change(home.root / "odd", None, b"x")])


def test_a_file_in_the_way_of_a_folder_refuses_the_batch(home):
    before = home.tree()
    with pytest.raises(RefusedError, match="Not a directory"):
        home.commit("m", [*home.batch(), Change(home.handoff / "deep/x.md", None, b"x")])
    assert home.tree() == before


def test_a_file_mounted_on_its_own_is_refused(home):
    def busy(name, arguments, _):
        if name == "replace" and arguments[1] == home.memory:
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))

    before = home.tree()
    with intercepted(busy), pytest.raises(RefusedError, match=r"MEMORY\.md.*mount its folder"):
        home.merge()
    assert home.tree() == before


def test_a_symlink_is_kept_even_to_another_file_system(home, tmp_path):
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else tmp_path) as far:
        real = Path(far) / "memory.md"
        real.write_bytes(home.memory.read_bytes())
        home.memory.unlink()
        home.memory.symlink_to(real)
        before = home.tree(), tree(real.parent)
        home.merge()
        assert home.memory.is_symlink()
        assert real.read_bytes() == entries("rule", "port 80", "always lint")
        home.undo()
        assert (home.tree(), tree(real.parent)) == before


def test_two_names_of_one_file_are_refused(home):
    alias = home.root / "alias"
    alias.symlink_to(home.user)
    with pytest.raises(RefusedError, match="same file"):
        home.commit("m", [home.edit(alias, b"a"), home.edit(home.user, b"b")])


@pytest.mark.slow
@pytest.mark.parametrize("after", [None, b"new"], ids=["deleted", "dangling"])
def test_symlinks_that_are_deleted_or_dangle_come_back_as_they_were(tmp_path, after):
    for fault in FAULTS["denied"].everywhere():
        home = Home(tmp_path)
        link = home.root / "link.md"
        link.symlink_to("later/file.md" if after else "notes/handoff.md")
        before = home.tree()
        home.commit("m", [home.edit(link, after)])
        assert (link.is_symlink(), home.handoff.exists()) == (bool(after), True)
        merged = home.tree()
        fault.run(home.undo)
        home.recover()
        assert home.tree() == (before if home.journal.get("undo-m") else merged)


def test_modes_are_kept_and_new_files_follow_their_folder_not_the_umask(home):
    home.root.chmod(0o750)
    home.handoff.chmod(0o444)
    umask = os.umask(0o077)
    try:
        home.merge()
    finally:
        os.umask(umask)
    paths = (home.handoff, home.memory, home.env, home.event, home.event.parent)
    assert [mode(path) for path in paths] == [0o444, 0o644, 0o600, 0o640, 0o750]


def test_text_from_private_memory_goes_to_a_private_file(home):
    home.memory.chmod(0o600)
    home.merge()
    assert mode(home.event) == 0o600


def test_extended_attributes_are_kept(home):
    try:
        os.setxattr(home.memory, "user.label", b"kept")
    except (AttributeError, OSError):
        pytest.skip("no extended attributes here")
    home.merge()
    assert os.getxattr(home.memory, "user.label") == b"kept"


@as_root
def test_root_leaves_nothing_that_the_agent_does_not_own(home):
    for path in (home.root.parent, *home.root.parent.rglob("*")):
        os.chown(path, NOBODY, NOBODY + 1)
    before = home.tree()
    home.merge()
    assert {(uid, gid) for _, uid, gid, _ in tree(home.root.parent).values()} == {(NOBODY, NOBODY + 1)}
    home.undo()
    assert home.tree() == before


def test_a_folder_with_other_files_in_it_is_not_removed(home):
    other = home.put("skills/tiny/notes.txt", b"mine")
    home.merge()
    assert list(other.parent.iterdir()) == [other]


def test_old_records_expire(home):
    for id, day in (("b", "2026-01-01"), ("c", "2026-01-02T10:00:00"), ("a", "2026-01-03")):
        home.commit(id, [], day)
    home.journal.commit("open", [], "2025-01-01", {})
    home.journal.prune(date(2026, 1, 2))
    assert [record.id for record in home.journal.records()] == ["c", "a"]
    assert home.journal.interrupted().id == "open"


def test_purge_finds_a_secret_in_bytes_paths_and_meta(home):
    secret = 'pä"ss'
    home.commit("after", [home.edit(home.env, secret.encode())])
    home.commit("before", [home.edit(home.env, b"")])
    home.commit("clean", [home.edit(home.env, b"x")])
    home.commit("path", [home.edit(home.root / secret, b"x")])
    home.commit("meta", [], meta={"decisions": [{"text": secret}]})
    assert home.journal.purge(lambda data: secret.encode() in data) == ["after", "before", "path", "meta"]
    assert [path.name for path in home.state.journal.iterdir()] == ["000003-clean.json"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace("likes tea", "likes tee"), "damaged"),
        (lambda text: json.dumps({**json.loads(text), "schema": 2}), "newer version"),
    ],
)
def test_a_damaged_or_newer_record_is_an_error_and_is_left_alone(home, spoil, message):
    home.crash_after(1)
    file = home.state.journal / "open.json"
    file.write_text(spoil(file.read_text()))
    before = tree(home.root.parent)
    for call in (home.journal.interrupted, home.recover, home.merge):
        with pytest.raises(UnreadableError, match=message):
            call()
    assert tree(home.root.parent) == before


def test_a_damaged_old_record_stops_neither_a_merge_nor_its_undo(home):
    before = home.tree()
    home.commit("old", [])
    next(home.state.journal.iterdir()).write_text("{")
    home.merge()
    home.undo()
    assert home.tree() == before
    with pytest.raises(UnreadableError, match=r"000001-old\.json is damaged"):
        home.journal.records()
    with pytest.raises(UnreadableError, match="damaged"):
        home.journal.prune(date.max)
    assert os.listdir(home.state.journal) == ["000001-old.json"]
