"""What must hold for any Markdown, on each of the three hosts."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from memory_hygiene.errors import RefusedError
from memory_hygiene.stores.claude_code.host import ClaudeCodeHost
from memory_hygiene.stores.markdown.blocks import scan
from memory_hygiene.stores.openclaw.host import OpenClawHost
from tests.stores.markdown.helper import PLAIN, carry_out, edits_of, store_of

pytestmark = pytest.mark.parametrize("host", [PLAIN, ClaudeCodeHost(), OpenClawHost()], ids=lambda host: host.name)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

TIDY_BLOCKS = [
    "# Title", "## Notes", "## Log 2026-03-04", "### Deep", "---", "A plain sentence.", "Two lines\nof prose.",
    "- one", "- one\n- two\n- three", "* star\n  - child\n  - child 🦉", "1. first\n2. second", "Steps:\n1. a\n2. b",
    "> quoted\n> twice", "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |", "```\n# no heading\n\n- no item\n```",
    "On Linux:\n\n- held", "<!-- aside -->",
    "- [Topic](topic.md) — hook", "<!-- observed: 2026-01-02 | status: active -->\n\n- directive",
    "<!-- openclaw-memory-promotion:k -->\n- 事实 Source: memory/a.md#L1-L2 <!-- importance: 3 -->",
]  # fmt: skip
SCRAPS = [
    *TIDY_BLOCKS, "", "", "  ", "\t", "-", "- ", "#", "===", "```", "~~~", "<!--", "-->", "<div>", "    code",
    "  indented", "  - nested", "2. two", "|-|", "| a |", ">", "name: x", "[ref]: /url", "\u00a0", "\x0c", "\u2028",
    "- - twice", "-\ttab", "<!-- openclaw-memory-lineage:k -->",
]  # fmt: skip
NEW = ["new", "new\nwrapped", "new\n- child", "new\n\nagain", "新 🦉"]


@st.composite
def files(draw, pieces, gap):
    text = gap.join(draw(st.lists(st.sampled_from(pieces), max_size=10)))
    text = draw(st.sampled_from(["", "", "---\nname: a: b\n---\n"])) + text + draw(st.sampled_from(["", "\n"]))
    ends = draw(st.sampled_from([["\n"], ["\r\n"], ["\r", "\r\n", "\n"], ["\r\n", "\n", "\n"]]))
    *lines, last = text.split("\n")
    body = "".join(line + ends[index % len(ends)] for index, line in enumerate(lines)) + last
    return (draw(st.sampled_from(["", "\ufeff"])) + body).encode()


tidy = files(TIDY_BLOCKS, "\n\n")
messy = files(SCRAPS, "\n")
anything = st.one_of(tidy, messy, st.text("-#>|`<! \t\n\r1.a=", max_size=40).map(str.encode))


def draw_changes(data, count):
    text = st.one_of(st.none(), st.sampled_from(NEW))
    changes = data.draw(st.dictionaries(st.integers(1, count), text)) if count else {}
    return [*changes.items(), *((None, new) for new in data.draw(st.lists(st.sampled_from(NEW), max_size=2)))]


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(item in rest for item in part)


def assert_others_stay(host, store, changes, raw):
    (document,) = store.documents
    others = [entry for entry in document.entries if entry.number not in dict(changes)]
    before, after = (
        [(entry.text, entry.kind, entry.headings, re.sub(r"line \d+", "", entry.context)) for entry in entries]
        for entries in (others, host.parse(document, raw).entries)
    )
    assert is_subsequence(before, after)
    if all(text is None for _, text in changes):
        assert before == after


@seeded
@given(raw=st.one_of(anything, st.binary(max_size=30)))
def test_entries_are_slices_and_no_line_is_skipped(host, raw):
    (document,) = store_of(raw, host).documents
    position = 0
    for number, entry in enumerate(document.entries, 1):
        assert position <= entry.span[0] < entry.span[1]
        assert (entry.number, entry.text) == (number, document.text[slice(*entry.span)])
        assert entry.line == document.text.count("\n", 0, entry.span[0]) + 1
        position = entry.span[1]
    covered = "".join(document.text[block.start : block.end] for block in scan(document.text))
    assert covered.split() == document.text.split()


@seeded
@given(raw=anything)
def test_parse_then_render_is_the_identity(host, raw):
    store = store_of(raw, host)
    same = [(entry.number, entry.text) for entry in store.documents[0].entries]
    assert host.render(store, edits_of([(None, None), *same])) == {"MEMORY.md": raw}


@seeded
@given(raw=tidy, data=st.data())
def test_a_replacement_changes_only_its_entry(host, raw, data):
    store = store_of(raw, host)
    (document,) = store.documents
    assume(document.entries)
    entry = data.draw(st.sampled_from(document.entries))
    result = host.render(store, edits_of([(entry.number, "QQQ")]))["MEMORY.md"]
    head, tail = result.split(b"QQQ")
    assert raw.startswith(head)
    assert raw.endswith(tail)
    assert raw[len(head) : len(raw) - len(tail)].decode().split() == entry.text.split()


@seeded
@given(raw=tidy, data=st.data())
def test_edits_to_ordinary_files_succeed_and_leave_the_rest(host, raw, data):
    store = store_of(raw, host)
    changes = draw_changes(data, len(store.documents[0].entries))
    result = host.render(store, edits_of(changes)).get("MEMORY.md", raw)
    assert_others_stay(host, store, changes, result)
    after = host.parse(store.documents[0], result)
    assert sum(entry.text.count("new") + entry.text.count("新") for entry in after.entries) == sum(
        text is not None for _, text in changes
    )
    assert "\n\n\n" not in after.text


@seeded
@given(raw=anything, data=st.data())
def test_any_edit_leaves_the_rest_or_is_refused_and_an_agent_gets_the_same_bytes(host, raw, data):
    store = store_of(raw, host)
    changes = draw_changes(data, len(store.documents[0].entries))
    try:
        result = host.render(store, edits_of(changes)).get("MEMORY.md", raw)
    except RefusedError:
        assume(False)
    assert_others_stay(host, store, changes, result)
    assert carry_out(store, host.agent_edits(store, edits_of(changes))) == {"MEMORY.md": result}
