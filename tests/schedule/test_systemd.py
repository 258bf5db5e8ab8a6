import shutil
import subprocess
import sys

import pytest

from memory_hygiene.errors import UsageError
from tests.schedule.helper import AWKWARD
from tests.setup.helper import make_home, run

ANALYZE = shutil.which("systemd-analyze")
INSTALL = ("schedule", "install", "--with", "systemd")


@pytest.fixture
def units(user_home):
    return user_home / ".config/systemd/user"


def test_install_show_remove(home, user_home, units, audit):
    preview = run(*INSTALL, "--dry-run").stdout
    assert "00:30:00 UTC" in preview and "Persistent=true" in preview and not units.exists()
    assert "Installed" in run(*INSTALL).stderr and "Already" in run(*INSTALL).stderr
    assert run("schedule", "show").stdout == preview
    assert run("schedule", "show", "--with", "cron").stdout == ""
    run("schedule", "remove")
    log = (user_home / "systemctl").read_text().splitlines()
    assert log[:2] == ["--user daemon-reload", "--user enable --now memory-hygiene.timer"]
    assert "--user disable --now memory-hygiene.timer" in log and not list(units.iterdir())


def test_a_failed_install_leaves_what_was_there(home, user_home, units, audit):
    (user_home / "refuse").touch()
    with pytest.raises(UsageError, match="connect to bus"):
        run(*INSTALL)
    assert not list(units.iterdir())
    (user_home / "refuse").unlink()
    run(*INSTALL)
    before = run("schedule", "show").stdout
    (user_home / "refuse").touch()
    with pytest.raises(UsageError):
        run(*INSTALL, "--state-dir", "/other")
    assert run("schedule", "show").stdout == before + "\n# The timer is not running. Install it again.\n"


def test_a_broken_cron_does_not_keep_the_timer_from_being_removed(home, user_home, units, audit):
    run(*INSTALL)
    (user_home / "refuse-l").write_text("not allowed")
    with pytest.raises(UsageError, match="crontab"):
        run("schedule", "remove")
    assert not list(units.iterdir())


def test_quoting(home, audit, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", "/a $b%")
    text = run(*INSTALL, "--dry-run", "--state-dir", '/a "b" $c 5% \\').stdout
    assert 'Environment="HERMES_HOME=/a $b%%"\n' in text
    assert r'--state-dir "/a \"b\" $$c 5%% \\" --fail-on never' in text


@pytest.mark.skipif(not ANALYZE, reason="needs systemd-analyze")
@pytest.mark.parametrize("name", ["plain", "a b%", AWKWARD])
def test_systemd_accepts_the_units(tmp_path, units, audit, monkeypatch, name):
    home = make_home(tmp_path / name)
    monkeypatch.setattr(sys, "executable", str(shutil.copy(audit / "python", home)))
    run(*INSTALL, home)
    result = subprocess.run([ANALYZE, "verify", *units.iterdir()], capture_output=True, text=True)
    assert result.returncode == 0 and "memory-hygiene" not in result.stderr, result.stderr
