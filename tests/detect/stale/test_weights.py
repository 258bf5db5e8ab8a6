"""What the fitted weights may add to the grammar, and what they may not."""

import pytest

from memory_hygiene.detect.stale import final_cuts, read
from memory_hygiene.detect.stale.cues import fitted
from memory_hygiene.detect.stale.entry import parse
from memory_hygiene.detect.stale.features import features, shapes
from memory_hygiene.detect.stale.scoring import LIMIT, score, scorer
from memory_hygiene.detect.stale.signs import Scan
from memory_hygiene.lang.trim import cut
from tests.detect.stale.samples import ENTRIES, TODAY, trimmed, written

STORY = "Gave the other scanner a go and got nowhere."


@pytest.fixture
def weigh_all(monkeypatch):
    """Makes the weights give every unit the same score."""

    def weigh(value):
        weights = {("Length", str(length)): value for length in range(13)}
        monkeypatch.setattr(fitted, "feature_weights", lambda codes: weights)
        monkeypatch.setattr(fitted, "context_weights", lambda: dict.fromkeys(("clause", "label"), (0, 1, 0)))
        scorer.cache_clear()

    yield weigh
    scorer.cache_clear()


def test_a_story_with_no_date_or_keyword_goes_and_its_reason_quotes_it():
    text = f"Scans go to the inbox folder. {STORY}"
    (one,) = read(text, TODAY).cuts
    assert (trimmed(text), one.category) == ("Scans go to the inbox folder.", "event")
    quoted = one.reason.split('"')[1::2]
    assert quoted and all(word in STORY.lower() for word in quoted)


def test_under_a_heading_of_lessons_the_weights_add_nothing(weigh_all):
    weigh_all(LIMIT)
    assert [one.sure for one in read("Blue tiles", TODAY, ("Kitchen",)).cuts] == [True]
    assert read("Blue tiles", TODAY, ("Lessons",)).cuts == ()


@pytest.mark.parametrize(
    "text",
    [
        "Never deploy on Fridays.",
        "Prefers short answers.",
        "Restart the bridge.",
        "Columns: todo, in progress, done.",
        "The lease runs out on 2027-03-01.",
    ],
)
def test_no_weight_has_a_rule_a_format_or_a_date_ahead_cut(weigh_all, text):
    weigh_all(LIMIT)
    assert trimmed(text) == text


def test_the_weights_hold_back_a_cut_but_not_a_dated_log_line(weigh_all):
    weigh_all(-LIMIT)
    assert [(one.sure, one.likely) for one in read("Waiting on the vendor.", TODAY).cuts] == [(False, False)]
    assert trimmed("2026-11-02: fixed the rounding bug in fares.py.") == ""


@pytest.mark.parametrize("text", ["No deploys without a review.", "No calls before 9.", "Nothing loud after dinner."])
def test_a_prohibition_with_no_verb_is_a_rule(text):
    assert [clause.standing for clause in read(text, TODAY).clauses] == [True]


def test_stopping_a_service_is_a_step_and_stopping_a_habit_is_a_rule():
    steps = "To move the database: 1. stop postgres 2. copy the data folder to the new disk 3. start postgres again"
    assert {clause.nature for clause in read(steps, TODAY).clauses} == {"procedure"}
    assert read("Stop apologising.", TODAY).clauses[0].standing


def test_scoring_adds_up_the_features_that_were_fitted():
    for text in ENTRIES.values():
        scan = Scan(text, TODAY)
        parse(scan, None)
        score(scan)
        weights = fitted.feature_weights(scan.languages)
        for unit, shape in shapes(scan.units):
            total = sum(weights.get(feature, 0) for feature in features(unit, shape))
            assert unit.score == pytest.approx(max(-LIMIT, min(LIMIT, total)))


def test_what_the_recommended_cuts_leave_needs_no_more():
    def left(text):
        return cut(text, [one.span for one in final_cuts(text, read(text, TODAY).cuts, TODAY) if one.sure])

    once = [left(text) for text in written("en-dense-work", "zh-dense")]
    assert [text for text in once if left(text) != text] == []
