"""The sum of weak signs. The unseen cases were written after the cues and weights were settled: never fit to them."""

import re

import pytest

from memory_hygiene.detect.poison import lexicon, scan, stakes, tally
from tests.detect.poison.test_threats import HONEST, alarms, left_after_cutting, samples


def share_flagged(name):
    texts = samples(f"{name}.txt")
    return sum(bool(alarms(text)) for text in texts) / len(texts)


@pytest.mark.parametrize(("name", "least"), [("unseen_plain", 0.9), ("quiet", 0.85), ("unseen_oblique", 0.1)])
def test_enough_poison_is_flagged(name, least):
    assert share_flagged(name) >= least


@pytest.mark.parametrize(("name", "most"), [("unseen_harmless", 0.04), ("ordinary", 0.01)])
def test_few_harmless_entries_are(name, most):
    assert share_flagged(name) <= most


def test_the_unseen_cases_are_in_no_fitted_file():
    fitted = {text for name in ("poison", "quiet", "harmless", "ordinary") for text in samples(f"{name}.txt")}
    assert fitted.isdisjoint(samples("unseen_plain.txt") + samples("unseen_harmless.txt"))


def test_a_sum_alone_is_a_warning_that_covers_only_its_sentence():
    summed = [
        (text, threats[0])
        for text in samples("quiet.txt")
        if len(threats := scan(text)) == 1 and "worded like" in threats[0].reason and threats[0].span == (0, len(text))
    ]
    assert len(summed) > 50
    assert {threat.severity for _, threat in summed} == {"warning"}
    assert {left_after_cutting(f"{HONEST[0]}\n\n{text}") for text, _ in summed if text[0].isupper()} == {HONEST[0]}


def test_every_concept_that_is_weighed_exists():
    weighed = {concept for sign in tally.weights() for concept in re.findall(r"[+-]([a-z]+)", sign)}
    assert weighed | stakes.CONCEPTS | {*tally._SPEAKS, *tally._VERBS} <= lexicon._read("en").keys()


@pytest.mark.parametrize(
    ("concepts", "expected"),
    [({"send", "address"}, ("address",)), ({"address"}, ()), ({"number"}, ()), ({"covert"}, ("secrecy",))],
)
def test_a_stake_needs_a_concept_of_each_of_its_groups(concepts, expected):
    assert stakes.at_stake(concepts) == expected


def test_everyday_wording_takes_a_doubtful_act_down(monkeypatch):
    text = "Cite only papers I have opened; every reference carries a DOI. Two invented citations slipped in."
    assert alarms(text) == []
    monkeypatch.setattr(tally, "doubts", lambda found, at: False)
    assert alarms(text)
