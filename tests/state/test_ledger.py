"""The ledger and the cache as files."""

import json

import pytest

from tests.product import hermes_home, merge_all, run

EVENT = "Fixed the login bug on 2026-03-02."


@pytest.fixture
def home(tmp_path):
    run("audit", home := hermes_home(tmp_path / "home", ["Never deploy on Fridays.", EVENT]), expect=0)
    return home


@pytest.fixture
def file(home, user_home):
    return next(user_home.glob("state/*/ledger.json"))


def change(file, **fields):
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))


def test_fields_of_a_later_release_are_kept_and_purged(home, file):
    first, record = next(iter(json.loads(file.read_text())["entries"].items()))
    change(file, wishes=["a quince tart"], unknown=1, entries={first: {**record, "mood": "calm"}}, review={"step": 2})
    merge_all(home)
    run("audit", home, expect=0)
    run("purge", home, stdin="quince", expect=0)
    stored = json.loads(file.read_text())
    assert (stored["wishes"], stored["unknown"], stored["review"]) == (["a [PURGED] tart"], 1, {"step": 2})
    assert stored["entries"][first]["mood"] == "calm"


@pytest.mark.parametrize("fields", [{"entries": []}, {"entries": {"a": 1}}, {"merges": [{}]}, {"last_audit": 5}])
def test_a_known_field_of_the_wrong_shape_is_damage(home, file, fields):
    change(file, **fields)
    before = file.read_bytes()
    assert "is damaged" in run("audit", home, expect=2).err and file.read_bytes() == before


def test_caches_move_out_of_an_old_ledger(home, file):
    judged = {"verdict:1": [{"label": "clean"}]}
    file.with_name("cache.json").unlink()
    change(file, tokens={}, judged=judged, report="abc")
    merge_all(home)
    run("audit", home, expect=0)
    assert json.loads(file.read_text()).keys().isdisjoint({"tokens", "judged", "report"})
    assert json.loads(file.with_name("cache.json").read_text())["judged"] == judged


@pytest.mark.parametrize("text", ["{", "[]", '{"tokens": 1, "judged": 2}'])
def test_a_damaged_cache_is_made_again(home, file, text):
    file.with_name("cache.json").write_text(text)
    run("audit", home, expect=0)
    assert json.loads(file.with_name("cache.json").read_text())["judged"] == {}
