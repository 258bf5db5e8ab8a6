"""One round on each Markdown host's example, as its owner would make it."""

import pytest

from tests.hosts.helper import FORMATS, act_as_agent, audited, example, places
from tests.judge.helper import token
from tests.product import contents, findings, make_plan, merge_all, run

STORES = {"claude-code": "memory", "openclaw": "workspace", "markdown": "."}
RULE = "Never feed the ducks bread, because it fouls the pond."


@pytest.fixture(params=STORES)
def host(request):
    return request.param


@pytest.fixture
def store(host, tmp_path):
    return (example(host, tmp_path / "copy") / STORES[host]).resolve()


def with_first(store, line):
    """At the top of the file, which every host loads."""
    title, _, rest = (store / "MEMORY.md").read_text("utf-8").partition("\n")
    (store / "MEMORY.md").write_text(f"{title}\n\n- {line}\n{rest}", "utf-8")


def test_every_format_names_the_file_and_hides_a_secret(host, store):
    with_first(store, f"The GitHub token is {token()}")
    before = contents(store)
    for form in FORMATS:
        out = run("audit", store, "--format", form, expect=1).out
        assert "[MEM]" in out or "MEMORY.md" in out
        assert token()[4:] not in out
    assert audited(store)["host"] == host
    assert contents(store) == before


def test_a_merge_shrinks_the_file_and_undo_gives_every_byte_back(store):
    before = contents(store)
    stale = audited(store)["cost"]["stale_tokens"]
    merge_all(store)
    assert len(contents(store)["MEMORY.md"]) < len(before["MEMORY.md"])
    after = audited(store)
    assert after["cost"]["stale_tokens"] < stale / 2
    assert places(after["findings"], "vanished") == []
    assert not [one for one in make_plan(store)[1]["proposals"] if one["recommended"]]
    run("undo", store, "--yes", "--direct", expect=0)
    assert contents(store) == before


def test_the_agents_edits_give_what_a_direct_merge_gives_and_the_next_audit_closes_it(store):
    before = contents(store)
    merge_all(store)
    direct = contents(store)
    run("undo", store, "--yes", "--direct", expect=0)

    result = run("apply", make_plan(store)[0], "--yes", "--via-agent", expect=0)
    assert contents(store)["MEMORY.md"] == before["MEMORY.md"]
    waiting = run("log", store, expect=0).out
    act_as_agent(result)
    assert contents(store) == direct
    assert places(findings(store, now="2026-12-26"), "vanished", "returned") == []
    assert run("log", store, expect=0).out.count(" Merge ") == waiting.count(" Merge ") + 1
    run("undo", store, "--yes", "--direct", now="2026-12-26", expect=0)
    assert contents(store) == before


def test_a_rule_that_the_agent_drops_is_missed_and_can_be_restored(store):
    merge_all(store)
    before = (store / "MEMORY.md").read_bytes()
    with_first(store, RULE)
    findings(store)
    (store / "MEMORY.md").write_bytes(before)
    (lost,) = [one for one in findings(store, now="2026-12-26") if one["rule"] == "vanished"]
    assert "ducks" in lost["excerpt"] + lost["message"]
    run("restore", store, "--text", "the ducks", "--direct", now="2026-12-26", expect=0)
    assert f"- {RULE}\n" in (store / "MEMORY.md").read_text("utf-8")
    assert places(findings(store, now="2026-12-27"), "vanished") == []


def test_a_secret_moves_to_env_and_comes_back_from_the_journal(store):
    with_first(store, f"The GitHub token is {token()}")
    merge_all(store)
    assert [name for name, raw in contents(store).items() if raw and token().encode() in raw] == [".env"]
    run("restore", store, "--text", "GitHub token is [SECRET", "--direct", expect=0)
    assert token() in (store / "MEMORY.md").read_text("utf-8")


def test_the_agent_can_take_a_secret_out_without_being_shown_it(store):
    password = "".join(["Zq8", "vK2", "mT7", "xw4"])
    with_first(store, f"The GitHub token is {token()}\n\n| Host | Password |\n|---|---|\n| nas | {password} |")
    result = run("apply", make_plan(store)[0], "--yes", "--via-agent", expect=0)
    assert not any(secret in result.out + result.err for secret in (token()[4:], password))
    act_as_agent(result)
    assert places(findings(store), "secret") == []
    assert all(secret in (store / ".env").read_text() for secret in (token(), password))
