import pytest

from tests.stores.markdown.helper import entries, texts

SAMPLE = """\
---
title: Kiln: notes
---
# Studio

Opening words
on two lines.

## Kiln
- Fire slowly
  - bisque at cone 04

  Then cool overnight.
1. Load shelves

> Never open it hot.

| Glaze | Cone |
|---|---|
| celadon | 10 |
| shino | 9 |

### Script
```sh
# not a heading
- not an item
```

Wheel
=====
<!-- an aside -->
"""


def test_each_kind_of_block_is_an_entry_with_its_headings():
    assert [(entry.line, entry.kind, entry.headings, entry.text) for entry in entries(SAMPLE)] == [
        (6, "text", ("Studio",), "Opening words\non two lines."),
        (10, "item", ("Studio", "Kiln"), "Fire slowly\n  - bisque at cone 04\n\n  Then cool overnight."),
        (14, "item", ("Studio", "Kiln"), "Load shelves"),
        (16, "text", ("Studio", "Kiln"), "> Never open it hot."),
        (20, "row", ("Studio", "Kiln"), "| celadon | 10 |"),
        (21, "row", ("Studio", "Kiln"), "| shino | 9 |"),
        (24, "code", ("Studio", "Kiln", "Script"), "```sh\n# not a heading\n- not an item\n```"),
        (31, "text", ("Wheel",), "<!-- an aside -->"),
    ]


def test_a_row_knows_its_header():
    assert [entry.context for entry in entries(SAMPLE) if entry.kind == "row"] == ["| Glaze | Cone |"] * 2


def test_line_ends_and_a_bom_do_not_change_the_entries():
    assert entries("\ufeff" + SAMPLE.replace("\n", "\r\n")) == entries(SAMPLE.replace("\n", "\r")) == entries(SAMPLE)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", []),
        ("-\n- \n- a", ["a"]),
        ("- - copied", ["copied"]),
        ("- -v is verbose", ["-v is verbose"]),
        ("- [x] done", ["[x] done"]),
        ("[//]: # (hidden words)", ["[//]: # (hidden words)"]),
        ("Always wedge the clay.\n---\n- a", ["Always wedge the clay.", "a"]),
        ("Tools\n---\n- a", ["a"]),
        ("---\nA rule, not a key.\n\n---\n", ["A rule, not a key."]),
        ("---\nname: never closed\n", ["name: never closed"]),
        ("---\n---\nbody", ["body"]),
        ("```\nopen\n\n# inside", ["```\nopen\n\n# inside"]),
        ("a\u2028b\x0cc\n\nd", ["a\u2028b\x0cc", "d"]),
    ],
)
def test_odd_markdown(source, expected):
    assert texts(source) == expected


@pytest.mark.parametrize(
    "hostile",
    [
        "- " * 5000 + "needle",
        "> " * 500_000 + "needle",
        "".join("  " * depth + "- level\n" for depth in range(300)) + "  " * 300 + "- needle",
        "> # quoted\nlazy\n" * 5000 + "needle",
        "|a" * 2000 + "\n" + "|-" * 2000 + "\n" + "x\n" * 2000 + "needle",
        "`" * 1_000_000 + " needle `",
    ],
    ids=["bullets", "quotes", "indents", "lazy", "table", "line"],
)
def test_hostile_input_loses_no_text(hostile):
    *found, last = texts(hostile + "\n\n# After\n\n- last\n")
    assert "needle" in found[-1]
    assert last == "last"


def test_a_no_break_space_after_a_marker_is_a_space():
    found = entries("##\xa0Kiln\xa0room\n-\xa0one\n-\xa0two\n")
    assert [(entry.headings, entry.text) for entry in found] == [(("Kiln\xa0room",), text) for text in ("one", "two")]
