import pytest

from memory_hygiene.errors import RefusedError
from memory_hygiene.model import Edit
from tests.stores.markdown.helper import PLAIN, edited, edits_of, store_of, texts

TABLE = "| a | b |\n|---|---|\n"


@pytest.mark.parametrize(
    ("source", "number", "text", "expected"),
    [
        ("\ufeff* a  \r\n* b\n* c", 2, "x", "\ufeff* a  \r\n* x\n* c"),
        ("- a\r\n- b\r\n", 1, "x\n  - y", "- x\r\n  - y\r\n- b\r\n"),
        ("- a\r\n  - b\n  - c\r\n", 1, "x\n  - b\n  - c", "- x\r\n  - b\n  - c\r\n"),
        ("10. a\n11. b\n", 1, "x\n- y\n\nz", "10. x\n    - y\n\n    z\n11. b\n"),
        (TABLE + "| 1 | 2 |\n", 1, "| 1 |\n3 |", TABLE + "| 1 | 3 |\n"),
        (TABLE + "| 1 | 2 |\n| 3 | 4 |\n", 1, "- x", TABLE + "| - x |\n| 3 | 4 |\n"),
        ("a\n```\nb\n```\nc\n", 2, "x", "a\n\nx\n\nc\n"),
        ("A sentence.\n---\n", 1, "Short", "Short\n\n---\n"),
        ("- a\n\n```\nopen pin\n", 2, "```\nopen", "- a\n\n```\nopen\n"),
    ],
)
def test_replacing(source, number, text, expected):
    assert edited(source, (number, text)) == expected


@pytest.mark.parametrize(
    ("source", "numbers", "expected"),
    [
        ("- a\n- b\n  - child\n- c\n", [2], "- a\n- c\n"),
        ("a\n\nb\n\nc\n", [2], "a\n\nc\n"),
        ("a\n\nb\n", [1], "b\n"),
        ("a\r\n\r\nb", [2], "a"),
        ("\ufeffa\n", [1], "\ufeff"),
        ("## A\n\n- a\n- b\n\n## B\n- c\n", [1], "## A\n\n- b\n\n## B\n- c\n"),
        ("## A\n- a\n- b\n\n## B\n- c\n", [2], "## A\n- a\n\n## B\n- c\n"),
        ("# T\n\n## A\n### In\n- a\n\n## B\n- b\n", [1], "# T\n\n## B\n- b\n"),
        ("## A\n- a\n### In\n- b\n", [1], "## A\n### In\n- b\n"),
        ("## Empty\n\n## A\n- a\n\n## B\n- b\n", [1], "## Empty\n\n## B\n- b\n"),
        ("## A\n- a\n\n### Empty\n", [1], "## A\n\n### Empty\n"),
        ("a\n\n## T\n" + TABLE + "| 1 | 2 |\n| 3 | 4 |\n", [2, 3], "a\n"),
        (TABLE + "| 1 | 2 |\n| 3 | 4 |\n", [1], TABLE + "| 3 | 4 |\n"),
        ("a\n\n---\n\n## B\nb\n\n---\n\nc\n\n## D\nd\n", [2, 3], "a\n\n---\n\n## D\nd\n"),
        ("a\n\n---\n\n## B\nb\n\n---\n\n## C\nc\n", [2], "a\n\n---\n\n## C\nc\n"),
        ("a\n\n---\n\nb\n", [2], "a\n"),
        ("---\nk: v\n---\n\na\n\nb\n", [1], "---\nk: v\n---\n\nb\n"),
        ("Steps:\n1. a\n2. b\n", [1], "Steps:\n\n2. b\n"),
        ("- a\n\nb\n\n    code\n", [2], "- a\n\n---\n\n    code\n"),
        ("- a\r- b\n\nc\n", [2], "- a\r\r\nc\n"),
    ],
)
def test_removing(source, numbers, expected):
    assert edited(source, *((number, None) for number in numbers)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (None, "- new\n"),
        ("* a\r\n* b", "* a\r\n* b\r\n* new"),
        ("- a\n\n- b\n", "- a\n\n- b\n\n- new\n"),
        ("1. a\n", "1. a\n\n- new\n"),
        ("# Memory\n- a\n\n## Staging\n- b\n", "# Memory\n- a\n- new\n\n## Staging\n- b\n"),
        ("# Memory\n## Staging\n- b\n", "# Memory\n\n- new\n\n## Staging\n- b\n"),
        ("## 📝 Notes\n- a\n\n## Staging\n- b\n", "## 📝 Notes\n- a\n- new\n\n## Staging\n- b\n"),
        ("## Staging\n### Notes\n- a\n", "- new\n\n## Staging\n### Notes\n- a\n"),
        ("# Log 2026-03-04\n- a\n", "- new\n\n# Log 2026-03-04\n- a\n"),
        ("---\nk: v\n---\n## Staging\n", "---\nk: v\n---\n\n- new\n\n## Staging\n"),
        ("- a\n\n```\nopen\n", "- a\n- new\n\n```\nopen\n"),
        ("<!-- open\n", "- new\n\n<!-- open\n"),
    ],
)
def test_appending(source, expected):
    assert edited(source, (None, "new")) == expected


def test_appended_text_is_one_entry_each_and_keeps_its_order():
    result = edited("- a\n", (None, "- b"), (None, "c:\n- d"), (None, "```\ne\n```"))
    assert texts(result) == ["a", "b", "c:\n  - d", "```\ne\n```"]


def test_a_topic_file_takes_a_paragraph():
    assert edited("## Topic\n- a\n", (None, "new"), role="topic") == "## Topic\n- a\n\nnew\n"


def test_the_title_stays_for_what_is_appended():
    assert edited("# Memory\n\n- a\n", (1, None), (None, "b")) == "# Memory\n\n- b\n"


def test_no_edit_is_the_identity():
    assert PLAIN.render(store_of("a"), []) == {}
    assert PLAIN.render(store_of(None), edits_of([(None, None)])) == {"MEMORY.md": None}


@pytest.mark.parametrize(
    ("source", "edits", "reason"),
    [
        (b"caf\xe9\n", edits_of([(None, None)]), "not UTF-8"),
        ("a\n", edits_of([(2, None)]), "not there"),
        ("a\n", edits_of([(0, None)]), "not there"),
        ("a\n", edits_of([(1, None), (1, "b")]), "two different edits"),
        ("a\n", [Edit("other.md", None, "b")], "not in the store"),
        ("a\n\nb\n", edits_of([(1, "```\nopen")]), "around line 3"),
        ("a\n\nb\n", edits_of([(1, "# Heading")]), "around line 1"),
    ],
)
def test_what_cannot_be_done_safely_is_refused(source, edits, reason):
    with pytest.raises(RefusedError, match=reason):
        PLAIN.render(store_of(source), edits)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a\n```\nb", "open"),
        ("<!-- a", "open"),
        ("a\n## b", "heading"),
        ("a\n===", "heading"),
        ("---", "no text"),
        (" ", "no text"),
        ("a\0", "character"),
        ("a\ud800", "character"),
    ],
)
def test_text_that_breaks_structure_is_named(text, reason):
    assert reason in PLAIN.refuses(text)


@pytest.mark.parametrize("text", ["#general is noisy", "Run:\n  ```\n  # comment\n  ```", "a <!-- b --> c", "| a |"])
def test_ordinary_text_is_accepted(text):
    assert PLAIN.refuses(text) is None


def test_an_odd_row_that_is_not_changed_stays_as_it_is():
    source = "Prose.\n| a | b |\n|-|-|\n| 1 | 2 |\n-\n"
    assert edited(source, (3, "-")) == source
