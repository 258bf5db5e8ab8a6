import os
import subprocess
import sys
from pathlib import Path

import pytest

from memory_hygiene.config import Folders, Settings
from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.registry import host_named, locate
from tests.stores.markdown.helper import PLAIN, load, write

EXAMPLES = Path(__file__).parents[3] / "examples"
INDEX = "- [Tea](tea.md) — green\n"
TOPIC = "---\nname: tea\ndescription: Tea\nmetadata:\n  type: user\n---\nGreen.\n"
each_host = pytest.mark.parametrize("host", [host_named(name) for name in ("markdown", "claude-code", "openclaw")])


def names(store):
    return [document.name for document in store.documents]


@pytest.mark.parametrize(
    ("files", "given", "host", "store"),
    [
        ({"MEMORY.md": "- a", "USER.md": "- b"}, ".", "markdown", "."),
        ({"MEMORY.md": "- a"}, "MEMORY.md", "markdown", "MEMORY.md"),
        ({"AGENTS.md": "a", "CLAUDE.md": "b", "MEMORY.md": "- a"}, ".", "markdown", "."),
        ({"README.md": "a", "MEMORY.md": INDEX, "tea.md": TOPIC}, ".", "markdown", "."),
        ({"CLAUDE.md": "a", "memory/MEMORY.md": INDEX}, ".", "markdown", "."),
        ({"MEMORY.md": INDEX + "- a\n- b\n"}, ".", "markdown", "."),
        ({"MEMORY.md": INDEX}, ".", "claude-code", "."),
        ({"MEMORY.md": "prose", "tea.md": TOPIC}, "MEMORY.md", "claude-code", "."),
        ({"MEMORY.md": INDEX, "tea.md": TOPIC}, "tea.md", "markdown", "tea.md"),
        ({"memory/MEMORY.md": INDEX}, ".", "claude-code", "memory"),
        (
            {"projects/-srv-app/memory/MEMORY.md": "prose"},
            "projects/-srv-app",
            "claude-code",
            "projects/-srv-app/memory",
        ),
        ({"MEMORY.md": "- a", "SOUL.md": "b"}, ".", "openclaw", "."),
        ({"USER.md": "- a", "memory/2026-01-02.md": "b"}, "USER.md", "openclaw", "."),
        ({"MEMORY.md": "<!-- openclaw-memory-promotion:k -->\n- a"}, "MEMORY.md", "openclaw", "."),
        ({"USER.md": "a", "SOUL.md": "b", "users/kim/USER.md": "c"}, "users/kim/USER.md", "openclaw", "."),
        ({"USER.md": "a", "SOUL.md": "b", "AGENTS.md": "c"}, "AGENTS.md", "markdown", "AGENTS.md"),
        ({".openclaw/workspace/MEMORY.md": "a"}, ".openclaw", "openclaw", ".openclaw/workspace"),
    ],
)
def test_the_host_is_told_from_the_contents(tmp_path, files, given, host, store):
    found, path = locate(str(write(tmp_path, files) / given))
    assert (found.name, path) == (host, tmp_path.resolve() / store)


@each_host
def test_no_markdown_is_no_store(tmp_path, host):
    write(tmp_path, {"a.txt": "a", "node_modules/x/README.md": "b"})
    assert [host.detect(tmp_path / name) for name in (".", "a.txt", "absent.md")] == [None] * 3


def test_any_file_can_be_forced(tmp_path):
    path = PLAIN.detect(write(tmp_path, {".cursorrules": "a"}) / ".cursorrules", forced=True)
    store = PLAIN.load(path, Settings())
    assert (store.root, names(store)) == (tmp_path.resolve(), [".cursorrules"])


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to("gone")])
@pytest.mark.parametrize("beside", [{}, {"SOUL.md": "a", "USER.md": "b"}, {"tea.md": TOPIC}])
@pytest.mark.parametrize("given", [".", "MEMORY.md"])
def test_a_memory_file_that_is_no_file_is_detected_and_unreadable(tmp_path, make, beside, given):
    make(write(tmp_path, beside) / "MEMORY.md")
    hosts = map(host_named, ["openclaw", "claude-code", "markdown"])
    host, path = next((host, path) for host in hosts if (path := host.detect(tmp_path / given)))
    with pytest.raises(UnreadableError, match=r"MEMORY\.md"):
        host.load(path, Settings())


@each_host
def test_one_unreadable_file_among_several_is_a_problem(tmp_path, host):
    os.mkfifo(tmp_path / "USER.md")
    store = load(host, tmp_path, {"MEMORY.md": "- a"})
    assert names(store) == ["MEMORY.md"]
    assert ["USER.md is not a regular file" in problem for problem in store.problems] == [True]


@each_host
@pytest.mark.parametrize("raw", [b"", b"- [a](b.md)\r\n" * 3000, b"caf\xe9"], ids=["empty", "long", "damaged"])
def test_parse_gives_what_load_would(tmp_path, host, raw):
    before = load(host, tmp_path, {"MEMORY.md": "- old", "USER.md": "- a"}).document("MEMORY.md")
    assert host.parse(before, raw) == load(host, tmp_path, {"MEMORY.md": raw}).document("MEMORY.md")


def test_a_folder_is_read_without_hidden_vendored_and_moved_text(tmp_path):
    own = ["MEMORY.md", "USER.md", "AGENTS.md", "docs/MEMORY.md", "docs/notes/a.md"]
    skipped = [".git/a.md", "vendor/a.md", "facts/a.md", "notes/postmortems/a.md", "skills/a/SKILL.md", "docs/pm/a.md"]
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "loop").symlink_to(".")
    files = {name: name for name in own + skipped}
    store = load(PLAIN, tmp_path, files, destinations=Folders(postmortems=str(tmp_path.resolve() / "docs/pm")))
    assert [(document.name, document.role, document.limit) for document in store.documents] == [
        ("MEMORY.md", "memory", 2200),
        ("USER.md", "user", 1375),
        ("AGENTS.md", "other", None),
        ("docs/MEMORY.md", "other", 2200),
        ("docs/notes/a.md", "other", None),
    ]
    assert store.remarks == ("Not audited, because merges move text there: docs/pm, facts, notes, skills.",)
    assert [passage.name for passage in PLAIN.surroundings(store, Settings()).passages] == ["facts/a.md"]


def test_a_folder_with_only_moved_text_is_not_called_clean(tmp_path):
    with pytest.raises(UnreadableError, match="merges move text there: notes"):
        load(PLAIN, tmp_path, {"notes/a.md": "a"})


def test_settings_give_the_ceilings_and_size_is_in_code_points(tmp_path):
    store = load(PLAIN, tmp_path, {"MEMORY.md": "🦉é\r\n", "USER.md": ""}, memory_limit=10, user_limit=20)
    assert [(document.size, document.limit) for document in store.documents] == [(3, 10), (0, 20)]
    assert "user_limit" in PLAIN.limit_setting(store.documents[1])


@pytest.mark.skipif(sys.platform == "darwin", reason="APFS refuses such names")
def test_a_name_that_is_not_utf8_is_a_printable_problem(tmp_path):
    store = load(PLAIN, tmp_path, {"a.md": "a", os.fsdecode(b"caf\xe9.md"): "b"})
    assert names(store) == ["a.md"]
    assert b"is not UTF-8" in store.problems[0].encode()


@pytest.mark.parametrize(
    ("name", "rules"),
    [("markdown", set()), ("claude-code", {"dead-link", "entry-length", "orphan"}), ("openclaw", {"cut-off"})],
)
def test_the_examples_show_their_hosts_findings(name, rules):
    host, path = locate(str(EXAMPLES / name))
    assert (host.name, {finding.rule for finding in host.findings(host.load(path, Settings()))}) == (name, rules)


def test_importing_the_hosts_loads_no_parser():
    code = (
        "import sys, memory_hygiene.stores.claude_code, memory_hygiene.stores.openclaw;"
        "print({'markdown_it', 'json5', 'yaml', 'rapidfuzz'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
