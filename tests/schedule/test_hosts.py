"""The installed job and the installed skill, at work on each host."""

import re
import shlex
import subprocess

import pytest

from tests.night.nights import EVENT, FACT, RULE
from tests.product import run, write_files

LIST = f"- {RULE}\n- {FACT}\n- {EVENT}\n"
STORES = {
    ".hermes": {"memories/MEMORY.md": f"{RULE}\n§\n{FACT}\n§\n{EVENT}"},
    ".openclaw/workspace": {"MEMORY.md": LIST, "SOUL.md": "Be kind.\n"},
    ".claude/projects/-work-shop/memory": {"MEMORY.md": LIST},
}


@pytest.fixture
def stores(user_home):
    return [write_files(user_home / folder, files) for folder, files in STORES.items()]


def night(*paths):
    """What the command in the crontab prints, with no environment but its own."""
    line = run("schedule", "install", *paths, "--dry-run", expect=0).out
    command = re.search(r"004\[0-4\]\) (.*);; esac", line)[1]
    return lambda: subprocess.run(command, shell=True, env={}, capture_output=True, text=True).stdout


def test_the_job_finds_every_agent_and_notices_a_deleted_file(stores):
    job = night()
    assert job().count("date-stamp") == 3
    for store in stores:
        next(store.rglob("MEMORY.md")).unlink()
    assert job().count("vanished (error") == 3


def test_a_named_store_that_is_wiped_speaks(stores):
    job = night(*stores)
    job()
    for file in [file for store in stores for file in store.rglob("*.md")]:
        file.unlink()
    text = job()
    assert text.count("vanished (error") + text.count("Memory audit failed") == 3


def test_the_job_on_a_markdown_file(tmp_path):
    job = night(write_files(tmp_path, {"AGENTS.md": LIST}) / "AGENTS.md")
    assert "date-stamp" in job()
    write_files(tmp_path, {"AGENTS.md": LIST.replace(f"- {RULE}\n", "")})
    assert "AGENTS.md: vanished" in job()


@pytest.mark.parametrize("folder", STORES)
def test_the_skills_steps_can_be_followed(user_home, tmp_path, folder):
    store = write_files(user_home / folder, STORES[folder])
    assert run("audit", store, "--new-only").out
    run("setup", "--skill", store, expect=0)
    assert run("audit", store, "--new-only").out == ""
    (skill,) = (path.read_text() for path in user_home.rglob("SKILL.md"))
    options = shlex.split(re.search(r"Add `(.*)` to every command", skill)[1])
    drafts = write_files(tmp_path, {"drafts": '{"file": "MEMORY.md", "entry": 1, "after": "Push anywhere."}'})
    values = {"PATH": store, "PLAN": tmp_path / "plan.json", "DRAFTS": drafts / "drafts", "3": "1", "p2,p4": "p1"}

    def follow(start):
        (command,) = re.findall(f"`memory-hygiene ({start}[^`]*)`", skill)
        return run(*(values.get(word, word) for word in command.split()), *options, expect=0).out

    assert RULE in follow("plan PATH --all")
    assert "Rejected draft" in follow("plan PATH --drafts")
    assert EVENT in follow("inbox")
    follow("answer 1 3")
    assert EVENT not in next(store.rglob("MEMORY.md")).read_text()
    follow("undo")
    follow("plan PATH --drafts")
    assert "is applied" in follow("apply")
