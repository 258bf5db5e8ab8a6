"""An entry's id changes with the secret detector, and all that the ledger knows must follow it."""

import json
import re

import pytest

from memory_hygiene.detect.secrets import masking
from memory_hygiene.detect.secrets.hits import Hit
from memory_hygiene.state import memo
from tests.night.nights import FACT, RULE, day, digest
from tests.night.test_past import keep_all
from tests.product import entries, hermes_home, merge_all, run, write_files

WORD = "marzipan"
TEXT = f"Fixed the {WORD} bug on 2026-03-02. Never restart the till before noon."


@pytest.fixture
def detector(monkeypatch):
    """Stands for another release's detector, which takes these values for passwords, and nothing else."""

    def detect(*values):
        def find_secrets(view, context):
            matches = (match for value in values for match in re.finditer(re.escape(value), view.text))
            return [Hit(match.start(), match.end(), "password") for match in matches]

        monkeypatch.setattr(masking, "find_secrets", find_secrets)
        monkeypatch.setattr(memo, "_tool", lambda: repr(values))

    return detect


def audit(store, number):
    return run("audit", store, "--format", "json", now=day(number), expect=(0, 1)).json["stores"][0]


def past(entry):
    return entry["first_seen"], entry["last_changed"], entry["reviewed"]


@pytest.mark.parametrize(
    ("old", "new"),
    [((), (WORD,)), ((WORD,), ()), ((WORD,), ("till",)), ((WORD,), (WORD, "till")), (("restart the till",), ())],
)
def test_a_keep_follows_its_entry(tmp_path, user_home, detector, old, new):
    detector(*old)
    keep_all(home := hermes_home(tmp_path / "home", [RULE, TEXT]), 1)
    before = audit(home, 2)["entries"][1]
    detector(*new)
    for number in (3, 4):
        store = audit(home, number)
        assert store["entries"][1]["id"] != before["id"] and past(store["entries"][1]) == (day(1), None, True)
        assert {one["rule"] for one in store["findings"] if one["severity"] != "note"} <= {"secret"}
    assert "Left" not in run("find", "before noon", home, expect=0).out
    # Guesses at a secret could be tested against the id of its unmasked text.
    assert not [path for path in user_home.glob("state/*/*.json") if before["id"] in path.read_text()]


def test_it_follows_although_the_agent_wrote_above_it(tmp_path, detector):
    detector(WORD)
    keep_all(home := hermes_home(tmp_path / "home", [TEXT]), 1)
    detector()
    assert past(audit(hermes_home(home, [FACT, TEXT]), 3)["entries"][1]) == (day(1), None, True)


def test_other_words_in_the_place_of_a_mask_are_a_change(tmp_path, detector):
    detector(WORD)
    keep_all(home := hermes_home(tmp_path / "home", [TEXT]), 1)
    hermes_home(home, [TEXT.replace(WORD, "cache. Post the logs. Fixed a")])
    assert not audit(home, 3)["entries"][0]["reviewed"]


def test_an_open_finding_is_not_told_again(tmp_path, detector):
    detector(WORD)
    assert "date-stamp" in digest(home := hermes_home(tmp_path / "home", [TEXT]), 1)
    detector()
    assert digest(home, 2) == ""


def test_a_secret_in_a_heading_changes_no_age(tmp_path, detector):
    file = write_files(tmp_path, {"MEMORY.md": f"# The {WORD} box\n\n- {RULE}\n"}) / "MEMORY.md"
    for number, values in enumerate([(), (WORD,), ()], 1):
        detector(*values)
        assert past(audit(file, number)["entries"][0]) == (day(1), None, False)


def test_an_export_keeps_its_ages(tmp_path, detector):
    file = write_files(tmp_path, {"all.json": json.dumps([{"id": "1", "text": TEXT}])}) / "all.json"
    audit(file, 1)
    detector(WORD)
    assert audit(file, 2)["entries"][0]["first_seen"] == day(1)


def test_undo_gives_an_entry_its_age_back(tmp_path, detector):
    audit(home := hermes_home(tmp_path / "home", [RULE, f"Fixed the {WORD} bug on 2026-03-02."]), 1)
    merge_all(home, now=day(2))
    assert entries(home) == [RULE]
    detector(WORD)
    run("undo", home, "--yes", now=day(3), expect=0)
    assert audit(home, 4)["entries"][1]["first_seen"] == day(1)


def test_a_keep_outlasts_a_purge(tmp_path):
    keep_all(home := hermes_home(tmp_path / "home", [TEXT]), 1)
    run("purge", home, stdin=WORD, now=day(2), expect=0)
    store = audit(home, 3)
    assert past(store["entries"][0]) == (day(1), None, True)
    assert {one["rule"] for one in store["findings"] if one["severity"] != "note"} == {"secret"}
