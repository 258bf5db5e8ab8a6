"""What must hold for any text, however little it is like prose. The texts are seeded."""

import random
from datetime import date
from itertools import pairwise

import pytest

from memory_hygiene.detect.stale import read
from memory_hygiene.lang import clauses, dates, trim
from memory_hygiene.lang.wellformed import flaw
from memory_hygiene.stores.hermes import format
from memory_hygiene.text.spans import SpanSet, touches

TODAY = date(2026, 12, 25)
SCRAPS = [
    *"a1 ()（）[]*_`\"'“”.,:;-—|\n\t#/§中，。：、²٣İ\u0301\ue000\u2028", "**", "```", " — ", ". ", ": ", "\n- ",
    "1) ", "2) ", "[x] ", "[a](b.md)", "://", "Fixed it ", "never ", "since ", "e.g. ", "[SECRET-1]", "2026-03-04",
    "2026-13-40", "31 Feb", "May ", "Q3 ", "0/0", "12/", "0000", "2026年", "3月", "\n§\n",
]  # fmt: skip


def texts(seed):
    rng = random.Random(seed)
    return [(rng, "".join(rng.choices(SCRAPS, k=rng.randint(1, 14)))) for _ in range(1000)]


def some_spans(rng, length):
    return [tuple(sorted(rng.choices(range(length + 1), k=2))) for _ in range(rng.randint(0, 4))]


def letters(text):
    return [char for char in text.upper() if char.isalnum()]


def assert_in_order(spans, text):
    assert all(0 <= start < end <= len(text) for start, end in spans), text
    assert all(one[1] <= following[0] for one, following in pairwise(spans)), text


def test_clauses_and_dates_lie_in_order_inside_their_text():
    for _, text in texts(1):
        assert_in_order(clauses.split(text, commas=True), text)
        assert_in_order([one.span for one in read(text, TODAY).clauses], text)
        found = dates.find(text, TODAY)
        assert_in_order([when.span for when in found], text)
        assert all(when.first <= when.last for when in found), text


def test_a_cut_adds_no_word_and_moves_none():
    for rng, text in texts(2):
        spans = some_spans(rng, len(text))
        left, original = trim.cut(text, spans), iter(letters(text))
        assert all(char in original for char in letters(left)), (text, spans)
        assert set(letters(trim.excerpt(text, spans))) <= set(letters(text)), (text, spans)


def test_the_entries_of_any_hermes_file_are_read_back_once_written():
    for _, text in texts(3):
        entries = [text[start:end] for start, end in format.spans(text)]
        assert letters("".join(entries)) == letters(text)
        assert format.as_hermes_splits(format.DELIMITER.join(entries)) == entries, text


def test_a_set_of_spans_answers_as_their_list_does():
    rng = random.Random(4)
    for _ in range(1000):
        first, more, asked = (some_spans(rng, 12) for _ in range(3))
        spans = SpanSet(first)
        spans.add(more)
        assert [spans.touches(one) for one in asked] == [touches(one, first + more) for one in asked]


@pytest.mark.parametrize("piece", ["(", "[", "a: ", "a. b: ", "[a](b.md) — ", "[a](b.md) — [x] ", "*a* "])
def test_a_cut_after_a_long_run(piece):
    """Mending must not take one level of the stack, or one pass over the text, for each piece."""
    text = piece * 3000 + "gone. It stays."
    left = trim.cut(text, [(text.index("gone"), text.index(". It"))])
    assert left.endswith("It stays.") and "gone" not in left
    assert flaw(text, text + " ()") == "empty brackets"
