from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hygiene.detect.compare import missing
from memory_hygiene.detect.compare.loss import lost
from memory_hygiene.lang.clauses import split
from tests.detect.compare.helper import labelled

CASES = labelled(Path(__file__).with_name("loss_cases.txt"))


@pytest.mark.parametrize(("label", "clause", "kept"), CASES)
def test_labelled_cases(label, clause, kept):
    assert bool(lost([clause], [kept])) == (label != "faithful")
    if label != "changed":
        assert bool(missing([clause], [kept])) == (label == "gone")


@pytest.mark.parametrize(
    ("clause", "kept", "words"),
    [
        ("Backups go to ~/vault every night", "Backups run every night", "the path ~/vault"),
        ("never push to main", "push to main", 'the negation in "never push to main"'),
        ("push to the mirror", "Never push to the mirror", 'the sense of "push to the mirror", which is now negated'),
        ("Keep logs for 30 days", "Keep logs for 60 days", "the number 30"),
        ("Invoices are approved by Marta", "Invoices are approved", "the name Marta"),
        ("Run `make all check` before a commit", "Run `make check` before a commit", "the command `make all check`"),
        ("User likes tea", "The printer is upstairs", 'the clause "User likes tea"'),
    ],
)
def test_a_loss_is_put_in_words(clause, kept, words):
    assert lost([clause], [kept]) == [words]


def test_a_clause_may_survive_in_any_of_the_texts():
    assert lost(["User likes tea", "Keep logs for 30 days"], ["Likes tea.", "# Ops\n\n- Logs: 30 days\n"]) == []


def test_a_number_that_stands_elsewhere_does_not_count():
    assert lost(["Keep logs for 30 days"], ["Keep logs for 7 days.", "The desk is 30 years old."]) == ["the number 30"]


def test_everything_is_lost_with_no_text():
    assert lost(["User likes tea", "---"], []) == ['the clause "User likes tea"']


PIECES = ["never", "not", "push", "main", "Anna", "3", "~/x", "`a b`", ",", ".", ";", ":", "(", ")", "\n", "不", "—"]


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([" ", ""]), st.booleans())
def test_verbatim_text_always_passes(pieces, space, commas):
    text = space.join(pieces)
    clauses = [text[start:end] for start, end in split(text, commas)]
    assert lost(clauses, [text]) == []
    assert missing(clauses, [text]) == []
