import json
import os
import subprocess

import pytest

from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.resources import TEMPLATES
from memory_hygiene.text.vocabulary import cache_path
from tests.setup.helper import make_home, run

SKILL = "skills/memory-hygiene/SKILL.md"
CHECK = """
import json, sys
from pathlib import Path
from tools import skill_manager_tool as manager, skills_guard as guard, skills_tool
folder = Path(sys.argv[1])
text = (folder / "SKILL.md").read_text()
scan = guard.scan_skill(folder, source="community")
print(json.dumps({
    "errors": [manager._validate_name("memory-hygiene"), manager._validate_frontmatter(text),
               manager._validate_content_size(text)],
    "findings": [finding.pattern_id for finding in scan.findings],
    "allowed": guard.should_allow_install(scan)[0],
    "listed": [skill["name"] for skill in json.loads(skills_tool.skills_list())["skills"]],
}))
"""


@pytest.fixture
def home(user_home):
    return make_home(user_home / ".hermes")


def test_every_agent_gets_it_and_nothing_is_downloaded(home, user_home):
    folders = [".openclaw/workspace", ".claude/projects/-a/memory", ".claude/projects/-b/memory"]
    for folder in folders:
        (user_home / folder).mkdir(parents=True)
        (user_home / folder / "MEMORY.md").write_text("- A fact.\n")
    assert run("setup", "--skill").stderr.count("Installed") == 3
    assert f"PATH is `{home}`" in (home / SKILL).read_text()
    assert f"--state-dir {user_home / 'state'}" in (user_home / folders[0] / SKILL).read_text()
    assert "PATH is `" not in (user_home / ".claude" / SKILL).read_text()
    assert not cache_path().exists()


def test_its_own_text_is_kept_up_to_date(home, tmp_path):
    run("setup", "--skill", home / "memories" / "MEMORY.md")
    assert "up to date" in run("setup", "--skill", home).stderr
    assert "Updated" in run("setup", "--skill", home, "--state-dir", tmp_path).stderr
    assert os.listdir((home / SKILL).parent) == ["SKILL.md"]


@pytest.mark.parametrize("edit", [lambda x: x + "Mine.\n", lambda x: x.replace("Stop", "Halt"), lambda x: "Mine."])
def test_an_edit_is_never_lost(home, edit):
    run("setup", "--skill")
    original = (home / SKILL).read_text()
    (home / SKILL).write_text(edit(original))
    profile = make_home(home / "profiles" / "work")
    with pytest.raises(RefusedError, match="--force"):
        run("setup", "--skill")
    assert (home / SKILL).read_text() == edit(original) and (profile / SKILL).exists()
    assert "SKILL.md.1.bak" in run("setup", "--skill", "--force").stderr
    assert ((home / SKILL).read_text(), (home / f"{SKILL}.1.bak").read_text()) == (original, edit(original))


def test_where_there_is_no_agent(tmp_path):
    (tmp_path / "a.json").write_text("[]")
    for arguments in ([], [tmp_path / "a.json"]):
        with pytest.raises(UsageError, match="no agent"):
            run("setup", "--skill", *arguments)
    with pytest.raises(UsageError, match="Add --skill"):
        run("setup", tmp_path)


@pytest.mark.parametrize("installed", [True, False])
def test_hermes_validates_scans_and_lists_it(home, hermes_python, installed):
    run("setup", "--skill")
    folder = (home / SKILL).parent if installed else TEMPLATES / "skill"
    output = subprocess.check_output([hermes_python, "-c", CHECK, folder], env={**os.environ, "HERMES_HOME": str(home)})
    assert json.loads(output) == {"errors": [None] * 3, "findings": [], "allowed": True, "listed": ["memory-hygiene"]}
