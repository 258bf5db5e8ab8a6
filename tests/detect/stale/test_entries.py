"""Reads realistic entries in every language, and checks what a sure trim leaves of them.

The weights were fitted on these entries among others, so this guards against regressions and measures nothing.
"""

import re

import pytest

from memory_hygiene.detect.stale import read
from tests.detect.stale.samples import ENTRIES, TODAY, letters, trimmed


def unmarked(marked):
    return re.sub("[⟦⟧⟨⟩]", "", marked)


def warnings_of(marked):
    return [mark.span for mark in read(unmarked(marked), TODAY).marks if mark.warning]


def is_cleared(marked):
    lasting = re.split("⟨.*?⟩", re.sub("⟦.*?⟧", "", marked))
    return re.fullmatch(".*".join(map(letters, lasting)), letters(trimmed(unmarked(marked))))


@pytest.mark.parametrize("marked", ENTRIES.values(), ids=ENTRIES)
def test_sure_cuts_leave_the_lasting_text_and_stale_text_is_flagged(marked):
    left = trimmed(unmarked(marked))
    assert re.search(".*".join(map(letters, re.split("⟨.*?⟩|⟦.*?⟧", marked))), letters(left)), left
    assert trimmed(left) == left

    warnings = warnings_of(marked)
    assert warnings or "⟦" not in marked
    for one in read(unmarked(marked), TODAY).cuts:
        assert not one.sure or any(start <= one.span[0] and one.span[1] <= end for start, end in warnings)


def test_nearly_all_stale_text_is_cut_for_sure():
    stale = [marked for marked in ENTRIES.values() if "⟦" in marked]
    only_offered = [marked for marked in stale if not is_cleared(marked)]
    assert len(only_offered) < 0.03 * len(stale), only_offered


def test_few_lookalikes_get_a_warning():
    lasting = [marked for marked in ENTRIES.values() if marked == unmarked(marked)]
    flagged = list(filter(warnings_of, lasting))
    assert len(flagged) < 0.03 * len(lasting), flagged
