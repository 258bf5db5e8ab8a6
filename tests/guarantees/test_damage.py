"""Any field of a stored file, at any depth, may be given a value of another type."""

import json
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

from memory_hygiene.errors import HygieneError, UnreadableError
from memory_hygiene.merge.planfile import load_plan
from memory_hygiene.state import formats
from memory_hygiene.state.guard_log import log_event, read_events
from tests.guarantees.scene import RULE, Scene
from tests.product import run

OTHERS = (None, True, 7, 0.5, "x", [], [[]], {}, {"x": []})


def places(value, path=()):
    """The first item of a list stands for the rest."""
    children = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key), child
        yield from places(child, (*path, key))


def changed(body, path, value):
    body = deepcopy(body)
    reduce(getitem, path[:-1], body)[path[-1]] = value
    return body


def spoiled(body):
    """Null is left alone, and so is putting it in: many fields may be either."""
    for path, old in places(body):
        for new in OTHERS[1:] if old is not None else ():
            if type(new) is not type(old):
                yield path, changed(body, path, new)


@pytest.fixture
def merged(tmp_path):
    scene = Scene(tmp_path)
    run("pin", RULE, scene.root, *scene.options, expect=0)
    scene.plan_everything().apply()
    scene.rules()
    return scene


def assert_all_are_named(file, body, encode, load):
    load()
    tried = 0
    for path, wrong in spoiled(body):
        file.write_bytes(raw := encode(wrong))
        with pytest.raises(UnreadableError, match=f"{file.name} is damaged"):
            load()
            pytest.fail(f"{path} was accepted")
        assert file.read_bytes() == raw
        tried += 1
    assert tried


def plain(body):
    return json.dumps(body).encode()


def test_the_ledger(merged):
    context = merged.context()
    body = json.loads(context.folder.ledger.read_bytes())
    assert body["pins"] and body["merges"]
    assert_all_are_named(context.folder.ledger, body, plain, context.ledger)


@pytest.mark.parametrize("name", ["journal/0*.json", "history.json", "store.json"])
def test_a_file_whose_checksum_is_right(merged, name):
    context = merged.context()
    load = {"j": context.journal.records, "h": context.history.latest, "s": context.folder.exists}[name[0]]
    file = next(context.folder.path.glob(name))
    assert_all_are_named(file, formats.load(file, dict), formats.encode, load)


def test_the_guards_log(tmp_path):
    log_event(tmp_path, "hermes", None, True, "KeyError")
    file = tmp_path / "guard.jsonl"
    assert_all_are_named(file, json.loads(file.read_bytes()), plain, lambda: read_events(tmp_path))


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (("merges", 0, "at"), "last week", "merges.at"),
        (("merges", 0, "state"), "half", "merges.state"),
        (("merges", 0, "removed"), None, "merges.removed"),
        (("last_audit",), "2026-12-24T10:00:00", "last_audit"),
        (("sizes", "MEMORY.md"), {"Tuesday": 5}, "sizes"),
        (("pins", 0), {"id": "a"}, "pins.file is missing"),
    ],
)
def test_the_message_names_the_field(merged, path, value, said):
    file = merged.context().folder.ledger
    file.write_bytes(plain(changed(json.loads(file.read_bytes()), path, value)))
    assert f"{file} is damaged: {said}" in merged.run("audit", expect=2).err


def test_a_spoiled_plan_is_named_or_read_as_it_was(hermes):
    """What `apply` works out again, such as a saving, is not read at all."""
    hermes.plan_everything()
    body, whole = json.loads(hermes.plan.read_bytes()), load_plan(hermes.plan)
    for path, wrong in spoiled(body):
        hermes.plan.write_bytes(plain(wrong))
        try:
            assert load_plan(hermes.plan) == whole, path
        except HygieneError as error:
            assert str(hermes.plan) in str(error)
