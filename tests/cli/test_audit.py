import os
import re
import stat
import subprocess

import pytest

from tests.product import COMMAND, ROOT, TODAY, contents, findings, flagged, hermes_home, run, write_files

EVENT = "Migrated the wiki to the new server on 2026-03-02."


@pytest.fixture
def home(tmp_path):
    return hermes_home(
        tmp_path / "home", ["Use a fixed-width font.", f"Never deploy on Fridays.\n{EVENT}"], ["Likes 茶."]
    )


@pytest.fixture
def state(user_home):
    return user_home / "state"


def test_the_terminal_view_has_gauges_marked_words_the_report_and_the_next_command(home, state):
    shown = run("audit", home, expect=0).out
    assert re.search(r"MEMORY\.md █░{19} +101/2,200 +4%", shown)
    assert f"«{EVENT[:-1]}»" in shown
    assert "fixed-width" not in shown
    assert re.search(rf"Report: ~/state/\S+/reports/{TODAY}\.md\nNext: +memory-hygiene merge {home}\n$", shown)
    assert "«fixed»-width" in run("audit", home, "--notes").out


def test_many_stores_and_findings_fit_one_screen_with_errors_first(user_home):
    events = [f"Fixed bug {n} in module m{n} on 2026-03-02." for n in range(30)]
    for name in ("", *(f"profiles/{letter}" for letter in "abcd")):
        hermes_home(user_home / ".hermes" / name, events)
    hermes_home(user_home / ".hermes/profiles/d", [*events, "The deploy token is ghp_" + "a1B2c3D4e5F6" * 3])
    lines = run("audit", expect=1).out.splitlines()
    assert len(lines) <= 24 and all(line.startswith("~/.hermes") for line in lines[:5])
    assert "profiles/d MEMORY.md #31  secret" in lines[6]
    assert lines[-1] == "Next:   memory-hygiene merge"
    assert run("audit", "--all").out.count("Fixed bug 29") == 5
    report = run("audit", "--format", "markdown").out
    assert report.index("**error**") < report.index("**warning**")


def test_the_next_command_repeats_the_options_that_it_needs(home, tmp_path):
    shown = run("--state-dir", tmp_path / "my state", "audit", home, "--memory-limit", 900).out
    assert shown.endswith(f"merge {home} --memory-limit 900 --state-dir '{tmp_path}/my state'\n")


def test_flags_lists_every_hit_with_its_line(home):
    (home / "memories/USER.md").write_bytes(b"Likes caf\xe9.")
    assert run("audit", home, "--format", "flags", expect=1).out.splitlines() == [
        "[MEM] 101/2200 chars (4%)",
        "[MEM] FLAG: 1:Use a fixed-width font.",
        f"[MEM] FLAG: 4:{EVENT}",
        "[USER] 11/1375 chars (0%)",
        "[USER] WARN: not valid UTF-8",
    ]


def test_json_keeps_its_contract(home):
    data = run("audit", home, "--format", "json", expect=0).json
    assert (data["schema"], data["date"], data["tokenizer"]) == (1, TODAY, {"name": "o200k_base", "exact": False})
    [store] = data["stores"]
    assert (store["path"], store["host"], store["score"], store["judged"]) == (str(home), "hermes", 1, False)
    assert [(one["name"], one["size"], one["limit"], one["entries"]) for one in store["files"]] == [
        ("MEMORY.md", 101, 2200, 2),
        ("USER.md", 8, 1375, 1),
    ]
    assert store["entries"][0].keys() >= {"file", "entry", "id", "tokens", "source", "first_seen"}
    stamp = next(one for one in store["findings"] if one["rule"] == "date-stamp")
    wanted = {"group": "stale", "severity": "warning", "file": "MEMORY.md", "entry": 2, "line": 4, "new": True}
    assert stamp.items() >= {**wanted, "related": []}.items()
    assert "2026-03-02" in stamp["excerpt"]
    assert 0 < store["cost"]["stale_tokens"] < store["cost"]["tokens"]
    assert store["cost"]["usd_per_call"] == pytest.approx(store["cost"]["tokens"] * 3e-6)


def test_an_audit_saves_a_report_and_a_snapshot_and_leaves_the_store_alone(home, state):
    before = sorted(home.rglob("*")), contents(home)
    printed = run("audit", home, "--format", "markdown", expect=0).out
    assert (sorted(home.rglob("*")), contents(home)) == before
    [folder] = state.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert (folder / f"reports/{TODAY}.md").read_text() == printed
    assert EVENT in subprocess.check_output(["git", "-C", folder / "history", "log", "-p"], text=True)


def test_no_save_writes_nothing(home, state):
    run("audit", home, "--no-save", expect=0)
    assert not state.exists()


def test_the_report_goes_where_it_is_told(home, tmp_path):
    run("audit", home, "--report-dir", tmp_path / "reports", expect=0)
    assert EVENT in (tmp_path / f"reports/{TODAY}.md").read_text()


@pytest.mark.parametrize("part", ["memories", "memories/MEMORY.md", "memories/USER.md"])
def test_a_home_its_folder_and_its_files_are_one_store(home, part):
    stores = run("audit", home, home / part, "--format", "json").json["stores"]
    assert [store["path"] for store in stores] == [str(home)]


@pytest.mark.parametrize(
    ("flags", "rule", "code"),
    [
        (("--memory-limit", 100), "over-ceiling", 1),
        (("--memory-limit", 101), "near-ceiling", 0),
        (("--user-limit", 7), "over-ceiling", 1),
        (("--max-entry-chars", 74), "entry-length", 0),
        (("--max-entries", 1, "--strict"), "entry-count", 0),
    ],
)
def test_limit_flags(home, flags, rule, code):
    assert rule not in flagged(home)
    assert rule in flagged(home, *flags)
    run("audit", home, *flags, expect=code)


def test_fail_on_and_strict_decide_the_exit_status(home, tmp_path):
    noted = hermes_home(tmp_path / "noted", ["Use a fixed-width font."])
    assert run("audit", home, "--fail-on", "warning").code == 1
    assert run("audit", home, "--memory-limit", 5, "--fail-on", "never").code == 0
    assert run("audit", noted, "--fail-on", "warning").code == 0
    assert run("audit", noted, "--fail-on", "warning", "--strict").code == 1


@pytest.mark.parametrize(
    "word",
    [
        "fixed", "shipped", "v1.", "v2.", "v17", "postmortem", "pytest", "migrated", "rolled out", "launched",
        "deprecated", "rebuilt", "replaced", "upgraded", "audit", "version", "2026-07-02", "3 March",
        "Mar 3", "July 2026",
    ],
)  # fmt: skip
def test_every_keyword_is_at_least_a_note(tmp_path, word):
    found = findings(hermes_home(tmp_path, [f"Always mind the {word} label."]), "--no-save")
    assert {"date-stamp", "history-word"} & {one["rule"] for one in found}


@pytest.mark.parametrize("form", ["text", "flags", "markdown", "json", "sarif", "html"])
def test_memory_cannot_act_on_a_terminal(tmp_path, form):
    home = hermes_home(tmp_path, [f"\x1b]0;title\x07\x1b[2J\x9b1m\u202e {EVENT}"])
    assert not re.search("[\x1b\x07\x9b\u202e]", run("audit", home, "--format", form, expect=(0, 1)).out)


@pytest.mark.parametrize("command", [("audit", "--no-save", "--format", "json"), ("plan", "--format", "json")])
def test_the_same_input_gives_the_same_bytes_in_any_process(command, tmp_path):
    arguments = [*COMMAND, *command, ROOT / "examples/hermes", "--now", TODAY]
    outputs = {subprocess.check_output(arguments, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "123"}
    assert len(outputs) == 1


@pytest.mark.parametrize("command", ["audit", "plan", "status", "verify", "log", "undo"])
@pytest.mark.parametrize("name", ["missing", "empty", "empty/picture.png"])
def test_a_path_without_memory_is_one_line_and_exit_2(tmp_path, command, name):
    write_files(tmp_path, {"empty/picture.png": b"\x89PNG"})
    result = run(command, tmp_path / name, expect=2)
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert str(tmp_path / name) in result.err


def test_one_unreadable_store_does_not_hide_the_others(home, tmp_path):
    result = run("audit", tmp_path / "missing", home, "--memory-limit", 5, expect=2)
    assert "over-ceiling" in result.out
    assert "missing" in result.err


@pytest.mark.parametrize("flags", [("--now", "yesterday"), ("--memory-limit", "0"), ("--host", "emacs")])
def test_a_bad_flag_is_one_line_and_exit_2(home, flags):
    assert run("audit", home, *flags, now=None, expect=2).err.count("\n") == 1


def test_a_folder_that_was_audited_by_name_is_not_discovered_from_then_on(user_home):
    hermes_home(user_home / ".hermes", ["Use tabs."])
    run("audit", write_files(user_home / "projects/app/memory", {"MEMORY.md": "- Use pnpm.\n"}), expect=0)
    assert [store["host"] for store in run("audit", "--format", "json").json["stores"]] == ["hermes"]


def test_each_nights_report_is_what_a_fresh_rendering_gives(home, state):
    for day in range(1, 8):
        flags = ("--calls-per-day", 9) if day == 5 else ()
        printed = run("audit", home, "--format", "markdown", *flags, now=f"2026-12-0{day}").out
        [report] = state.glob(f"*/reports/2026-12-0{day}.md")
        assert report.read_text() == printed
        if day == 3:
            report.write_text(f"{printed}A note in the margin.")
