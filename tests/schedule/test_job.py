import subprocess
import sys
from pathlib import Path

import pytest

from memory_hygiene.config import Config, load_config
from memory_hygiene.errors import HygieneError
from memory_hygiene.schedule.job import build_job
from tests.setup.helper import make_home

STATE = Path("/state")


def test_paths_are_absolute_and_each_store_is_named_once(home, monkeypatch):
    monkeypatch.chdir(home)
    Path("c.toml").touch()
    job = build_job([".", "memories/MEMORY.md", "anthropic:x"], None, load_config(Path("c.toml")), STATE)
    assert job.command == (
        sys.executable, "-m", "memory_hygiene", "audit", str(home), "anthropic:x", "--new-only",
        "--state-dir", "/state", "--config", str(home / "c.toml"),
    )  # fmt: skip
    assert "ANTHROPIC_API_KEY" in job.remarks[0]


def test_a_symlink_is_followed_each_night_not_once(tmp_path):
    (tmp_path / "monday.json").write_text("[]")
    (tmp_path / "latest.json").symlink_to("monday.json")
    assert str(tmp_path / "latest.json") in build_job([str(tmp_path / "latest.json")], None, Config(), STATE).command


def test_places_are_carried_and_credentials_are_not(home, monkeypatch, programs):
    monkeypatch.chdir(home)
    for name in ("TIKTOKEN_CACHE_DIR", "OPENCLAW_PROFILE", "OPENCLAW_GATEWAY_TOKEN", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "x")
    assert build_job([], None, Config(), STATE).environment == {
        "HOME": str(home.parent),
        "PATH": f"{programs}:/usr/bin:/bin",
        "PYTHONSAFEPATH": "1",
        "TIKTOKEN_CACHE_DIR": str(home / "x"),
        "OPENCLAW_PROFILE": "x",
    }


def test_the_real_audit_speaks_once_in_a_bare_environment(home, user_home):
    (home / "memories" / "USER.md").write_text("Likes tea. " * 200)
    (home / "json.py").write_text("raise SystemExit(9)")
    command = build_job([], None, Config(), user_home / "state").shell()
    first, second = (subprocess.run(command, shell=True, env={}, cwd=home, capture_output=True) for _ in range(2))
    assert (first.returncode, first.stderr) == (1, b"") and b"over-ceiling" in first.stdout
    assert (second.stdout, second.stderr) == (b"", b"")


@pytest.mark.parametrize("name", ["a\nb", "a\rb", "a\x1bb"])
def test_control_characters_are_refused(tmp_path, name):
    with pytest.raises(HygieneError, match="cannot be scheduled"):
        build_job([str(make_home(tmp_path / name))], None, Config(), STATE)


def test_a_job_that_could_not_work_is_refused(tmp_path, programs):
    with pytest.raises(HygieneError, match="found no memory"):
        build_job([], None, Config(), STATE)
    with pytest.raises(HygieneError, match="does not exist"):
        build_job([str(tmp_path / "missing")], None, Config(), STATE)
    (programs / "git").unlink()
    with pytest.raises(HygieneError, match="Install git"):
        build_job([str(make_home(tmp_path / "home"))], None, Config(), STATE)
