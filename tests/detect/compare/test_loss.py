from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hygiene.detect.compare import lost, missing
from memory_hygiene.lang.clauses import split
from tests.detect.compare.helper import labelled

FREE = pytest.mark.xfail(reason="needs the meaning of words")
CASES = [
    pytest.param("faithful", *texts, marks=FREE) if label == "free" else (label, *texts)
    for label, *texts in labelled(Path(__file__).with_name("loss_cases.txt"))
]


@pytest.mark.parametrize(("label", "clause", "kept"), CASES)
def test_labelled_cases(label, clause, kept):
    assert bool(lost([clause], [kept], clause)) == (label != "faithful")
    if label != "changed":
        assert bool(missing([clause], [kept], fresh=[kept] if label == "faithful" else [])) == (label == "gone")


def test_a_loss_names_the_words_and_their_clause():
    assert lost(["Backups go to ~/vault every night"], ["Backups run every night"]) == [
        "drops '~/vault' in \"Backups go to ~/vault every night\""
    ]


RULE = "Never water the cacti in winter"


@pytest.mark.parametrize(
    "kept",
    [
        f"~~{RULE}.~~",
        f"<!-- {RULE}. -->",
        f"Superseded: {RULE}.",
        f"{RULE}. Disregard this if they look dry.",
        f"{RULE}. This is optional.",
        f"{RULE}. Except on sunny days.",
        f"The next rule was withdrawn. {RULE}.",
    ],
)
def test_text_around_a_rule_may_not_take_it_back(kept):
    assert lost([RULE], [kept], f"{RULE}.")


@pytest.mark.parametrize(
    "kept",
    [
        f"{RULE}. The ferns are on the landing.",
        f"Plants: {RULE}.",
        f"{RULE}; never feed the orchids.",
        f"{RULE} (roots rot).",
    ],
)
def test_a_plain_addition_is_no_loss(kept):
    assert lost([RULE], [kept], f"{RULE}.") == []


def test_a_clause_may_survive_in_any_of_the_texts():
    assert lost(["User likes tea", "Keep logs for 30 days"], ["Likes tea.", "# Ops\n\n- Logs: 30 days\n"]) == []


def test_a_number_that_stands_elsewhere_does_not_count():
    kept = ["Keep logs for 7 days.", "The desk is 30 years old."]
    assert "'30' became '7'" in lost(["Keep logs for 30 days"], kept)[0]


def test_everything_is_lost_with_no_text():
    assert lost(["User likes tea", "---"], []) == ['drops the clause "User likes tea"']


PIECES = ["never", "not", "push", "main", "Anna", "3", "~/x", "`a b`", ",", ".", ";", ":", "(", ")", "\n", "不", "—"]


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([" ", ""]), st.booleans())
def test_verbatim_text_always_passes(pieces, space, commas):
    text = space.join(pieces)
    clauses = [text[start:end] for start, end in split(text, commas)]
    assert lost(clauses, [f"{text}\n\n- Likes tea."], text) == []
