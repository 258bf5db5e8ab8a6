import json

import pytest

from memory_hygiene.errors import RefusedError
from memory_hygiene.model import Edit, Ref
from memory_hygiene.stores.claude_code.host import ClaudeCodeHost
from tests.stores.markdown.helper import carry_out, discovered, load, write

HOST = ClaudeCodeHost()
TEA = "- [Tea](tea.md) — green\n"
FRONTMATTERS = [
    "",
    "---\nname: tea\ndescription: Tea\ntype: user\noriginSessionId: 1-2\n---\n",
    "---\r\nname: tea\r\nmetadata: \r\n  node_type: memory\r\n  modified: 2026-01-02T03:04:05.678Z\r\n---\r\n",
    "---\nname: tea\ndescription: Rule: [never\n\t- 'closed\n---\n\n",
    "\ufeff--- \n# comment\n'name': &a [*a]\n---\n",
]


def found(root, files, rule, **settings):
    return [finding for finding in HOST.findings(load(HOST, root, files, **settings)) if finding.rule == rule]


def bullets(count, text="fact"):
    return f"- {text}\n" * count


def test_the_index_is_loaded_and_topics_are_not(tmp_path):
    store = load(HOST, tmp_path, {"tea.md": "Green.", "USER.md": "a", ".MEMORY.md.backfill-1.tmp": "b"})
    assert [(one.name, one.role, one.loaded, one.limit, one.raw) for one in store.documents] == [
        ("MEMORY.md", "memory", True, 25_000, None),
        ("USER.md", "topic", False, None, b"a"),
        ("tea.md", "topic", False, None, b"Green."),
    ]


@pytest.mark.parametrize(
    ("line", "link"),
    [
        (TEA, "tea.md"),
        ("* ⚠️ **[Tea [hot]](./sub/../tea.md#pot 'title')**: green", "tea.md"),
        ("1. [Tea](my%20tea(2).md)", "my tea(2).md"),
        ("- [Tea](<sub/my tea.md>)", "sub/my tea.md"),
        ("- [Tea](ROOT/tea.md)", "tea.md"),
        ("- Brew as [Tea](tea.md) says", None),
        ("- [Tea](https://example.com/tea.md)", None),
        ("- [Tea](../tea.md)", None),
        ("- [Tea](%2E%2E/tea.md)", None),
        ("- [Tea](/etc/tea.md)", None),
        ("- [Tea](tea%00.md)", None),
        ("- [Index](MEMORY.md)", None),
    ],
)
def test_an_index_line_opens_with_a_link_inside_the_folder(tmp_path, line, link):
    (entry,) = load(HOST, tmp_path, {"MEMORY.md": line.replace("ROOT", str(tmp_path.resolve()))}).documents[0].entries
    assert (entry.kind, entry.link) == ("index" if link else "item", link)


@pytest.mark.parametrize(
    ("index", "line", "lost"),
    [
        (bullets(200) + "\n\n", None, []),
        (bullets(202), 201, [201, 202]),
        ("---\na: b\n---\n\n<!-- one\ntwo -->\n" + bullets(200) + "<!-- three -->\n", None, []),
        ("<!-- one -->\n" + bullets(201) + "<!-- two -->\n", 202, [202]),
        (bullets(199) + "- parent\n  - child\n", 201, [200]),
        (bullets(99, "茶" * 247) + bullets(1, "茶" * 248), None, []),
        (bullets(99, "茶" * 247) + bullets(1, "茶" * 249), 100, [100]),
        (bullets(100, "🦉" * 150), 83, range(83, 101)),
        (bullets(100, "a" * 247).replace("\n", "\r\n"), 100, [100]),
        ("a" * 30_000, 1, [1]),
    ],
    ids=range(10),
)
def test_cut_off_is_at_the_first_line_lost(tmp_path, index, line, lost):
    findings = found(tmp_path, {"MEMORY.md": index}, "cut-off")
    expected = [("error", line, tuple(Ref("MEMORY.md", number) for number in lost))] if line else []
    assert [(finding.severity, finding.line, finding.related) for finding in findings] == expected
    entries = load(HOST, tmp_path, {}).documents[0].entries
    assert [one.number for one in entries if one.loaded == one.text.startswith("<!--")] == list(lost)


def test_the_owners_ceiling_does_not_move_the_cut(tmp_path):
    assert found(tmp_path, {"MEMORY.md": bullets(50)}, "cut-off", memory_limit=10) == []
    index = load(HOST, tmp_path, {}, memory_limit=10).documents[0]
    assert (index.limit, "memory_limit" in HOST.limit_setting(index)) == (10, True)


@pytest.mark.parametrize(("lines", "count"), [(179, 0), (180, 1), (200, 1), (201, 0)])
def test_an_index_near_its_last_line_is_flagged(tmp_path, lines, count):
    assert len(found(tmp_path, {"MEMORY.md": bullets(lines)}, "near-ceiling")) == count


@pytest.mark.parametrize(("rest", "severity"), [(300, "note"), (12_500, "warning")])
def test_long_index_lines_are_warned_of_in_a_half_full_index(tmp_path, rest, severity):
    index = "".join(TEA.strip().ljust(length, "x") + "\n" for length in (149, 150, 199, 200)) + bullets(1, "x" * rest)
    findings = found(tmp_path, {"MEMORY.md": index}, "entry-length")
    assert [(finding.entry, finding.severity) for finding in findings] == [(2, "note"), (3, "note"), (4, severity)]


def test_dead_links(tmp_path):
    index = TEA + "- [A](a.md)\n- More\n  - [B](b.md)\n- Write `[T](file.md)`\n- [Out](../c.md)\n<!-- [D](d.md) -->\n"
    findings = found(tmp_path, {"MEMORY.md": index, "tea.md": ""}, "dead-link")
    assert [(finding.entry, finding.line) for finding in findings] == [(2, 2), (3, 3)]


def test_orphans(tmp_path):
    files = {"MEMORY.md": TEA + "\nSee old.md.", "tea.md": "[[pot]]", "old.md": "", "pot.md": "", "a.md": ""}
    findings = found(tmp_path, files | {"notes/session_handoff_1.md": ""}, "orphan")
    assert [(finding.file, finding.severity) for finding in findings] == [("a.md", "warning"), ("pot.md", "note")]


@pytest.mark.parametrize("head", FRONTMATTERS)
def test_frontmatter_is_no_entry_and_stays_when_detail_moves_in(tmp_path, head):
    store = load(HOST, tmp_path, {"MEMORY.md": TEA, "tea.md": head + "Old."})
    assert [entry.text for entry in store.document("tea.md").entries] == ["Old."]
    edits = [Edit("MEMORY.md", 1, "[Tea](tea.md)"), Edit("tea.md", 1, "New."), Edit("tea.md", None, "Green.")]
    gap = "\r\n\r\n" if "\r" in head else "\n\n"
    assert HOST.render(store, edits) == {"MEMORY.md": b"- [Tea](tea.md)\n", "tea.md": f"{head}New.{gap}Green.".encode()}


def test_a_memory_goes_with_its_file(tmp_path):
    store = load(HOST, tmp_path, {"MEMORY.md": TEA + "- b\n", "tea.md": "Green."})
    edits = [Edit("MEMORY.md", 1, None)]
    assert HOST.render(store, edits) == {"MEMORY.md": b"- b\n", "tea.md": None}
    assert carry_out(store, HOST.agent_edits(store, edits)) == HOST.render(store, edits)


@pytest.mark.parametrize(
    ("rest", "more"),
    [
        (TEA, []),
        ("- see tea.md\n", []),
        ("- [Alias](alias.md)\n", []),
        ("", [Edit("MEMORY.md", None, "[Pot](tea.md)")]),
        ("", [Edit("tea.md", None, "Moved here.")]),
    ],
)
def test_a_file_that_is_still_needed_stays(tmp_path, rest, more):
    (tmp_path / "alias.md").symlink_to("tea.md")
    store = load(HOST, tmp_path, {"MEMORY.md": TEA + rest, "tea.md": "Green."})
    assert None not in HOST.render(store, [Edit("MEMORY.md", 1, None), *more]).values()


def test_nothing_outside_the_folder_is_read_or_deleted(tmp_path):
    index = TEA + "- [Up](../out.md)\n- [Through](up/out.md)\n- [Dead](dead.md)\n"
    write(tmp_path, {"out.md": "Outside.", "memory/MEMORY.md": index})
    (tmp_path / "memory/tea.md").symlink_to("../out.md")
    (tmp_path / "memory/up").symlink_to("..")
    store = load(HOST, tmp_path / "memory", {})
    assert [document.name for document in store.documents] == ["MEMORY.md"]
    assert "tea.md" in store.remarks[0]
    assert HOST.render(store, [Edit("MEMORY.md", number, None) for number in range(1, 5)]) == {"MEMORY.md": b""}


def test_a_damaged_topic_is_not_deleted(tmp_path):
    store = load(HOST, tmp_path, {"MEMORY.md": TEA, "tea.md": b"th\xe9"})
    with pytest.raises(RefusedError, match=r"tea\.md is not UTF-8"):
        HOST.render(store, [Edit("MEMORY.md", 1, None)])


def test_discover(user_home, monkeypatch):
    stores = ["work/projects/-b/memory", ".claude/projects/-a/memory", "chosen"]
    write(user_home, {f"{store}/MEMORY.md": "prose" for store in stores})
    settings = json.dumps({"autoMemoryDirectory": "~/chosen"})
    write(user_home, {"work/settings.json": settings, ".claude/settings.json": "{", ".claude/projects/-c/1.jsonl": ""})
    (user_home / ".claude/projects/-empty/memory").mkdir(parents=True)
    assert discovered(HOST) == [user_home.resolve() / stores[1]]
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user_home / "work"))
    assert discovered(HOST) == [user_home.resolve() / store for store in stores]
    assert [HOST.detect(path) for path in discovered(HOST)] == discovered(HOST)
