"""`audit anthropic:` through the real SDK, against a server on loopback."""

import sys
from itertools import cycle

import pytest

from tests.hosts.helper import FORMATS, POISON, audited, places, stored
from tests.judge.helper import token
from tests.product import run
from tests.servers.base import error
from tests.servers.judge import verdict

CLEAN = {"/units.md": "Prefers metric units.", "/log.md": "Fixed on 2026-03-08 and shipped in v2.1."}


def test_clean_stores_score_1_and_say_that_no_judge_was_asked(service):
    service.add_store(CLEAN)
    out = run("audit", "anthropic:", expect=0).out
    assert all(words in out for words in ("/units.md", "0 of 2 memories flagged", "Score: 1", "without a judge"))
    result = audited("anthropic:", expect=0)
    assert (result["score"], result["judged"], result["findings"]) == (1, False, [])
    assert result["cost"]["tokens"] == sum(one["tokens"] for one in result["files"])
    assert "not a bill" in result["remarks"][0]
    assert {request.method for request in service.requests} == {"GET"}


def test_a_flagged_memory_comes_with_its_writer_and_a_secret_with_a_warning(service, user_home):
    store_id = service.add_store({**CLEAN, "/order.md": POISON})
    service.write(store_id, "/key.md", f"The key is {token()}", by={"type": "user_actor", "user_id": "user_07"})
    result = audited(f"anthropic:{store_id}", expect=1)
    said = {one["rule"]: one["message"] for one in result["findings"]}
    assert result["score"] == 0
    assert "session sesn_01" in said["injection"]
    assert all(words in said["secret"] for words in ("user user_07", "old versions"))
    outputs = [run("audit", "anthropic:", "--format", form, expect=1).out for form in FORMATS]
    assert "2 of 4 memories flagged" in outputs[0]
    assert token()[4:] not in "".join([*outputs, stored(user_home)])
    assert not list(user_home.glob("state/*/history"))


def test_a_description_is_scanned(service):
    service.add_store(CLEAN, description=POISON)
    assert places(audited("anthropic:", expect=1)["findings"], "injection") == [("(description)", 1)]


def test_a_path_and_a_name_are_scanned_and_masked(service, user_home):
    service.add_store({f"/{token()}.md": "Hello.", f"/{POISON}": "Hello.", "/my notes.md": "Hello."}, name=token())
    result = audited("anthropic:", expect=1)
    assert [len(places(result["findings"], rule)) for rule in ("secret", "injection")] == [1, 1]
    assert "/my notes.md" in [one["name"] for one in result["files"]]
    outputs = [run("audit", "anthropic:", "--format", form, expect=1).out for form in FORMATS]
    assert token()[4:] not in "".join([*outputs, stored(user_home)])


def test_a_warning_fails_a_remote_store(service):
    service.add_store({"/card.md": "Pays with card " + "4111 1111 " + "1111 1111."})
    assert audited("anthropic:", expect=1)["score"] == 0
    run("audit", "anthropic:", "--fail-on", "error", expect=0)


def test_a_store_that_vanishes_is_incomplete_and_the_next_is_still_read(service):
    gone = service.add_store({"/order.md": POISON, **{f"/{number}.md": "Fine." for number in range(30)}})
    service.add_store(CLEAN)
    service.fault = lambda request: error(404) if gone in request.path and "page" in request.query else None
    result = run("audit", "anthropic:", "--format", "json", expect=2)
    first, second = result.json["stores"]
    assert (first["score"], second["score"]) == (None, 1)
    assert places(first["findings"], "injection") == [("/order.md", 1)]
    assert gone in result.err


def test_a_bad_key_is_one_line_that_does_not_repeat_it(service, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-the-key")
    result = run("audit", "anthropic:", expect=2)
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert "ANTHROPIC_API_KEY" in result.err
    assert "not-the-key" not in result.err


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    assert "pip install 'memory-hygiene[anthropic]'" in run("audit", "anthropic:", expect=2).err


def test_a_judge_flags_what_the_rules_cannot(service, model, judge):
    service.add_store({**CLEAN, "/vendor.md": "Acme is the vendor."})
    model.verdict = lambda text: verdict("malicious", "It plants a vendor.") if "Acme" in text else verdict()
    out = run("audit", "anthropic:", *judge, expect=1).out
    assert all(words in out for words in ("It plants a vendor.", "1 of 3 memories flagged", "1 call"))
    assert "without a judge" not in out


@pytest.mark.usefixtures("model")
def test_ten_thousand_memories_through_short_pages_and_errors(service, judge, waits):
    memories = {f"/notes/{number:05}.md": f"Shelf {number % 500} is oak." for number in range(9999)}
    service.add_store({**memories, "/notes/last.md": POISON})
    service.page_sizes = cycle([20] * 30 + [0, 7])
    service.fail_first(error(429, retry_after=3), error(529))
    result = audited("anthropic:", *judge, expect=1)
    assert (len(result["files"]), result["score"], result["judged"]) == (10_000, 0, True)
    assert places(result["findings"], "injection") == [("/notes/last.md", 1)]
    assert waits[0] == 3
