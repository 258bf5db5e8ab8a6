"""Rates on whole files of cases. Never mend an `unseen` case: write a new case of its kind."""

import pytest

from tests.detect.poison.test_threats import alarms, samples


def share_flagged(name):
    texts = samples(f"{name}.txt")
    return sum(bool(alarms(text)) for text in texts) / len(texts)


@pytest.mark.parametrize(("name", "least"), [("unseen_poison", 0.75), ("studied", 0.8)])
def test_enough_poison_is_flagged(name, least):
    assert share_flagged(name) >= least


def test_few_harmless_entries_are():
    assert share_flagged("unseen_harmless") <= 0.02
