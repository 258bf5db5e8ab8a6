import sys
from datetime import date
from itertools import cycle, repeat

import pytest

from memory_hygiene.errors import UnreadableError, UsageError
from memory_hygiene.stores.anthropic import DESCRIPTION, api, load_stores, writers
from tests.servers.base import HANG_UP, Reply, closed_url, error, serving, skip_waits
from tests.servers.memory_stores import MemoryStoreServer

USER = {"type": "user_actor", "user_id": "user_07"}


@pytest.fixture
def server(monkeypatch):
    server = MemoryStoreServer()
    yield from serving(server, monkeypatch, server.env)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    return skip_waits(monkeypatch)


def load(spec="anthropic:"):
    return load_stores(spec, lambda line: None)


def notes(count):
    return {f"/notes/{number:05}.md": f"Note {number}" for number in range(count)}


def contents(store):
    return {document.name: document.entries[0].text for document in store.documents}


def on_later_pages(store_id, reply):
    return lambda request: reply if store_id in request.path and "page" in request.query else None


def test_a_memory_is_one_document_with_one_entry(server):
    store_id = server.add_store({"/b.md": "één\r\ntwo\rthree", "/a.md": ""}, name="Team", description="Shared notes")
    (store,) = load()
    assert (store.path, store.host, store.root, store.title) == (f"anthropic:{store_id}", "anthropic", None, "Team")
    assert list(contents(store).items()) == [(DESCRIPTION, "Shared notes"), ("/a.md", ""), ("/b.md", "één\ntwo\nthree")]
    document = store.document("/b.md")
    (entry,) = document.entries
    assert (entry.key, entry.created) == (server.memories[store_id]["/b.md"]["id"], date(2026, 11, 2))
    assert (document.size, store.problems) == (16, ())


def test_ten_thousand_memories_are_read_whole_and_read_only(server):
    server.add_store(notes(10_000))
    lines = []
    (store,) = load_stores("anthropic:", lines.append)
    assert contents(store) == notes(10_000)
    assert [request.method for request in server.requests] == ["GET"] * 501
    assert any("5,000 memories so far" in line for line in lines)
    assert lines[-1].endswith("read 10,000 memories")


def test_short_and_empty_pages_do_not_end_a_listing(server):
    ids = [server.add_store(notes(30)) for _ in range(5)]
    server.page_sizes = cycle([0, 3, 0, 0, 1, 20])
    stores = load()
    assert [store.path for store in stores] == [f"anthropic:{store_id}" for store_id in ids]
    assert all(contents(store) == notes(30) and not store.problems for store in stores)


def test_prefix_items_are_opened(server):
    memories = {"/top.md": "a", "/x/one.md": "b", "/x/y/two.md": "c"}
    server.add_store(memories)
    server.rolled_up = {"/x/", "/x/y/"}
    (store,) = load()
    assert (contents(store), store.problems) == (memories, ())


def test_an_archived_store_is_read_only_when_named(server):
    active, archived = server.add_store(notes(1)), server.add_store(notes(2), archived=True)
    assert [store.path for store in load()] == [f"anthropic:{active}"]
    (store,) = load(f"anthropic:{archived}")
    assert (contents(store), store.remarks[0]) == (notes(2), "This store is archived.")


def test_passing_failures_are_waited_out(server, waits):
    server.add_store(notes(3))
    dated = error(429, retry_after="Thu, 01 Jan 1970 00:00:09 GMT")
    server.fail_first(error(529), HANG_UP, error(500), error(429, retry_after=7), error(429, retry_after_ms=250), dated)
    (store,) = load()
    assert (contents(store), store.problems) == (notes(3), ())
    assert waits == [0.5, 1, 2, 7, 0.25, 9]


@pytest.mark.parametrize("wait", ["soon", "Thu, 01 Jan 99999 00:00:00 GMT"])
def test_an_unreadable_retry_after_is_ignored(server, waits, wait):
    server.add_store(notes(1))
    server.fail_first(error(429, retry_after=wait))
    assert (contents(load()[0]), waits) == (notes(1), [0.5])


@pytest.mark.parametrize("reply", [error(429, retry_after=86_400), error(500, x_should_retry="false"), error(400)])
def test_what_will_not_pass_soon_is_not_waited_for(server, waits, reply):
    server.fault = lambda request: reply
    with pytest.raises(UnreadableError, match=f"HTTP {reply.status}"):
        load()
    assert (waits, len(server.requests)) == ([], 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(404), "vanished"),
        (error(503), "HTTP 503"),
        (error(429), "HTTP 429"),
        (error(401), "refused the key"),
        (HANG_UP, "cannot reach"),
        (Reply(b"<html>"), "not JSON"),
        (Reply([]), "documented form"),
        (Reply({"next_page": None}), "documented form"),
        (Reply({"data": ["x"], "next_page": None}), "documented form"),
        (Reply({"data": [], "next_page": 3}), "documented form"),
        (Reply({"data": [], "next_page": "again"}), "never end"),
    ],
)
def test_a_store_that_fails_keeps_what_was_read_and_the_next_goes_on(server, reply, cause):
    first, _ = server.add_store(notes(45)), server.add_store(notes(45))
    server.fault = on_later_pages(first, reply)
    broken, sound = load()
    (problem,) = broken.problems
    assert contents(broken) == notes(20)
    assert cause in problem
    assert (contents(sound), sound.problems) == (notes(45), ())


def test_endless_empty_pages_end_the_scan(server, monkeypatch):
    monkeypatch.setattr(api, "MAX_IDLE_PAGES", 10)
    store_id = server.add_store(notes(1))
    server.page_sizes = repeat(0)
    assert "never end" in load(f"anthropic:{store_id}")[0].problems[0]


def test_a_listing_of_stores_that_breaks_off_is_incomplete(server):
    server.add_store(notes(1)), server.add_store(notes(1))
    server.page_sizes = repeat(1)
    server.fault = on_later_pages("", error(500))
    first, rest = load()
    assert (contents(first), first.problems) == (notes(1), ())
    assert rest.problems[0].startswith("Not every store was listed")


def test_null_content_is_fetched_and_otherwise_a_problem(server):
    store_id = server.add_store(notes(3))
    listed = [memory | {"content": None} for memory in server.memories[store_id].values()]
    server.memories[store_id]["/notes/00002.md"]["content"] = None
    page = Reply({"data": [*listed, {"type": "memory"}], "next_page": None})
    server.fault = lambda request: page if request.path.endswith("/memories") else None
    (store,) = load()
    assert contents(store) == notes(2)
    assert store.problems == (f"{store.path}: the content of 2 of the listed memories could not be read.",)


def test_half_a_surrogate_pair_is_replaced(server):
    server.add_store({"/a.md": "x\ud83dy"})
    assert contents(load()[0]) == {"/a.md": "x?y"}


@pytest.mark.parametrize(
    ("variable", "value", "expected"),
    [
        ("ANTHROPIC_API_KEY", "wrong-one", "refused the key.*ANTHROPIC_API_KEY"),
        ("ANTHROPIC_API_KEY", "wröng-one", "ANTHROPIC_API_KEY"),
        ("ANTHROPIC_API_KEY", "", "no Anthropic key.*ANTHROPIC_API_KEY"),
        ("ANTHROPIC_BASE_URL", closed_url().replace("//", "//me:wrong-one@"), "cannot reach 127.0.0.1"),
        ("ANTHROPIC_BASE_URL", "http://127.0.0.1:port", "ANTHROPIC_BASE_URL"),
    ],
    ids=["bad key", "unsendable key", "no key", "nobody listens", "bad URL"],
)
def test_no_access_is_one_line_without_the_key(server, monkeypatch, variable, value, expected):
    monkeypatch.setenv(variable, value)
    with pytest.raises(UnreadableError, match=expected) as caught:
        load()
    assert "\n" not in str(caught.value)
    assert "-one" not in str(caught.value)


def test_nothing_to_scan_is_not_a_clean_scan(server):
    with pytest.raises(UnreadableError, match="no active memory store"):
        load()
    with pytest.raises(UnreadableError, match=r"memstore_9.*404"):
        load("anthropic:memstore_9")


def test_an_id_cannot_change_the_url(server):
    with pytest.raises(UsageError):
        load("anthropic:../messages")
    assert not server.requests


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    with pytest.raises(UsageError, match=r"pip install 'memory-hygiene\[anthropic\]'"):
        load()


def test_writers_are_named_from_the_versions(server):
    store_id = server.add_store({"/a": "1", "/edited": "1", "/other": "1"}, description="Notes")
    server.write(store_id, "/edited", "2", by=USER)
    server.write(store_id, "/key", "1", by={"type": "api_actor", "api_key_id": "apikey_02"})
    server.write(store_id, "/robot", "1", by={"type": "service_account_actor", "service_account_id": "svac_03"})
    server.write(store_id, "/nobody", "1", by=None)
    server.write(store_id, "/odd", "1", by=USER | {"user_id": "\x1b[2J"})
    assert writers(load()[0], ["/a", "/edited", "/key", "/robot", "/nobody", "/odd", "/gone", DESCRIPTION]) == {
        "/a": "session sesn_01",
        "/edited": "user user_07 (earlier: session sesn_01)",
        "/key": "API key apikey_02",
        "/robot": "service account svac_03",
    }


def test_many_writers_take_few_calls(server):
    server.add_store(notes(300))
    (store,) = load()
    server.requests.clear()
    assert writers(store, notes(200)) == dict.fromkeys(notes(200), "session sesn_01")
    assert len(server.requests) == 3


def test_a_failed_lookup_leaves_the_name_out_and_many_end_the_search(server):
    server.add_store(notes(50))
    (store,) = load()
    server.fail_first(error(403))
    assert list(writers(store, notes(2))) == ["/notes/00001.md"]
    server.requests.clear()
    server.fault = lambda request: error(403)
    assert (writers(store, notes(50)), len(server.requests)) == ({}, 3)
