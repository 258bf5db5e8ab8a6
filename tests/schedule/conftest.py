"""A PATH on which the schedulers' programs are stand-ins, so that no test can reach the real ones."""

import os
import shutil
import sys

import pytest

from tests.schedule.helper import CRONTAB, DATE, PYTHON, SYSTEMCTL, program
from tests.setup.helper import make_home


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("git", "cat", "sh", "bash", "dirname", "readlink"):
        (folder / name).symlink_to(shutil.which(name))
    program(folder / "crontab", CRONTAB)
    program(folder / "systemctl", SYSTEMCTL)
    program(folder / "date", DATE, f"{os.path.realpath(sys.executable)} -S")
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def home(user_home):
    return make_home(user_home / ".hermes")


@pytest.fixture
def audit(tmp_path, monkeypatch):
    """Stands in for the job's Python: it records each call in `calls`, then runs the script `then`."""
    folder = tmp_path / "audit"
    folder.mkdir()
    (folder / "calls").touch()
    program(folder / "python", PYTHON.replace("FOLDER", str(folder)))
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    return folder
