from itertools import combinations

import pytest

from memory_hygiene.judge import Advice, Pair, batches
from memory_hygiene.model import Questions
from tests.judge.helper import both_providers, in_memory, notes, token
from tests.servers.base import error
from tests.servers.judge import Said, advice, entries_of, pair

STORY, RULE = "The cache broke last week.", "Never share [SECRET-1]."
ENTRY = f"{STORY} {RULE}"


def meetings(windows):
    return {two for window in windows for two in combinations(sorted(window), 2)}


@both_providers
def test_advice_is_returned_and_cached(server, judge):
    server.advice = lambda text: advice("event", RULE, STORY, reason="A story\nand a rule.")
    expected = [Advice(Questions(True, True, True), "event", RULE, STORY, "A story and a rule.")]
    assert judge().advise([("USER.md", ENTRY)]) == judge().advise([("USER.md", ENTRY)]) == expected
    (request,) = server.requests
    assert entries_of(request) == [{"id": "1", "file": "USER.md", "text": ENTRY}]


@pytest.mark.parametrize(
    ("rewording", "cut"),
    [
        (ENTRY + " Really.", None),
        ("Never share [SECRET-2].", STORY),
        (token(), STORY),
        ("Never\u200b share it.", STORY),
        (RULE, "The database broke."),
        ("...", STORY),
    ],
    ids=["longer", "invented placeholder", "secret", "hidden character", "invented story", "no words"],
)
def test_an_unusable_wording_is_dropped_and_the_answers_kept(server, judge, rewording, cut):
    server.advice = lambda text: advice("event", rewording, cut, keep=False)
    (found,) = judge().advise(in_memory(ENTRY))
    assert (found.rewording, found.cut, found.questions) == (None, None, Questions(False, False, False))


def test_what_arrives_unmasked_is_masked_and_not_reworded(server, judge):
    server.advice = lambda text: advice(rewording="Use [SECRET-1]")
    server.pair = lambda first, second: pair(merged="Use [SECRET-1]")
    entries = [(f"{token()}.md", f"Please use {token()}"), ("USER.md", "Use the token")]
    assert judge().advise(entries)[0].rewording is None
    assert judge().compare(entries)[0].merged is None
    assert all(token() not in request.body for request in server.requests)


def test_what_cannot_be_advised_on_is_none(server, judge):
    server.advice = lambda text: advice(keep="yes" if text == "odd" else True)
    one = judge()
    found = one.advise(in_memory("odd", "word " * 3000, "fine"))
    assert [item is None for item in found] == [True, True, False]
    assert one.failure


@both_providers
def test_pairs_are_found_across_windows_once_and_cached(server, judge):
    said = {("Note 0", "Note 44"): pair(merged="Notes"), ("Note 3", "Note 4"): pair("contradiction", "Guess")}
    server.pair = lambda *two: said.get(two)
    expected = [
        Pair("duplicate", 0, 44, "Notes", "Both say the same."),
        Pair("contradiction", 3, 4, None, pair()["reason"]),
    ]
    first, again = judge(), judge()
    assert first.compare(in_memory(*notes(45))) == again.compare(in_memory(*notes(45))) == expected
    assert (first.usage.calls, again.usage.calls) == (10, 0)


def test_nothing_to_compare_needs_no_call(server, judge):
    assert judge().compare([]) == judge().compare(in_memory("x")) == server.requests == []


def test_entries_that_both_hold_a_secret_get_no_merged_wording(server, judge):
    server.pair = lambda first, second: pair(merged="Key: [SECRET-1]")
    assert judge().compare(in_memory("The key is [SECRET-1]", "Our key: [SECRET-1]"))[0].merged is None


@pytest.mark.parametrize("second", ["1", "3", 2])
def test_a_pair_must_name_two_given_entries(server, judge, second):
    server.edit = lambda rows, entries: [{"first": "1", "second": second, **pair()}]
    one = judge()
    assert one.compare(in_memory(*notes(2))) is None
    assert one.failure


def test_a_failed_window_is_asked_in_parts_which_are_cached(server, judge):
    server.fault = lambda request: error(400) if len(entries_of(request)) > 10 else None
    server.pair = lambda *two: pair() if two == ("Note 1", "Note 18") else None
    first, again = judge(), judge()
    for one in (first, again):
        assert [(found.first, found.second) for found in one.compare(in_memory(*notes(20)))] == [(1, 18)]
    assert (first.failure, again.usage.calls) == (None, 0)


def test_a_partial_comparison_says_so(server, judge):
    server.edit = lambda rows, entries: Said("", "refusal") if entries[0]["text"] == "Note 0" else rows
    server.pair = lambda *two: pair() if two == ("Note 1", "Note 2") else None
    one = judge()
    assert len(one.compare(in_memory(*notes(8)))) == 1
    assert "refused" in one.failure


@pytest.mark.parametrize("count", [2, 3, 7, 20, 21, 80])
def test_in_a_small_store_every_two_entries_meet(count):
    windows = batches.windows(dict(enumerate(notes(count))))
    assert meetings(windows) == meetings([range(count)])
    assert max(map(len, windows)) <= batches.MAX_ENTRIES
    if count > 2:
        assert meetings(batches.smaller_windows(windows[0])) == meetings(windows[:1])


def test_in_a_large_store_likely_twins_meet_in_few_calls():
    texts = {at: f"Service s{at // 2}x listens on port {7000 + at}" for at in range(1000)}
    texts |= {3: "Invoices go to Marguerite on Fridays", 900: "Friday: send Marguerite each invoice", 5: "long " * 999}
    windows = batches.windows(texts)
    assert {(3, 900), (10, 11)} <= meetings(windows)
    assert len(windows) < 100
    assert all(len(window) <= batches.MAX_ENTRIES and 5 not in window for window in windows)
