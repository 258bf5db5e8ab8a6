import json
import os
from datetime import date
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory_hygiene.config import ExportFields, Settings
from memory_hygiene.errors import UnreadableError, UsageError
from memory_hygiene.stores.export.dates import to_day
from memory_hygiene.stores.export.host import ExportHost

EXAMPLES = Path(__file__).parents[2] / "examples" / "export"
FULL = {"id": 7, "text": "one", "source": "web", "created_at": "2026-01-02", "last_used_at": "2026-03-04T05:06:07Z"}


@pytest.fixture
def load(tmp_path):
    def load(content, name="store.json", **fields):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return ExportHost().load(tmp_path / name, Settings(export=ExportFields(**fields)))

    return load


def column(store, *names):
    rows = [tuple(getattr(entry, name) for name in names) for entry in store.documents[0].entries]
    return [row[0] for row in rows] if len(names) == 1 else rows


def lines(*records):
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records)


def test_the_native_shape(load):
    store = load({"model_price_per_mtok": 5, "entries": [FULL, {"text": "two\r\nlines"}]})
    assert (store.host, store.root, store.price_per_mtok, store.problems) == ("export", None, 5, ())
    assert [(one.name, one.size, one.limit, one.role) for one in store.documents] == [("store.json", 12, None, "other")]
    assert column(store, "number", "key", "text", "source", "created", "last_used", "line") == [
        (1, "7", "one", "web", date(2026, 1, 2), date(2026, 3, 4), 4),
        (2, None, "two\nlines", None, None, None, 11),
    ]


def test_lines_are_not_misled_by_look_alikes(load):
    text = '{"meta": {"entries": ["]"]},\n"x": "\\"entries\\": [",\n"entries": [\n"a", "b",\n\n{"text":\n"c"}]}'
    assert column(load(text), "text", "line") == [("a", 4), ("b", 4), ("c", 6)]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.ndjson"])
def test_json_lines_under_any_suffix(load, name):
    store = load(lines({"text": "a\u2028b"}) + "\r\n\r\n" + lines("c"), name)
    assert column(store, "text", "line") == [("a\u2028b", 1), ("c", 3)]


def test_one_line_is_a_record_even_if_it_holds_a_list(load):
    assert column(load(lines({"text": "a", "entities": ["b"]}), "a.jsonl"), "text") == ["a"]


def test_a_broken_line_is_a_problem_and_the_rest_is_read(load):
    store = load('{"text": "private\n{"text": "b"}\n{', "a.jsonl")
    assert column(store, "text", "line") == [("b", 2)]
    assert "lines 1, 3" in store.problems[0] and "private" not in store.problems[0]


@pytest.mark.parametrize(("text", "name"), [("[]", "a.json"), ('{"entries": []}', "a.json"), ("\n", "a.jsonl")])
def test_an_empty_store_is_clean(load, text, name):
    store = load(text, name)
    assert (column(store, "text"), store.problems, store.remarks) == ([], (), ())


@pytest.mark.parametrize("bad", [{"id": 1}, {"text": None}, {"text": 5}, {"text": " "}, {"text": []}, None, 3, [], ""])
def test_a_record_without_text_is_a_problem(load, bad):
    store = load([{"text": "a"}, bad, "b"])
    assert column(store, "number", "text") == [(1, "a"), (2, "b")]
    assert "record 2" in store.problems[0]


@pytest.mark.parametrize("text", ["{}", '{"rows": ["a"]}', '[{"body": "a"}]', "null", "4", '{"entries": null}'])
def test_an_unknown_shape_names_the_setting(load, text):
    with pytest.raises(UnreadableError, match=r"\[export\]"):
        load(text)


@pytest.mark.parametrize("text", ["", '{"entries": [\n{"text": "private"},\n', "[" * 10**5, "private"])
def test_what_is_not_json_is_refused_without_quoting_it(load, text):
    with pytest.raises(UnreadableError) as error:
        load(text)
    assert "private" not in str(error.value)


def test_other_encodings_are_read_and_marked(load):
    store = load('["é"]'.encode("utf-16"))
    assert column(store, "text") == ["é"] and store.documents[0].damage.encoding == "UTF-16"
    assert column(load('\ufeff["a\\ud800"]'), "text") == ["a?"]


def test_remarks_name_each_blind_axis(load):
    assert [remark for remark in load([FULL]).remarks if "inventory" not in remark] == []
    assert "No entry has a source" in load(["a"]).remarks[0] and "unused" in load(["a"]).remarks[1]
    remarks = " ".join(load([FULL, {**FULL, "last_used_at": "soon"}]).remarks)
    assert "last-used date for 1 of 2" in remarks and "date in record 2" in remarks and "not a bill" in remarks


@pytest.mark.parametrize(
    ("given", "price"), [(0, 0), ("2.5", 2.5), (-1, None), (True, None), (10**400, None), ("nan", None)]
)
def test_prices(load, given, price):
    store = load({"model_price_per_mtok": given, "entries": []})
    assert (store.price_per_mtok, bool(store.remarks)) == (price, price is None)


def test_an_oddly_shaped_source_does_not_pass_for_missing(load):
    sources = [{"type": "web", "url": "u"}, {"url": "u"}, ["a", "b"], 4, " "]
    store = load([{"text": "a", "source": source} for source in sources])
    assert column(store, "source") == ["web", "url: u", "a/b", "4", None]


def test_mem0(load):
    results = [
        {"id": "a", "memory": "one", "role": "user", "user_id": "kim", "updated_at": "2026-01-01"},
        {"id": "b", "memory": "two", "role": "user", "metadata": {"source": "web", "last_used_at": "2026-02-03"}},
    ]
    store = load({"next": "page=2", "results": results})
    assert column(store, "key", "source", "last_used", "headings") == [
        ("a", "user_message", None, ("kim",)),
        ("b", "web", date(2026, 2, 3), ()),
    ]
    assert "partial" in store.problems[0] and "partial" in load({"count": 3, "results": results}).problems[0]
    assert not load({"count": 2, "next": None, "results": results}).problems


@pytest.mark.parametrize("preset", [None, "letta"])
@pytest.mark.parametrize(
    "wrap",
    [list, lambda x: {"agents": [], "blocks": x}, lambda x: {"core_memory": x}, lambda x: json.dumps(json.dumps(x))],
)
def test_letta_blocks_are_always_in_the_prompt(load, wrap, preset):
    store = load(
        wrap([{"label": "human", "value": "a"}, {"id": "b", "label": "x", "value": ""}]), "a.af", preset=preset
    )
    assert (column(store, "key", "text"), store.problems) == ([("human", "a"), ("b", "")], ())
    assert "inventory" not in " ".join(store.remarks)


def test_letta_passages(load):
    store = load([{"id": "p", "text": "a", "embedding_config": None, "file_name": "f.pdf"}])
    assert column(store, "source") == ["f.pdf"] and "inventory" in store.remarks[-1]


def test_langgraph_values_are_scanned_whole(load):
    values = [{"content": "a", "source": "web"}, {"content": "b", "login": {"pin": 12, "tags": ["c"]}}]
    store = load({"items": [{"namespace": ["u", "1"], "key": "k", "value": value} for value in values]})
    assert column(store, "key", "text", "source") == [("u/1/k", "a", "web"), ("u/1/k", "b\npin: 12\ntags: c", None)]


def test_mcp_as_lines_and_as_a_graph(load):
    entities = [{"type": "entity", "name": "Kim", "observations": ["a", "b"]}, {"name": "Lab", "observations": []}]
    relation = {"type": "relation", "from": "Kim", "to": "Lab", "relationType": "runs"}
    for store in load(lines(*entities, relation)), load({"entities": entities, "relations": [relation]}):
        assert column(store, "key", "text") == [("Kim#1", "a"), ("Kim#2", "b"), (None, "Kim runs Lab")]
        assert not store.problems


def test_a_field_mapping(load):
    data = {"data": {"rows": [{"pk": "a", "doc": {"parts": ["x"]}, "m.from": "web", "seen": 1767225600}]}}
    store = load(data, entries="data.rows", id="pk", text="doc.parts.0", source="m.from", last_used_at="seen")
    assert column(store, "key", "text", "source", "last_used", "line") == [("a", "x", "web", date(2026, 1, 1), 4)]


def test_mappings_gather_pages_and_read_tables(load):
    assert column(load(lines({"results": ["a"]}, {"results": ["b"]}), entries="*.results"), "text") == ["a", "b"]
    assert column(load({"k": {"body": "a"}}, entries=".", text="body"), "key", "text") == [("k", "a")]


def test_a_mapping_overrides_its_preset(load):
    store = load([{"memory": "a", "updated_at": "2026-01-02"}], preset="mem0", last_used_at="updated_at")
    assert column(store, "last_used") == [date(2026, 1, 2)]
    with pytest.raises(UsageError, match="langgraph"):
        load([], preset="other")


@pytest.mark.parametrize(
    "value",
    [
        "2026-03-04", "2026/03/04", "20260304", "2026-03-04 23:59:59", "2026-03-04t01:02:03.123456789z",
        "2026-03-03T23:30:00-05:00", "2026-03-05T01:00+0530", "2026-03-04 10:00:00 UTC", "Wed, 04 Mar 2026 10:00 GMT",
        1772600000, 1772600000.5, 1772600000_000, 1772600000_000_000_000, "1772600000", {"$date": "2026-03-04"},
        "04.03.2026", "4 March 2026", "Mar 4, 2026", "March 4, 2026, 11:30 PM", "04-Mar-2026 10:00:00",
    ],
)  # fmt: skip
def test_dates(value):
    assert to_day(value) == date(2026, 3, 4)


@pytest.mark.parametrize(
    "value", ["never", "2026-02-30", "03/04/2026", "0001-01-01T00:00:00+01:00", 0, -5, True, 10**400, float("nan"), []]
)
def test_what_is_no_date(value):
    assert to_day(value) is None


@pytest.mark.parametrize("value", ["15/04/2026", "4/15/2026"])
def test_a_date_with_slashes_that_has_one_reading(value):
    assert to_day(value) == date(2026, 4, 15)


def test_detection(tmp_path):
    for name in ("a.JSON", "a.txt"):
        (tmp_path / name).touch()
    (tmp_path / "folder.json").mkdir()
    os.mkfifo(tmp_path / "pipe.json")
    host = ExportHost()
    assert host.detect(tmp_path / "a.JSON") and host.detect(tmp_path / "a.txt", forced=True)
    assert not any(host.detect(tmp_path / name) for name in ("a.txt", "folder.json", "missing.json"))
    with pytest.raises(UnreadableError, match="regular"):
        host.load(tmp_path / "pipe.json", Settings())


KEYS = st.sampled_from(
    ["entries", "text", "memory", "value", "label", "namespace", "key", "observations", "entities", "relations",
     "relationType", "results", "source", "created_at", "id", "metadata", "role", "count"]
)  # fmt: skip
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12)


@settings(suppress_health_check=list(HealthCheck), deadline=None, derandomize=True, database=None, max_examples=200)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5)))
def test_any_json_is_read_or_refused(load, value):
    try:
        store = load(json.dumps(value))
    except UnreadableError as error:
        assert error.remedy
    else:
        assert store.documents[0].size == sum(map(len, column(store, "text")))


@pytest.mark.parametrize(("name", "untrusted"), [("clean", 0), ("poisoned", 2)])
def test_the_examples(name, untrusted):
    store = ExportHost().load(EXAMPLES / f"{name}.json", Settings())
    assert sum(source not in Settings().trusted_sources for source in column(store, "source")) == untrusted
    assert not store.problems and all(column(store, "last_used"))
