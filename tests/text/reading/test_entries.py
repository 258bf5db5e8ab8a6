"""Reads realistic entries in every language, and checks what a sure trim leaves of them."""

import re
from datetime import date
from pathlib import Path

import pytest

from memory_hygiene.text.reading import read
from memory_hygiene.text.trim import cut

TODAY = date(2026, 12, 25)
ENTRIES = [
    pytest.param(line, id=f"{file.stem}-{number}")
    for file in sorted((Path(__file__).parent / "entries").glob("*.txt"))
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines()[1:], 2)
]


def letters(text):
    return "".join(char for char in text.casefold() if char.isalnum())


def trimmed(text):
    return cut(text, [one.span for one in read(text, TODAY).cuts if one.sure])


def unmarked(marked):
    return re.sub("[⟦⟧⟨⟩]", "", marked)


@pytest.mark.parametrize("marked", ENTRIES)
def test_sure_cuts_take_the_stale_text_and_nothing_else(marked):
    lasting = re.split("⟨.*?⟩", re.sub("⟦.*?⟧", "", marked))
    left = trimmed(unmarked(marked))
    assert re.fullmatch(".*".join(map(letters, lasting)), letters(left)), left
    assert trimmed(left) == left

    reading = read(unmarked(marked), TODAY)
    warnings = [mark.span for mark in reading.marks if mark.warning]
    assert "⟨" in marked or bool(warnings) == ("⟦" in marked)
    for one in reading.cuts:
        assert not one.sure or any(start <= one.span[0] and one.span[1] <= end for start, end in warnings)
