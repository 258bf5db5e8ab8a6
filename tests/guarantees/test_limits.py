"""Input that is too large is refused, and input that is merely large is dealt with."""

import cProfile
import json
import os
import subprocess
import sys

import pytest

from memory_hygiene.report.changes import word_diff
from memory_hygiene.stores import limits
from tests.guarantees.scene import EVENT, RULE, Scene, skill_file
from tests.product import DELIMITER, TODAY, hermes_home, merge_offered, run, write_files

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
ROOMY = "memory:\n  memory_char_limit: 9000\n"
DEEP = "[" * 200_000 + "]" * 200_000


def make_huge(path):
    path.touch()
    os.truncate(path, (64 << 20) + 1)


def test_a_huge_memory_file(scene):
    make_huge(scene.memory)
    for command in ("audit", "plan"):
        assert "over 64 MiB" in scene.run(command, expect=2).err


def test_too_many_blank_lines(tmp_path):
    assert "over 1,000,000 lines" in run("audit", write_files(tmp_path, {"a.md": "\n" * 1_000_001}), expect=2).err


def test_too_many_entries(scene):
    scene.memory.write_text("- a\n§\n" * 200_001)
    for command in ("audit", "plan"):
        assert "MEMORY.md has over 200,000" in scene.run(command, expect=2).err


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("audit", "all.json", json.dumps([{"text": "a"}] * 200_001)),
        ("audit", "all.jsonl", '{"text": "a"}\n' * 200_001),
        ("audit", "graph.json", json.dumps({"entities": [{"name": "a", "observations": ["a"] * 200_001}]})),
        ("check", "pairs.jsonl", '{"before": "a", "after": "b"}\n' * 200_001),
    ],
    ids=["records", "lines", "observations", "pairs"],
)
def test_too_many_records(tmp_path, command, name, text):
    assert f"{name} has over 200,000" in run(command, write_files(tmp_path, {name: text}) / name, expect=2).err


def test_the_limit_is_for_all_of_a_stores_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 4)
    folder = write_files(tmp_path / "notes", {"a.md": "- Tea.\n- Rye.\n", "b.md": "- Oak.\n- Elm.\n"})
    run("audit", folder, expect=0)
    assert "has over 4 entries" in run("audit", write_files(folder, {"c.md": "- Ash.\n"}), expect=2).err


def test_a_huge_or_deep_plan(hermes):
    make_huge(hermes.plan)
    assert "over 64 MiB" in hermes.refused(expect=2)
    hermes.plan.write_text(DEEP)
    assert "nested too deeply" in hermes.refused(expect=2)


@pytest.mark.parametrize(
    ("config", "why"),
    [
        (LAUGHS, "expands without bound"),
        ("[" * 200 + "]" * 200, "nested too deeply"),
        (DEEP, "config.yaml"),
        ("memory: [", "not valid YAML"),
        ("memory:\n  memory_char_limit: lots\n", "is not a limit"),
    ],
    ids=["laughs", "deep", "deeper", "invalid", "no number"],
)
def test_unusable_host_settings_stop_a_merge_but_not_the_audit_or_an_undo(hermes, config, why):
    hermes.plan_everything().apply()
    write_files(hermes.root, {"config.yaml": config})
    hermes.undo()
    audit = hermes.run("audit", "--format", "json", expect=2)
    assert why in audit.err
    assert "secret" in {finding["rule"] for finding in audit.json["stores"][0]["findings"]}
    assert why in hermes.refused(expect=2)


def test_absurd_files_around_memory_are_passed_over(tmp_path):
    files = {"cron/jobs.json": DEEP, "skills/laughs/SKILL.md": skill_file("laughs", "Look.", f"x\n{LAUGHS}")}
    scene = Scene(tmp_path, files=files)
    surroundings = scene.study().surroundings
    assert [skill.name for skill in surroundings.skills] == ["laughs", "metric"]
    assert "nested too deeply" in " ".join(surroundings.remarks)


@pytest.mark.parametrize("line", ["a" * 1_000_000, f"a{' ' * 1_000_000}b"], ids=["one letter", "spaces"])
def test_a_line_of_a_megabyte(tmp_path, line):
    """A pattern that backtracked on this would not finish at all."""
    scene = Scene(tmp_path, memory=(RULE, line, EVENT))
    assert "over-ceiling" in scene.rules()
    scene.write_plan(scene.change(EVENT, "REMOVE"))
    scene.apply()
    assert scene.memory.read_text() == RULE + DELIMITER + line


def test_an_unchanged_night_loads_no_heavy_library_and_starts_no_process(tmp_path):
    scene = Scene(tmp_path)
    (scene.root / "skills/metric/SKILL.md").unlink()
    scene.rules()
    script = """
import sys
from memory_hygiene.cli import main

sys.addaudithook(lambda event, _: event == "subprocess.Popen" and print("started a process", file=sys.stderr))
try:
    main(sys.argv[1:])
finally:
    print(*sys.modules.keys() & {"git", "yaml", "frontmatter", "charset_normalizer", "sqlite3"}, file=sys.stderr)
"""
    command = [sys.executable, "-c", script, "audit", scene.root, *scene.options, "--now", TODAY]
    night = subprocess.run(command, capture_output=True, text=True)
    assert (night.returncode, night.stderr.strip()) == (1, "")


@pytest.mark.parametrize(
    "piece",
    [
        "Repaired the lift{0} on 2026-02-03. Always lock gate{0}. ",
        "Prefers blend{0} (updated 2026-02-03). ",
        "The vault{0} password is Qw7{0}zRt4-x{0}. ",
    ],
    ids=["events", "stamps", "secrets"],
)
def test_each_further_part_of_an_entry_costs_the_same(tmp_path, piece):
    """Our own calls are counted, since a time would depend on the machine."""

    def calls(count):
        text = "".join(piece.format(100 * count + number) for number in range(count)).strip()
        home = hermes_home(tmp_path / str(count), [text, EVENT], files={"config.yaml": ROOMY})
        with cProfile.Profile() as profile:
            run("audit", home, expect=(0, 1))
            merge_offered(home)
        return sum(one.callcount for one in profile.getstats() if "memory_hygiene" in str(one.code))

    _, short, middle, long = map(calls, (5, 12, 24, 36))  # the first fills the caches
    assert long - middle < 1.1 * (middle - short)


def test_the_preview_of_a_long_entry_marks_only_what_leaves():
    before, after = (
        "".join(f"Likes blend{n}{stamp} a lot. " for n in range(150)) for stamp in (" (updated today)", "")
    )
    segments = word_diff(before, after)
    assert "".join(text for text, _ in segments) == before
    assert "".join(text for text, style in segments if style != "cut").split() == after.split()
