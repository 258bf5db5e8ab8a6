import pytest

from memory_hygiene.detect.compare import find_covered
from tests.detect.compare.helper import text

SKILL = """# Publishing the newsletter

Export the subscriber list from Listmonk as CSV before
every send.

1. Run `make proof` and read the output.
2. Never send the newsletter on public holidays.
3. Keep attachments under 5 MB.
"""


def covers(words, passages=("Feed the sourdough starter twice a day.", SKILL)):
    return [
        (c.passage, [words[a:b] for a, b in c.spans], c.whole, c.sure) for c in find_covered([text(words)], passages)
    ]


def test_a_whole_entry_is_found_across_wrapped_lines():
    words = "Export the subscriber list from Listmonk as CSV before each send"
    assert covers(words) == [(1, [words], True, True)]


def test_only_the_clause_that_the_passage_says_is_covered():
    found = covers("Do not send the newsletter on public holidays. Use the blue logo.")
    assert found == [(1, ["Do not send the newsletter on public holidays"], False, True)]


def test_a_rewording_with_a_word_of_its_own_is_not_sure():
    assert [c[2:] for c in covers("Export the complete subscriber list from Listmonk as CSV before every send")] == [
        (True, False)
    ]


@pytest.mark.parametrize(
    "words",
    [
        "Send the newsletter on public holidays",
        "Keep attachments under 8 MB",
        "Export the subscriber list from Mailchimp as CSV before every send",
        "Read the output",
        "Atlas: owned by the data team. Keep attachments under 5 MB",
    ],
)
def test_another_negation_number_name_or_subject_is_not_covered(words):
    assert covers(words) == []


def test_a_masked_clause_is_not_covered():
    assert covers("The router admin login is [SECRET-1]", ["The router admin login is [SECRET-1]"]) == []


def test_each_passage_that_says_it_is_named_even_among_many():
    others = [f"Never send the invoice {n} on Sundays.\n- Public holidays are listed." for n in range(900)]
    assert [c[0] for c in covers("Never send the newsletter on public holidays", [*others, SKILL, SKILL])] == [900, 901]


def test_a_clause_is_found_inside_one_very_long_line():
    line = "Stir the pot. " * 2000 + "删除文件前必须先确认。" + "Stir the pot. " * 2000
    assert [c[2:] for c in covers("删除文件前必须先确认", [line])] == [(True, True)]


def test_an_id_is_found_whatever_sign_ends_it():
    words = "行情数据保存在分钟表bar_1m。日线数据保存在bar_1d，每晚更新。"
    (cover,) = find_covered([text(words)], [words])
    assert (cover.whole, cover.sure) == (True, True)


STEPS = "1. Unplug the mixer.\n2. Run `scalectl tare`.\n3. Set the reading by the test weight.\n4. Log it in #lab."


@pytest.mark.parametrize(
    "words",
    [
        "Scale: 1) unplug mixer 2) run scalectl tare 3) compare the reading with our test weight 4) log in #lab",
        "To calibrate: unplug the mixer, run `scalectl tare`, then compare the reading with our test weight.",
    ],
)
def test_steps_in_other_words_are_covered_but_not_surely(words):
    assert [c[2:] for c in covers(words, [STEPS])] == [(True, False)]


def test_a_procedure_with_a_step_of_its_own_is_not_covered():
    assert covers("Calibration: 1) unplug mixer 2) run scalectl tare 3) oil the hinge 4) log in #lab", [STEPS]) == []
