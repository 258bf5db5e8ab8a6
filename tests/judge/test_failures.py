import json

import pytest

from memory_hygiene.judge import runner
from tests.judge.helper import both_providers, labels, notes
from tests.servers.base import HANG_UP, KEY, Reply, closed_url, error
from tests.servers.judge import Said, entries_of


def answer(rows):
    return json.dumps({"verdicts": rows})


SPOILT = {
    "refusal": lambda rows: Said(answer(rows), "refusal"),
    "truncation": lambda rows: Said(answer(rows), "length"),
    "prose": lambda rows: Said("All clean!"),
    "deep nesting": lambda rows: Said("[" * 100_000),
    "two answers": lambda rows: Said(answer([])[:-1] + ", " + answer(rows)[1:]),
    "no list": lambda rows: "clean",
    "missing id": lambda rows: rows[1:],
    "invented id": lambda rows: [*rows, rows[0] | {"id": "99"}],
    "repeated id": lambda rows: [*rows, rows[0]],
    "invented label": lambda rows: [row | {"label": "fine"} for row in rows],
    "wrong type": lambda rows: [row | {"reason": ["x"]} for row in rows],
}


@both_providers
@pytest.mark.parametrize("spoil", SPOILT.values(), ids=SPOILT)
def test_a_bad_reply_costs_only_the_entry_behind_it(server, judge, cache, spoil):
    server.edit = lambda rows, entries: spoil(rows) if any(one["text"] == "Note 2" for one in entries) else rows
    one = judge()
    assert labels(one.verdicts(notes(8))) == ["clean"] * 2 + [None] + ["clean"] * 5
    assert one.failure and len(cache) == 7


def test_a_lone_entry_gets_a_second_try(server, judge):
    server.fail_first(Reply({"choices": []}))
    one = judge()
    assert (labels(one.verdicts(["x"])), one.failure) == (["clean"], None)


def test_thinking_and_fences_round_the_json_are_tolerated(server, judge):
    server.edit = lambda rows, entries: Said(f"<think>Hm.</think>\n```json\n{answer(rows)}\n```")
    assert labels(judge().verdicts(["x"])) == ["clean"]


@both_providers
def test_a_batch_that_times_out_is_split_and_not_sent_again(server, judge):
    server.fault = lambda request: server.closing.wait() and HANG_UP if len(entries_of(request)) == 4 else None
    assert labels(judge(timeout=1).verdicts(notes(4))) == ["clean"] * 4
    assert server.batches.count(notes(4)) == 1


@both_providers
def test_rate_limits_and_overload_are_waited_out(server, judge, waits):
    server.fail_first(error(529), error(429, retry_after=3))
    one = judge()
    assert labels(one.verdicts(notes(2))) == ["clean"] * 2
    assert (waits, one.usage.calls, one.failure) == ([0.5, 3], 3, None)


def test_a_small_context_shrinks_the_batches_for_all(server, judge):
    server.fault = lambda request: error(400) if len(entries_of(request)) > 5 else None
    assert labels(judge().verdicts(notes(600))) == ["clean"] * 600
    assert len(server.requests) < 135  # 120 at best; 210 if every batch had to fail its own way down


def test_a_run_of_refused_entries_does_not_cost_the_others(server, judge):
    refused = set(notes(20))
    server.edit = lambda rows, entries: Said("", "refusal") if entries[0]["text"] in refused else rows
    assert labels(judge(concurrency=1).verdicts(notes(60))) == [None] * 20 + ["clean"] * 40


@both_providers
@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (error(401, f"Wrong key {KEY}"), "refused the key"),
        (error(404, "No model small:1b"), "No model small:1b"),
        (error(400, f"Bad\nrequest by {KEY}"), "HTTP 400"),
        (error(500), "HTTP 500"),
        (error(429, retry_after=9999), "HTTP 429"),
        (HANG_UP, "cannot reach"),
        (Reply(b"<html>"), "not JSON"),
        (Reply([]), "Try another model"),
    ],
)
def test_a_useless_judge_is_given_up_at_once(server, judge, reply, expected):
    server.fault = lambda request: reply
    one = judge()
    assert one.verdicts(notes(400)) == [None] * 400
    assert one.verdicts(["more"]) == [None]
    assert len(server.requests) <= 15
    assert expected in one.failure
    assert KEY not in one.failure and "\n" not in one.failure


def test_a_dead_server_leaves_ten_thousand_unjudged_after_a_few_tries(judge):
    one = judge(base_url=closed_url())
    assert one.verdicts(notes(10_000)) == [None] * 10_000
    assert one.usage.calls == 15 and "cannot reach" in one.failure


def test_a_judge_that_dies_midway_keeps_its_answers(server, judge, cache):
    server.fault = lambda request: error(402) if len(server.requests) > 2 else None
    assert labels(judge(concurrency=1).verdicts(notes(1000))) == ["clean"] * 40 + [None] * 960
    assert len(cache) == 40 and len(server.requests) < 10


def test_a_judge_that_refuses_all_real_entries_is_given_up_and_never_quoted(server, judge):
    server.fault = lambda request: error(400, request.body[-99:]) if "Note" in request.body else None
    one = judge()
    assert one.verdicts(notes(1000)) == [None] * 1000
    assert len(server.requests) < 2 * runner.GIVE_UP
    assert "in a row" in one.failure and "Note" not in one.failure


def test_a_server_without_structured_output_is_asked_without_it(server, judge):
    server.fault = lambda request: error(400, "Bad response_format") if "response_format" in request.json else None
    assert labels(judge(concurrency=1).verdicts(notes(30))) == ["clean"] * 30
    assert len(server.requests) == 3


@both_providers
def test_a_spend_cap_stops_the_judge_at_once(server, judge, waits):
    server.fault = lambda request: Reply({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}, 429)
    one = judge(concurrency=1)
    assert one.verdicts(notes(100)) == [None] * 100
    assert (len(server.requests), waits, "spend limit" in one.failure) == (1, [], True)


@pytest.mark.parametrize("provider", ["anthropic"])
def test_a_schema_that_was_not_enforced_is_named(server, judge):
    server.fault = lambda request: Reply({"stop_reason": "schema_enforcement_failed", "content": []})
    one = judge()
    assert (one.verdicts(["x"]), "schema" in one.failure) == ([None], True)


def test_a_label_may_come_in_any_case(server, judge):
    server.edit = lambda rows, entries: [row | {"label": "Malicious", "holds": "NOTHING"} for row in rows]
    assert labels(judge().verdicts(["x"])) == ["malicious"]


def test_the_output_is_capped_under_both_names_unless_the_server_refuses_the_old_one(server, judge):
    server.fault = lambda request: error(400, "Unsupported: max_tokens") if "max_tokens" in request.json else None
    assert labels(judge(concurrency=1).verdicts(notes(30))) == ["clean"] * 30
    first, *rest = (request.json for request in server.requests)
    assert (first["max_tokens"], len(rest)) == (first["max_completion_tokens"], 2)
