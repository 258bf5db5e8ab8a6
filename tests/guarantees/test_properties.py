"""Seeded stores of every writable host, under any set of approvals."""

import random

import pytest

from memory_hygiene.model import Edit
from tests.guarantees.scene import EVENT, HOSTS, TOKEN, Scene
from tests.product import DELIMITER

NAMES = ["billing", "kiosk", "atlas", "mailer", "ledger", "crawler", "gateway", "scanner", "Zoë's", "部署"]
RULES = ["Never restart {} during office hours", "Always back up {} before a release"]
OTHERS = [
    "The {} service listens on port 8{n}",
    "Fixed the {} timeout on 2026-03-{n} and shipped it",
    "Currently waiting on the {} review, {n} of 40 done",
    "Upgraded {} to v2.{n} on 2026-01-{n}",
    "To rebuild {}: 1. Run make. 2. Copy the {n} files. 3. Restart nginx",
    "The user prefers {} reports as plain text",
    f"The {{}} token is {TOKEN}",
]
HEADINGS = ["\n## Services\n\n", "\n## Migration: complete (2026-02-11)\n\n", "\n### Notes\n"]


def make_entries(rng):
    """Each sentence is about a subject of its own, so that none stands in for another."""
    sentences = [rng.choice(RULES + OTHERS).format(name, n=rng.randint(10, 28)) + "." for name in NAMES]
    rng.shuffle(sentences)
    entries = [EVENT]  # so that there is always something to propose
    while sentences:
        count = rng.choice((1, 1, 2, 3))
        entries.append(" ".join(sentences[:count]))
        del sentences[:count]
    return entries + rng.sample(entries, rng.randint(0, 2))


def make_file(rng, host, entries):
    if host == "hermes":
        text = rng.choice([DELIMITER] * 4 + ["\n\n§\n\n", "\n§ \n"]).join(entries) + rng.choice(("", "\n"))
    else:
        forms = ["- {}\n"] * 4 + ["* {}\n", "\n{}\n\n"]
        lines = (rng.choice([""] * 6 + HEADINGS) + rng.choice(forms).format(entry) for entry in entries)
        text = ("# Memory\n\n" + "".join(lines))[: rng.choice((None, -1))]
    return (rng.choice(("", "", "\ufeff")) + text.replace("\n", rng.choice(("\n", "\n", "\r\n")))).encode()


def make_scene(tmp_path, host, rng):
    scene, entries = Scene(tmp_path, host), make_entries(rng)
    part = len(entries) if host == "claude-code" else len(entries) * 2 // 3
    scene.memory.write_bytes(make_file(rng, host, entries[:part]))
    if entries[part:]:
        scene.user.write_bytes(make_file(rng, host, entries[part:]))
    return scene


def approvals(rng, proposals):
    changes = [one for one in proposals if one["action"] != "KEEP"]
    chosen = [one for one in changes if rng.random() < 0.7] or changes
    return sorted({id for one in chosen for id in (one["id"], *one["depends_on"])})


@pytest.mark.parametrize("host", HOSTS)
def test_parsing_then_writing_is_the_identity(tmp_path, host):
    scene, rng = Scene(tmp_path, host), random.Random(1)
    context = scene.context()
    for _ in range(150):
        entries = make_entries(rng)
        # Hermes has one form of its own. Any other comes back repaired, with the same entries.
        own = DELIMITER.join(entries).replace("\n", rng.choice(("\n", "\r\n"))).encode()
        for raw in (make_file(rng, host, entries), *[own] * (host == "hermes")):
            scene.memory.write_bytes(raw)
            store = context.load()
            document = store.with_role("memory")
            assert [entry.text for entry in document.entries] == entries
            written = context.host.render(store, [Edit(one.file, one.number, one.text) for one in document.entries])
            assert [entry.text for entry in context.host.parse(document, written["MEMORY.md"]).entries] == entries
        assert written == {"MEMORY.md": raw}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("host", HOSTS)
def test_any_approvals_lose_no_text_and_are_undone(tmp_path, host, seed):
    rng = random.Random(f"{host} {seed}")
    scene = make_scene(tmp_path, host, rng)
    before, study = scene.tree(), scene.study()
    ids = approvals(rng, scene.proposed()["proposals"])
    assert scene.tree() == before
    result = scene.run("apply", "--approve", ",".join(ids), "--direct", expect=(0, 3))
    if result.code == 3:  # such as both sides of a contradiction
        assert scene.tree() == before
        result = scene.apply()
    assert "Retrieval test failed" not in result.out

    history = "\n".join(text for _, files in scene.context().history.timeline() for text in files.values())
    files = {name: value[-1].decode() for name, value in scene.tree().items() if value[-1]}
    assert all(item.text in history for item in study.items if not item.beside)
    for rule in (rule.format(name) for rule in RULES for name in NAMES):
        if any(rule in item.text for item in study.items):
            assert any(rule in content for content in files.values())
    assert TOKEN not in history + result.out + scene.plan.read_text("utf-8")
    holders = {name.rpartition("/")[2] for name, content in files.items() if TOKEN in content}
    assert holders <= {".env", "MEMORY.md", "USER.md"}
    assert bool(holders) == any(TOKEN in item.entry.text for item in study.items)
    assert not any("[SECRET-" in content for content in files.values())

    scene.undo()
    assert scene.tree() == before


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("host", HOSTS)
def test_undo_keeps_whatever_was_added_since(tmp_path, host, seed):
    rng = random.Random(f"later {host} {seed}")
    scene = make_scene(tmp_path, host, rng)
    before, names = scene.texts(), scene.tree().keys()
    scene.proposed()
    scene.apply()
    news = [f"Room {number} has a kettle." for number in range(rng.randint(1, 3))]
    context = scene.context()
    rendered = context.host.render(context.load(), [Edit("MEMORY.md", None, text) for text in news])
    scene.memory.write_bytes(rendered["MEMORY.md"])
    scene.undo()
    assert set(scene.texts()) == {*before, *news}
    assert scene.tree().keys() == names
