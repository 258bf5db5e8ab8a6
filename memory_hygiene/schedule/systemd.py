"""The job as a systemd user timer, which catches up after sleep."""

import os
import re
import shutil
from pathlib import Path

from memory_hygiene.config import APP
from memory_hygiene.errors import HygieneError, UsageError
from memory_hygiene.schedule.base import Outcome, Scheduler, call, complaint, delete, installed, listing
from memory_hygiene.schedule.job import Job
from memory_hygiene.state.atomic import write_private
from memory_hygiene.stores.files import read_text

SERVICE, TIMER = f"{APP}.service", f"{APP}.timer"
TIMER_TEXT = """\
[Unit]
Description=Audit agent memory at 00:30 UTC

[Timer]
OnCalendar=*-*-* 00:30:00 UTC
AccuracySec=1s
Persistent=true

[Install]
WantedBy=timers.target
"""
_SERVICE_HEAD = """\
[Unit]
Description=Audit agent memory

[Service]
Type=oneshot
TimeoutStartSec=1h
"""
_PLAIN = re.compile(r"[\w/.:=@+-]+", re.ASCII)


def _quote(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return word if _PLAIN.fullmatch(word) else f'"{escaped}"'


def service_text(job: Job) -> str:
    command = job.never_failing().command
    if set(command[0]) & set("\"'\\$"):
        command = ("/usr/bin/env", *command)  # systemd allows these in an argument, but not in a program's name
    variables = "".join(f"Environment={_quote(f'{name}={value}')}\n" for name, value in job.environment.items())
    return f"{_SERVICE_HEAD}{variables}ExecStart={' '.join(_quote(word.replace('$', '$$')) for word in command)}\n"


def _systemctl(*arguments: str) -> None:
    result = call("systemctl", "--user", *arguments)
    if result.returncode:
        raise UsageError(
            f"systemctl --user {arguments[0]} failed: {complaint(result)}", "Log in as this user, or use --with cron."
        )


class Systemd(Scheduler):
    name = "systemd"

    def __init__(self) -> None:
        self._folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user")

    def _wanted(self, job: Job) -> dict[Path, str]:
        return {self._folder / SERVICE: service_text(job), self._folder / TIMER: TIMER_TEXT}

    def _present(self) -> dict[Path, str]:
        paths = (self._folder / SERVICE, self._folder / TIMER)
        return {path: text for path in paths if (text := read_text(path)) is not None}

    def preview(self, job: Job) -> str:
        return listing(self._wanted(job))

    def install(self, job: Job) -> Outcome:
        before, wanted = self._present(), self._wanted(job)
        try:
            for path, text in wanted.items():
                write_private(path, text.encode())
            _systemctl("daemon-reload")
            _systemctl("enable", "--now", TIMER)
        except HygieneError:
            # Units that stayed behind would look like a job that runs.
            for path in wanted.keys() - before.keys():
                delete(path)
            for path, text in before.items():
                write_private(path, text.encode())
            raise
        return Outcome(
            [
                installed(TIMER, listing(before) or None, listing(wanted)),
                f"Read the digest with: journalctl --user -u {SERVICE}",
                "To have it run while you are logged out: loginctl enable-linger",
            ]
        )

    def show(self) -> str | None:
        present = self._present()
        if not present:
            return None
        active = shutil.which("systemctl") and call("systemctl", "--user", "is-active", TIMER).returncode == 0
        return listing(present) + ("" if active else "\n# The timer is not running. Install it again.\n")

    def remove(self) -> Outcome | None:
        present = self._present()
        if not present:
            return None
        if self._folder / TIMER in present:
            _systemctl("disable", "--now", TIMER)
        for path in present:
            delete(path)
        _systemctl("daemon-reload")
        return Outcome([f"Removed {TIMER}."])
