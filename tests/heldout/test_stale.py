"""Marked entries that no weight is fitted on. The rates are floors, a little under what was measured."""

import re
from datetime import date
from functools import cache
from pathlib import Path

from memory_hygiene.detect.stale import read
from memory_hygiene.lang.trim import cut

LINES = [
    line.replace("⏎", "\n")
    for file in sorted((Path(__file__).parent / "stale").glob("*.txt"))
    for line in file.read_text(encoding="utf-8").splitlines()[1:]
]
LASTING = [line for line in LINES if not re.search("[⟦⟨]", line)]


@cache
def cuts(text):
    return read(text, date(2026, 12, 25)).cuts


def test_no_lasting_entry_has_a_proven_cut():
    assert [text for text in LASTING if any(one.proven and one.category != "stamp" for one in cuts(text))] == []


def test_few_lasting_entries_are_warned_of():
    assert sum(any(one.likely for one in cuts(text)) for text in LASTING) < 0.08 * len(LASTING)


def test_most_stale_text_is_offered():
    offered = []
    for line in LINES:
        text = re.sub("[⟦⟧⟨⟩]", "", line)
        left = cut(text, [one.span for one in cuts(text)])
        offered += [stale.strip(" .,;") not in left for stale in re.findall("⟦(.*?)⟧", line, re.DOTALL)]
    assert sum(offered) > 0.65 * len(offered)
