import os
import shutil

import pytest

from memory_hygiene.errors import HygieneError, RefusedError, UnreadableError
from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.folder import StateFolder, known_stores
from tests.faults import FAULTS, tree

STORES = ["/a/.hermes", "/b/a/.hermes", "/", "anthropic:../x", "/" + "é" * 300, "/caf\udce9"]


def test_each_store_gets_a_private_folder_of_its_own(tmp_path):
    root = tmp_path / "deep/state"
    folders = [StateFolder(root, store) for store in STORES]
    assert (known_stores(root), folders[0].exists(), tree(tmp_path)) == ([], False, {})
    for folder in folders:
        folder.create()
    assert known_stores(root) == sorted(STORES)
    assert sorted(root.iterdir()) == sorted(folder.path for folder in folders)
    assert folders[0].path.name.startswith("a-hermes-")
    assert {mode for mode, *_ in tree(tmp_path).values()} == {0o700, 0o600}


def test_the_lock_has_one_holder_and_is_free_after_an_error(home):
    with pytest.raises(PermissionError), home.state.lock(0):
        home.state.create()
        with pytest.raises(RefusedError, match="holds the lock"), home.state.lock(0.05):
            pass
        raise PermissionError
    with home.state.lock(0):
        assert home.state.exists()


def test_a_state_folder_that_cannot_be_made_is_a_one_line_error(home):
    with pytest.raises(HygieneError, match=r"cannot write .*Not a directory"):
        StateFolder(home.memory, "store").create()


def test_a_newer_state_folder_is_not_used(home):
    home.state.create()
    (home.state.path / "store.json").write_text('{"schema": 2}')
    with pytest.raises(UnreadableError, match="newer version"), home.state.lock(0):
        pass


def test_the_same_content_is_not_written_again_unless_it_is_exposed(tmp_path):
    path = tmp_path / "reports/day.md"
    write_private(path, b"x")
    inode = path.stat().st_ino
    write_private(path, b"x")
    assert path.stat().st_ino == inode
    path.chmod(0o644)
    write_private(path, b"x", durable=False)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_special_file_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(HygieneError, match="not a regular file"):
        write_private(tmp_path / "pipe", b"x")


@pytest.mark.parametrize("kind", FAULTS)
def test_a_private_file_is_old_or_new_and_the_next_lock_clears_up(home, kind):
    for fault in FAULTS[kind].everywhere():
        shutil.rmtree(home.state.path, ignore_errors=True)
        home.state.create()
        write_private(home.state.ledger, b"old")
        fault.run(lambda: write_private(home.state.ledger, b"new text"))
        assert home.state.ledger.read_bytes() in (b"old", b"new text")
        with home.state.lock(0):
            assert list(tree(home.state.path)) == ["ledger.json", "store.json"]
