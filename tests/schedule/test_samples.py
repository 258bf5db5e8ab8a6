"""The files in cron/, and the wrapper that the crontab sample calls."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from memory_hygiene.schedule.cron import line_for
from memory_hygiene.schedule.hermes_script import script_text
from memory_hygiene.schedule.job import Job
from memory_hygiene.schedule.systemd import TIMER_TEXT, service_text
from tests.schedule.helper import program

ROOT = Path(__file__).parents[2]
STATE = "/home/me/.local/state/memory-hygiene"
JOB = Job(
    ("/opt/memory-hygiene/.venv/bin/python", "-m", "memory_hygiene", "audit", "--new-only", "--state-dir", STATE),
    {"HOME": "/home/me", "PATH": "/usr/bin:/bin", "PYTHONSAFEPATH": "1"},
    Path(STATE),
)
SAMPLES = {
    "crontab": line_for("/opt/memory-hygiene/scripts/memory_audit.sh --new-only"),
    "memory-hygiene.service": service_text(JOB),
    "memory-hygiene.timer": TIMER_TEXT,
    "memory-hygiene.sh": script_text(JOB, None),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_is_what_install_writes(name):
    assert SAMPLES[name] in (ROOT / "cron" / name).read_text()


@pytest.mark.parametrize(
    ("variables", "paths"),
    [
        ({}, []),
        ({"USER": "kim"}, []),
        ({"USER": "/no/such/USER.md"}, []),
        ({"USER": "USER.md", "MEMORY": "/a b/MEMORY.md"}, ["/a b/MEMORY.md", "./USER.md", "--user-file", "./USER.md"]),
        ({"MEMORY": "~/m.md", "HOME": "/h"}, ["/h/m.md"]),
        ({"MEMORY": "-m.md"}, ["./-m.md"]),
    ],
)
def test_the_wrapper_in_a_bare_environment(tmp_path, variables, paths):
    scripts = tmp_path / "check out"
    scripts.mkdir()
    shutil.copy(ROOT / "scripts/memory_audit.sh", scripts)
    program(scripts / "run", 'command -v git >/dev/null && printf "%s\\n" "$@"; exit 1')
    os.symlink("check out/memory_audit.sh", tmp_path / "link")
    (tmp_path / "kim").touch()
    (tmp_path / "USER.md").touch()
    result = subprocess.run(
        [tmp_path / "link", "--x", "y z"], env=variables, cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, result.stdout.splitlines()) == (1, ["audit", *paths, "--x", "y z"])
