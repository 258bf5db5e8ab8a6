import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.schedule.hermes_script import cron_expression
from tests.schedule.helper import AWKWARD, calls, program
from tests.setup.helper import make_home, run

INSTALL = ("schedule", "install", "--with", "hermes")
SCRIPT = "scripts/memory-hygiene.sh"
RUN_JOB = """
import json
from cron.jobs import load_jobs
from cron.scheduler import run_job
success, _, message, _ = run_job(load_jobs()[0])
print(json.dumps([success, message]))
"""


@pytest.fixture(autouse=True)
def utc(monkeypatch):
    monkeypatch.setenv("HERMES_TIMEZONE", "UTC")


def fire(home, moment=None):
    environment = {"PATH": os.environ["PATH"], "NOW": str(int(moment.timestamp())) if moment else ""}
    return subprocess.check_output(["bash", home / SCRIPT], env=environment, text=True)


def jobs(home):
    return json.loads((home / "cron/jobs.json").read_text())["jobs"]


def test_without_the_command_it_says_what_to_run(home, audit):
    assert "#!/bin/sh" in run(*INSTALL, "--dry-run").stdout and not (home / "scripts").exists()
    result = run(*INSTALL, "--deliver", "telegram")
    assert "not scheduled yet" in result.stderr
    assert result.stdout == (
        f"HERMES_HOME={home} hermes cron create '30 0 * * *' --name memory-hygiene"
        " --script memory-hygiene.sh --no-agent --deliver=telegram\n"
    )
    assert "No Hermes job" in run("schedule", "show").stdout
    (home / "cron").mkdir()
    (home / "cron/jobs.json").write_text('[{"id": "ab", "script": "memory-hygiene.sh"}, {"id": "cd"}]')
    assert run("schedule", "remove").stdout == f"HERMES_HOME={home} hermes cron remove ab\n"
    assert (home / SCRIPT).exists()


@pytest.mark.parametrize(
    ("then", "said"),
    [
        ("exit 0", ""),
        ("echo 'news %s'; exit 1", "news %s\n"),
        ("echo failed; echo private >&2; exit 2", "failed\n"),
        ("echo private >&2; exit 1", "memory-hygiene: the nightly audit did not run (exit 1)."),
    ],
)
def test_the_script_exits_0_and_speaks_only_with_news_or_a_failure(tmp_path, audit, then, said):
    home = make_home(tmp_path / AWKWARD)
    run(*INSTALL, home)
    (audit / "then").write_text(then)
    assert fire(home).partition(" Run ")[0] == said
    assert calls(audit)[3] == str(home) and calls(audit)[-3:-1] == ["--fail-on", "never"]


@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("Europe/Berlin", (3, 28)),
        ("Europe/Berlin", (10, 31)),
        ("Australia/Lord_Howe", (4, 4)),
        ("America/Nuuk", (3, 28)),
    ],
)
def test_once_a_night_while_the_clocks_change(home, user_home, audit, monkeypatch, zone, change):
    monkeypatch.delenv("HERMES_TIMEZONE")
    (home / "config.yaml").write_text(f"timezone: {zone}\n")
    (user_home / "state").mkdir()
    minutes, hours = (field.split(",") for field in run(*INSTALL).stdout.split("'")[1].split()[:2])
    (audit / "then").write_text("echo ran")
    start = datetime(2027, *change, 0, 30, tzinfo=UTC) - timedelta(2)
    moments = [(start + timedelta(minutes=15 * step)).astimezone(ZoneInfo(zone)) for step in range(4 * 96 + 1)]
    ran = [one for one in moments if str(one.minute) in minutes and str(one.hour) in hours and fire(home, one)]
    assert [one.timestamp() for one in ran] == [(start + timedelta(days)).timestamp() for days in range(5)]


def test_a_zone_without_summer_time_has_one_tick():
    assert cron_expression(ZoneInfo("Asia/Kathmandu"), datetime(2027, 1, 1, tzinfo=UTC)) == "15 6 * * *"


def test_someone_elses_script_is_left_alone(home, audit):
    (home / "scripts").mkdir()
    (home / SCRIPT).write_text("mine")
    with pytest.raises(RefusedError):
        run(*INSTALL)
    run("schedule", "remove")
    assert (home / SCRIPT).read_text() == "mine"


def test_a_command_that_fails_with_status_0_is_found_out(home, programs, audit):
    program(programs / "hermes", "echo 'Failed to create job: no croniter'")
    with pytest.raises(UsageError, match="no croniter"):
        run(*INSTALL)


def test_it_needs_a_home(tmp_path, audit):
    (tmp_path / "a.json").write_text("[]")
    with pytest.raises(UsageError, match="no Hermes home"):
        run(*INSTALL, tmp_path / "a.json")


def test_with_the_real_hermes(tmp_path, programs, hermes_python):
    home = make_home(tmp_path / "agent")
    profile = make_home(home / "profiles/work")
    (home / "active_profile").write_text("work")
    (home / "memories/USER.md").write_text("Likes tea. " * 200)
    (programs / "hermes").symlink_to(hermes_python.with_name("hermes"))
    environment = {**os.environ, "HERMES_HOME": str(home)}

    assert "Installed" in run(*INSTALL, home).stderr
    assert "Replaced" in run(*INSTALL, home, "--deliver", "local").stderr
    assert "Already" in run(*INSTALL, home).stderr
    assert [(job["no_agent"], job["deliver"], job["next_run_at"][11:]) for job in jobs(home)] == [
        (True, "local", "00:30:00+00:00")
    ]
    assert not (profile / "cron/jobs.json").exists()
    first, second = (json.loads(subprocess.check_output([hermes_python, "-c", RUN_JOB], env=environment)) for _ in "12")
    assert first[0] and "over-ceiling" in first[1] and "tea" not in first[1]
    assert second == [True, "[SILENT]"]
    run("schedule", "remove", home)
    assert jobs(home) == [] and not (home / SCRIPT).exists()
