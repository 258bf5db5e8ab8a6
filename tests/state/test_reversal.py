from itertools import permutations

import pytest

from memory_hygiene.errors import RefusedError
from tests.state.helper import Home, entries

SKILL = b"---\nname: deploy\ndescription: When deploying\n---\n\n# Deploy\n\n"


def append(home, id, path, text):
    home.commit(id, [home.edit(path, (path.read_bytes() if path.exists() else b"") + text)])


def test_undo_gives_back_the_same_bytes_modes_and_folders_and_can_be_undone(home):
    home.memory.write_bytes(b"\xef\xbb\xbfrule \r\n\xc2\xa7\r\n\r\nrule\r\n")
    before = home.tree()
    home.merge()
    after = home.tree()
    home.undo()
    assert home.tree() == before
    home.undo("undo-m")
    assert home.tree() == after


def test_later_writes_are_kept(home):
    home.merge()
    home.agent_adds("new")
    home.agent_writes(home.memory, lambda held: ["stricter rule", *held[1:]])
    home.undo()
    assert home.held(home.memory) == ["stricter rule", "old event", "likes tea", "port 80 since May", "new"]
    assert home.held(home.user) == ["name is Ada", "new"]
    assert home.handoff.read_bytes() == b"# Handoff\n\n- first\n- new\n"


@pytest.mark.parametrize(("name", "old"), [("memory", b"port 80"), ("user", b"likes tea"), ("event", b"old event")])
def test_undo_is_refused_where_the_same_unit_has_changed(home, name, old):
    home.merge()
    path = getattr(home, name)
    path.write_bytes(path.read_bytes().replace(old, b"quite different"))
    with pytest.raises(RefusedError, match=f"{path} has changed since") as refusal:
        home.undo()
    assert old.decode() not in str(refusal.value)


def test_a_destination_that_was_deleted_does_not_stop_an_undo(home):
    before = home.memory.read_bytes()
    home.merge()
    home.event.unlink()
    home.handoff.unlink()
    home.undo()
    assert (home.memory.read_bytes(), home.handoff.exists(), home.event.exists()) == (before, False, False)


def test_an_entry_that_came_back_by_itself_is_not_repeated(home):
    home.merge()
    home.agent_writes(home.memory, lambda held: [*held, "old event"])
    home.undo()
    assert home.memory.read_bytes() == entries("rule", "likes tea", "port 80 since May", "old event")


def test_a_deleted_file_that_was_written_anew_is_not_overwritten(home):
    home.merge()
    home.put("skills/tiny/SKILL.md", b"another skill\n")
    with pytest.raises(RefusedError, match=r"SKILL\.md"):
        home.undo()


def test_a_created_file_keeps_its_frontmatter_and_title_for_a_later_merge(home):
    path = home.root / "skills/deploy/SKILL.md"
    append(home, "one", path, SKILL + b"## Build\n\n```sh\n# clean first\nmake\n```\n")
    append(home, "two", path, b"\n## Ship\n\n```sh\nmake ship\n```\n")
    home.undo("one")
    assert path.read_bytes() == SKILL + b"## Ship\n\n```sh\nmake ship\n```\n"


def test_a_heading_stays_for_what_a_later_merge_put_under_it(home):
    append(home, "one", home.handoff, b"\n## Paths\n\n- a\n")
    append(home, "two", home.handoff, b"- b\n")
    home.undo("one")
    assert home.handoff.read_bytes() == b"# Handoff\n\n- first\n\n## Paths\n\n- b\n"


@pytest.mark.parametrize("order", ["".join(order) for order in permutations("abc")])
@pytest.mark.parametrize("gap", [b"", b"\n"], ids=["list", "paragraphs"])
def test_merges_undone_in_any_order_leave_nothing_behind(tmp_path, order, gap):
    home = Home(tmp_path)
    before = home.tree()
    for id in "abc":
        line = f"- {id}\n".encode()
        shared = home.event.read_bytes() + gap if home.event.exists() else SKILL
        changes = [
            home.edit(home.event, shared + line),
            home.edit(home.event.with_name(id), line),
            home.edit(home.handoff, home.handoff.read_bytes() + gap + line),
            home.edit(home.user, entries(*home.held(home.user), id)),
        ]
        home.commit(id, changes)
    for id in order:
        home.undo(id)
    assert home.tree() == before


def test_a_private_file_stays_private_while_it_holds_a_later_secret(home):
    home.merge()
    append(home, "later", home.env, b"MEMORY_C=3\n")
    home.undo()
    assert (home.env.read_bytes(), home.env.stat().st_mode & 0o777) == (b"A=1\nMEMORY_C=3\n", 0o600)


def test_undo_does_not_follow_a_new_symlink_into_another_file(home):
    home.merge()
    other = home.put("other.md", home.handoff.read_bytes() + b"- more\n")
    home.handoff.unlink()
    home.handoff.symlink_to(other)
    with pytest.raises(RefusedError, match=r"handoff\.md"):
        home.undo()
