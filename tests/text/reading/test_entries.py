"""Reads realistic entries in every language, and checks what a sure trim leaves of them."""

import re

import pytest

from memory_hygiene.text.reading import read
from tests.text.reading.samples import ENTRIES, TODAY, letters, trimmed


def unmarked(marked):
    return re.sub("[⟦⟧⟨⟩]", "", marked)


@pytest.mark.parametrize("marked", ENTRIES.values(), ids=ENTRIES)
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
