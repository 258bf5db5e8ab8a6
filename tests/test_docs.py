"""Runs what the README and the manual tell a reader to run."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from memory_hygiene.config import Settings
from tests.product import ROOT, contents, entries, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"))


@pytest.fixture
def home(user_home):
    return shutil.copytree(ROOT / "examples/hermes", user_home / ".hermes")


def shell(script, folder):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)


def test_the_first_screen_is_what_the_tool_prints(home):
    for step in blocks("README.md", "console")[0].split("$ memory-hygiene ")[1:]:
        command, *shown = step.splitlines()
        printed = run(*command.split(), expect=0).out.splitlines()
        assert [line for line in shown if line not in (*printed, "…")] == []


def test_the_first_commands_find_the_agent(home, tmp_path):
    """scripts/check_install tries the install, and the walk has tests of its own."""
    _, audit, merge = blocks("README.md", "sh")[0].splitlines()
    assert "Next:   memory-hygiene merge ~/.hermes" in shell(audit, tmp_path).stdout
    assert "needs a terminal" in shell(merge, tmp_path).stderr


def test_the_tour_runs_and_leaves_the_copy_as_it_was(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = shell(blocks("README.md", "sh")[1], tmp_path)
    assert done.returncode == 0, done.stderr
    assert all(said in done.stdout for said in ("is applied", "Left MEMORY.md", "is undone", "--new-only"))
    assert "</html>" in (tmp_path / "report.html").read_text("utf-8")
    assert contents(tmp_path / "demo") == contents(ROOT / "examples/hermes")


def test_the_python_example_merges(home):
    before = len(entries(home))
    subprocess.run([sys.executable, "-c", *blocks("docs/json.md", "python")], check=True, capture_output=True)
    assert len(entries(home)) < before


def test_the_sample_settings_work_and_every_key_is_listed(home, tmp_path):
    (tmp_path / "sample.toml").write_text(*blocks("docs/settings.md", "toml"))
    assert "/4000 chars" in run("audit", "--config", tmp_path / "sample.toml", "--format", "flags").out
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    assert [one.name for one in fields(Settings) if not re.search(rf"`\[?{one.name}\]?`", page)] == []


def test_every_json_field_is_listed(home):
    audit, plan = (run(command, home, "--format", "json").json for command in ("audit", "plan"))
    store = audit["stores"][0]
    objects = [audit, store, store["cost"], plan, plan["proposals"][0]]
    objects += [store[key][0] for key in ("files", "entries", "findings")]
    page = (ROOT / "docs/json.md").read_text("utf-8")
    assert [key for one in objects for key in one if f"`{key}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`|“.*?”", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
