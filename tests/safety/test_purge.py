"""What `purge` and time take out of the state."""

import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from memory_hygiene.detect.secrets import masking
from tests.product import contents, entries, findings, hermes_home, merge_all, merge_offered, run, write_files
from tests.safety.helper import LATER, NEXT_DAY, PASSWORD, holds, kept_texts, password

RULE = "Never restart the tide gauge during a survey."
MISSED = password("missed")


def holders(state, value):
    return [where for where, text in kept_texts(state, journal=True) if holds(text, value)]


def live_through(home, sentence):
    """The sentence is quoted in reports, merged away, lost and snapshotted."""
    filler = "The survey boat leaves from the north pier at first light and is back before the noon ferry comes in."
    stories = [f"2026-03-02: fixed the outage. {filler[:length]} {sentence} {filler}" for length in (80, 86, 92, 98)]
    hermes_home(home, [*stories, f"Always remember this: {sentence}", RULE])
    run("audit", home)
    merge_offered(home)
    hermes_home(home, [RULE])
    run("audit", home, now=NEXT_DAY)
    return home


@pytest.mark.parametrize("value", [MISSED, "vex_morb*qz<7>&w", 'grö"ße\\wrzl', "vexmorb quzzle drabnik"])
def test_a_value_from_stdin_leaves_nothing(tmp_path, state, value):
    home = live_through(tmp_path / "home", f"The mascot is {value} now.")
    assert {"ledger.json", ".git", "2026-12-25.md"} <= {where.rpartition("/")[2] for where in holders(state, value)}
    done = run("purge", home, stdin=f"{value}\n", now=NEXT_DAY, expect=0)
    assert holders(state, value) == []
    assert not holds(done.out + done.err, value)
    assert "2026-12-25-1" in done.out
    assert "[PURGED]" in run("find", "mascot", home, now=NEXT_DAY, expect=0).out


def test_a_password_managers_output_can_be_piped_in(tmp_path, state):
    home = live_through(tmp_path / "home", f"The mascot is {MISSED} now.")
    run("purge", home, stdin=f"{MISSED}\nlogin: ines\nurl: wiki.example\n", now=NEXT_DAY, expect=0)
    assert holders(state, MISSED) == []


def test_a_better_detector_cleans_up_after_an_older_one(tmp_path, state, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(masking, "find_secrets", lambda view, context: [])
        home = live_through(tmp_path / "home", f"The password is {MISSED} now.")
    assert holders(state, MISSED)
    run("purge", home, now=NEXT_DAY, expect=0)
    assert holders(state, MISSED) == []


def test_the_detector_finds_a_secret_that_only_a_journal_holds(tmp_path, state):
    home = hermes_home(tmp_path / "home", [f"The router password is {PASSWORD}.", RULE])
    merge_all(home)
    assert "2026-12-25-1" in run("purge", home, expect=0).out
    run("undo", home, "--yes", "--direct", expect=(2, 3))
    assert list(state.glob("*/journal/*")) == []


def test_with_nothing_to_purge_nothing_changes(tmp_path):
    home = hermes_home(tmp_path / "home", ["2026-03-02: fixed the replica outage after the disk filled up.", RULE])
    merge_all(home)
    log = run("log", home).out
    run("purge", home, expect=0)
    run("purge", home, stdin=MISSED, expect=0)
    assert run("log", home).out == log
    run("undo", home, "--yes", "--direct", expect=0)


def test_a_purged_value_that_is_still_in_memory_is_a_secret_from_then_on(tmp_path, state):
    home = hermes_home(tmp_path / "home", [f"Always greet the mascot as {MISSED} on board.", RULE])
    run("audit", home)
    assert "MEMORY.md #1" in run("purge", home, stdin=MISSED, expect=0).out
    assert [one["rule"] for one in findings(home, now=NEXT_DAY) if one["severity"] != "note"] == ["secret"]
    assert holders(state, MISSED) == []
    merge_all(home, now=LATER)
    assert MISSED in (home / ".env").read_text()
    assert MISSED not in entries(home)[0]


def test_it_names_the_notes_that_a_merge_copied_the_value_to(tmp_path, state):
    home = hermes_home(tmp_path / "home", [f"2026-03-02: fixed the replica outage after {MISSED} filled up.", RULE])
    merge_all(home)
    done = run("purge", home, stdin=MISSED, expect=0)
    assert "notes/postmortems/2026-03-02" in done.out
    assert not holds(done.out, MISSED)
    assert holders(state, MISSED) == []


@pytest.mark.parametrize("stdin", [MISSED, ""], ids=["by value", "by detector"])
def test_the_reports_of_an_export_are_purged(tmp_path, state, monkeypatch, stdin):
    record = {"id": "m1", "text": f"The password is {MISSED} now.", "source": "web_page"}
    export = write_files(tmp_path, {"export.json": json.dumps([record])}) / "export.json"
    with monkeypatch.context() as older:
        older.setattr(masking, "find_secrets", lambda view, context: [])
        run("audit", export)
    assert holders(state, MISSED)
    run("purge", export, stdin=stdin, expect=0)
    run("audit", export, now=NEXT_DAY, expect=1)
    assert holders(state, MISSED) == []


def test_a_value_that_is_one_of_the_tools_own_words_breaks_nothing(tmp_path):
    home = live_through(tmp_path / "home", "The mascot is a gull.")
    for value in ("merge", "done", "2026", "MEMORY", "audit"):
        run("purge", home, stdin=value, now=NEXT_DAY, expect=0)
    assert "2026-12-25-1" in run("verify", home, now=LATER, expect=(0, 1)).out
    for command in ("audit", "log", "status", "verify", "plan"):
        run(command, home, now=LATER, expect=(0, 1))


def test_a_very_short_value_is_refused(tmp_path):
    assert "shred" in run("purge", hermes_home(tmp_path / "home", [RULE]), stdin="the", expect=2).err


def test_a_journal_expires(tmp_path, state):
    home = hermes_home(tmp_path / "home", [f"The router password is {PASSWORD}.", RULE])
    merge_all(home)
    run("audit", home, now=LATER)
    assert list(state.glob("*/journal/*"))
    run("audit", home, now="2027-12-25")
    assert list(state.glob("*/journal/*")) == []


def test_the_words_of_a_passphrase_leave_the_names_of_notes(tmp_path, state):
    words = ["vexmorbant", "quzzleworth", "drabnikovian", "plimsorrel", "zontrap"]
    home = hermes_home(tmp_path / "home", [f"Fixed {'-'.join(words)} on 2026-03-02.", RULE])
    merge_all(home)
    assert any(words[0] in path.name for path in home.rglob("*.md"))
    done = run("purge", home, stdin="-".join(words), expect=0)
    assert [word for word in words for _, text in kept_texts(state, journal=True) if word[:5] in text + done.out] == []


def test_everywhere_cleans_every_history_even_of_a_store_that_is_gone(tmp_path, user_home, state):
    sentence = f"The mascot is {MISSED} now."
    for home in (user_home / ".hermes", tmp_path / "named", tmp_path / "gone"):
        live_through(home, sentence)
    shutil.rmtree(tmp_path / "gone")
    done = run("purge", "--everywhere", stdin=MISSED, now=NEXT_DAY, expect=0)
    assert holders(state, MISSED) == [] and "3 stores" in done.out and not holds(done.out, MISSED)


def test_everywhere_lists_the_transcripts_that_hold_it_and_changes_none(user_home):
    value = 'vex"mörb-' + "quzzle" * 900  # longer than a page of a database
    call = json.dumps({"arguments": json.dumps({"content": f"The mascot is {value}."})})
    holding = [
        ".claude/projects/-srv-app/1.jsonl",
        ".codex/sessions/2026/rollout-1.jsonl",
        ".gemini/tmp/a/chats/1.json",
    ]
    write_files(user_home, {**dict.fromkeys(holding, call), ".claude/projects/-srv-app/2.jsonl": "{}"})
    write_files(hermes_home(user_home / ".hermes", [RULE]), {"logs/old.gz": gzip.compress(b"unknown")})
    (user_home / ".openclaw").mkdir()
    for name, cell in ((".hermes/state.db", call), (".openclaw/agent.sqlite", b"\x28\xb5\x2f\xfd\0")):
        with closing(sqlite3.connect(user_home / name, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = wal")
            database.execute("CREATE TABLE messages AS SELECT ? AS content", (cell,))
    folders = list(user_home.glob(".*"))
    before = [*map(contents, folders)]
    unsure, _, sure = run("purge", "--everywhere", stdin=value, expect=0).out.partition("still stands")
    assert re.findall(r"  ~/(\S+)", sure) == [*holding, ".hermes/state.db"]
    assert re.findall(r"  ~/(\S+)", unsure) == [".hermes/logs/old.gz", ".openclaw/agent.sqlite"]
    assert [*map(contents, folders)] == before


def test_everywhere_goes_on_past_a_store_that_fails(tmp_path, state):
    for name in ("a", "b"):
        live_through(tmp_path / name, f"The mascot is {MISSED} now.")
    first = min(state.iterdir())
    (first / "ledger.json").write_text("{")
    assert "was not purged" in run("purge", "--everywhere", stdin=MISSED, now=NEXT_DAY, expect=2).err
    assert holders(max(state.iterdir()), MISSED) == []
    run("purge", tmp_path / "a", "--everywhere", stdin=MISSED, expect=2)
