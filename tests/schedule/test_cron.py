import os
import re
import subprocess
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from memory_hygiene.errors import UsageError
from tests.schedule.helper import AWKWARD, calls
from tests.setup.helper import make_home, run

OTHERS = b"# caf\xe9\r\nMAILTO = me\n\n  5  4 * * sun\techo 'a\x0cb' # memory-hygiene\n"
OTHERS += b"#* * * * * x # memory-hygiene nightly audit\n"


@pytest.fixture
def crontab(user_home):
    return user_home / "crontab"


def fire(line, moment, debian=True):
    """Run a line's command as cron would: a bare % ends it, and Debian's also halves doubled backslashes."""
    command = line.split(None, 5)[5]
    assert not re.search(r"(?<!\\)%", command)
    command = re.sub(r"\\([%\\])" if debian else r"\\(%)", r"\1", command)
    environment = {"PATH": os.environ["PATH"], "NOW": str(int(moment.timestamp())), "TZ": "NPT-5:45"}
    subprocess.run(["sh", "-c", command], env=environment, check=True)


def test_other_lines_stay_byte_for_byte(home, crontab, audit):
    crontab.write_bytes(OTHERS)
    assert "Installed" in run("schedule", "install").stderr
    line = run("schedule", "show").stdout.encode()
    assert crontab.read_bytes() == OTHERS + line
    crontab.write_bytes(line + OTHERS + line)
    assert "Replaced" in run("schedule", "install", home).stderr
    assert crontab.read_bytes() == run("schedule", "show").stdout.encode() + OTHERS
    assert "Removed" in run("schedule", "remove").stderr
    assert crontab.read_bytes() == OTHERS


def test_a_second_install_writes_nothing(home, user_home, audit):
    run("schedule", "install")
    (user_home / "refuse-").touch()
    assert "Already" in run("schedule", "install").stderr


def test_a_last_line_without_an_end_is_not_joined(home, crontab, audit):
    crontab.write_text("@reboot x")
    run("schedule", "install")
    assert crontab.read_text().startswith("@reboot x\n*/15 ")


def test_looking_changes_nothing(home, crontab, audit):
    assert "--new-only --state-dir /" in run("schedule", "install", "--dry-run").stdout
    for command in ("show", "remove"):
        result = run("schedule", command)
        assert (result.stdout, result.stderr) == ("", "No nightly audit is installed.\n")
    assert not crontab.exists()


@pytest.mark.parametrize("flag", ["-l", "-"])
def test_a_failing_crontab_is_not_taken_for_an_empty_one(home, user_home, crontab, audit, flag):
    crontab.write_bytes(OTHERS)
    (user_home / f"refuse{flag}").write_text("You are not allowed\nto use this program")
    with pytest.raises(UsageError, match="not allowed to use"):
        run("schedule", "install")
    assert crontab.read_bytes() == OTHERS


def test_what_cron_could_not_run_is_refused(home, crontab, programs, audit):
    with pytest.raises(UsageError, match="too long"):
        run("schedule", "install", "--state-dir", "/long" * 200)
    with pytest.raises(UsageError, match="--with hermes"):
        run("schedule", "install", "--deliver", "telegram")
    crontab.write_text('SHELL="/usr/bin/fish"\n')
    with pytest.raises(UsageError, match="POSIX"):
        run("schedule", "install")
    (programs / "crontab").unlink()
    with pytest.raises(UsageError, match="cannot run crontab"):
        run("schedule", "install")


@pytest.mark.parametrize("debian", [True, False])
def test_awkward_paths_arrive_whole(tmp_path, crontab, audit, monkeypatch, debian):
    home = make_home(tmp_path / AWKWARD)
    monkeypatch.setenv("HERMES_HOME", f"/{AWKWARD}")
    run("schedule", "install", home, "--state-dir", "/a b")
    fire(crontab.read_text(), datetime(2027, 1, 1, 0, 30, tzinfo=UTC), debian)
    assert calls(audit)[2:] == ["audit", str(home), "--new-only", "--state-dir", "/a b", f"HERMES_HOME=/{AWKWARD}"]


def test_one_tick_a_day_runs_the_audit_even_when_late(home, crontab, audit):
    run("schedule", "install")
    ran = []
    for minutes in [*range(0, 24 * 60, 15), 29, 44]:
        (audit / "calls").write_text("")
        fire(crontab.read_text(), datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=minutes))
        ran += [minutes] * calls(audit).count("audit")
    assert ran == [30, 44]


@pytest.mark.parametrize("zone", ["America/St_Johns", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Chatham"])
def test_a_tick_falls_on_half_past_midnight_utc_all_year(home, audit, zone):
    minute, *rest = run("schedule", "install", "--dry-run").stdout.split()[:5]
    nights = [datetime(2027, 1, 1, 0, 30, tzinfo=UTC) + timedelta(days) for days in range(365)]
    assert rest == ["*"] * 4
    assert {night.astimezone(ZoneInfo(zone)).minute % int(minute.removeprefix("*/")) for night in nights} == {0}
