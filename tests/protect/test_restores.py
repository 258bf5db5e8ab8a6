"""A lost rule as a proposal."""

import json

import pytest

from tests.night.nights import RULE
from tests.product import DELIMITER, entries, findings, hermes_home, make_plan, run, write_files

TEA = "Likes green tea."
BEFORE = "2026-12-24"
PLACES = [
    f"The {name} archive is kept on shelf {number} of the basement store room, in grey boxes beside the {name} maps."
    for number, name in enumerate(["harbour", "railway", "orchard", "theatre", "brewery", "hospital"], 1)
]


def overnight(tmp_path, before, after, files=None):
    home = hermes_home(tmp_path / "home", before, files=files)
    findings(home, now=BEFORE)
    return hermes_home(home, after)


def restores(store):
    file, plan = make_plan(store)
    return file, plan, [one for one in plan["proposals"] if one["category"] == "restore"]


def vanished(store):
    return [one for one in findings(store) if one["rule"] == "vanished"]


def test_a_lost_rule_is_offered_and_never_restored_unread(tmp_path):
    home = overnight(tmp_path, [TEA, RULE], [TEA])
    file, _, (restore,) = restores(home)
    assert not restore["recommended"]
    assert restore["char_delta"] == len(DELIMITER + RULE)
    run("apply", file, "--approve", restore["id"], expect=0)
    assert entries(home) == [TEA, RULE]
    assert not vanished(home)
    run("undo", home, "--yes", expect=0)
    assert entries(home) == [TEA]


def test_keep_dismisses_this_loss_but_not_a_later_one(tmp_path):
    home = overnight(tmp_path, [TEA, RULE], [TEA])
    file, plan, (restore,) = restores(home)
    restore["action"] = "KEEP"
    file.write_text(json.dumps(plan))
    run("apply", file, "--approve", restore["id"], expect=0)
    assert entries(home) == [TEA]
    assert not vanished(home)
    findings(hermes_home(home, [TEA, RULE]))
    assert vanished(hermes_home(home, [TEA]))


def test_a_lost_clause_goes_back_into_its_entry_unless_that_has_changed(tmp_path):
    whole = f"The repository is hosted at the office. {RULE}"
    home = overnight(tmp_path, [whole], ["The repository is hosted at the office."])
    file, _, (restore,) = restores(home)
    hermes_home(home, ["The repository is hosted at the new office."])
    run("apply", file, "--approve", restore["id"], expect=3)
    hermes_home(home, ["The repository is hosted at the office."])
    run("apply", file, "--approve", restore["id"], expect=0)
    assert entries(home) == [whole]


def test_a_reversed_rule_does_not_stay_beside_the_restored_one(tmp_path):
    home = overnight(tmp_path, [TEA, RULE], [TEA, RULE.replace("Never", "Always")])
    file, _, (restore,) = restores(home)
    run("apply", file, "--approve", restore["id"], expect=0)
    assert entries(home) == [TEA, RULE]


@pytest.mark.parametrize("rule", [RULE, f"{RULE[:-1]}, whoever asks for it and however urgent they say that it is."])
def test_room_is_made_in_the_same_batch(tmp_path, rule):
    limit = len(DELIMITER.join(PLACES)) + len(rule) - 5
    config = {"config.yaml": f"memory:\n  memory_char_limit: {limit}\n"}
    home = overnight(tmp_path, [rule, *PLACES[1:]], PLACES, config)
    file, _, (restore,) = restores(home)
    assert "depends on" in run("apply", file, "--approve", restore["id"], expect=3).err
    run("apply", file, "--approve", ",".join([restore["id"], *restore["depends_on"]]), expect=0)
    assert rule in entries(home)
    assert len(DELIMITER.join(entries(home))) <= limit


def test_in_markdown_it_keeps_what_its_heading_said(tmp_path):
    text = "# Production\n\n- Runs in Frankfurt.\n{}\n# Staging\n\n- Runs in Dublin.\n"
    store = write_files(tmp_path / "notes", {"MEMORY.md": text.format(f"- {RULE}\n")})
    findings(store, now=BEFORE)
    write_files(store, {"MEMORY.md": text.format("")})
    file, _, (restore,) = restores(store)
    run("apply", file, "--approve", restore["id"], expect=0)
    assert f"Production: {RULE}" in (store / "MEMORY.md").read_text()
