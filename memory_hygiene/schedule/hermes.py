"""The job as a Hermes `no_agent` cron job, whose digest reaches the owner's chat."""

import os
import shlex
import shutil
import zlib
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from memory_hygiene.config import APP
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.schedule.base import Outcome, Scheduler, call, complaint, delete, installed, listing
from memory_hygiene.schedule.hermes_script import HEAD, cron_expression, script_text
from memory_hygiene.schedule.job import Job
from memory_hygiene.state.atomic import write_private
from memory_hygiene.stores.files import read_text
from memory_hygiene.stores.hermes.home import Configuration
from memory_hygiene.stores.structured import dig, parse_json

SCRIPT = f"{APP}.sh"
EVERY_CHAT = "all"
Record = dict[str, Any]


class Hermes(Scheduler):
    """jobs.json is only read. Hermes's own command changes it, under Hermes's lock."""

    name = "hermes"

    def __init__(self, home: Path, deliver: str | None = None) -> None:
        self._home = home
        self._deliver = deliver
        self._script = home / "scripts" / SCRIPT

    def _records(self) -> list[Record]:
        file = self._home / "cron" / "jobs.json"
        data = parse_json((read_text(file) or "").strip() or "[]", file)
        jobs = data.get("jobs") if isinstance(data, dict) else data
        return [job for job in (jobs if isinstance(jobs, list) else ()) if dig(job, "script") == SCRIPT]

    def _expression(self) -> str:
        name = os.environ.get("HERMES_TIMEZONE", "").strip() or Configuration(self._home).get("timezone")
        try:
            zone = ZoneInfo(name.strip()) if isinstance(name, str) else None
        except (KeyError, ValueError, OSError):
            zone = None  # as Hermes does
        return cron_expression(zone, datetime.now(UTC))

    def _text(self, job: Job) -> str:
        stamp = job.state / f".hermes-{zlib.crc32(bytes(self._home)):08x}.day"
        return script_text(job, stamp if "," in self._expression() else None)

    def _changes(self) -> list[list[str]]:
        """The `hermes cron` calls that would leave exactly one job, running and right."""
        expression, records = self._expression(), self._records()
        how = ["--script", SCRIPT, "--no-agent"]
        if not records:
            return [["create", expression, "--name", APP, *how, f"--deliver={self._deliver or EVERY_CHAT}"]]
        kept, changes = records[0], _removals(records[1:])
        deliver = self._deliver or kept.get("deliver") or EVERY_CHAT
        if (dig(kept, "schedule", "expr"), kept.get("no_agent"), kept.get("deliver")) != (expression, True, deliver):
            changes.append(["edit", str(kept.get("id")), "--schedule", expression, *how, f"--deliver={deliver}"])
        if kept.get("enabled") is False:
            changes.append(["resume", str(kept.get("id"))])
        return changes

    def _command(self, change: Sequence[str]) -> list[str]:
        # Left alone, the command would follow active_profile into another home.
        profile = ["-p", "default"] if (self._home / "active_profile").exists() else []
        return ["hermes", *profile, "cron", *change]

    def _by_hand(self, changes: Sequence[Sequence[str]]) -> str:
        home = shlex.quote(str(self._home))
        return "".join(f"HERMES_HOME={home} {shlex.join(self._command(change))}\n" for change in changes)

    def _carry_out(self, pending: Callable[[], list[list[str]]]) -> None:
        environment = {**os.environ, "HERMES_HOME": str(self._home)}
        results = [call(*self._command(change), env=environment) for change in pending()]
        if results and pending():  # it exits 0 after a failure too
            raise UsageError(f"hermes cron did not make the change: {complaint(results[-1])}", "Mend that and retry.")

    def _own_script(self) -> str | None:
        text = read_text(self._script)
        return text if text and text.splitlines()[:2] == HEAD.splitlines()[:2] else None

    def preview(self, job: Job) -> str:
        return f"{listing({self._script: self._text(job)})}\n{self._by_hand(self._changes())}"

    def install(self, job: Job) -> Outcome:
        before, text, changes = self._own_script(), self._text(job), self._changes()
        if before is None and os.path.lexists(self._script):
            raise RefusedError(f"{self._script} is not a script that this command wrote", "Rename it.")
        known = bool(self._records())
        write_private(self._script, text.encode())
        if changes and not shutil.which("hermes"):
            message = f"Wrote {self._script}. The job is not scheduled yet: hermes is not on PATH, so run this."
            return Outcome([message], self._by_hand(changes))
        self._carry_out(self._changes)
        earlier = None if not known else "" if changes else before
        return Outcome(
            [
                installed(f"the Hermes jobs of {self._home}", earlier, text),
                f"It runs while the gateway does, and delivers to: {self._records()[0].get('deliver')} (--deliver).",
            ]
        )

    def show(self) -> str | None:
        text, records = self._own_script(), self._records()
        if text is None and not records:
            return None
        jobs = "".join(f"# {_describe(record)}\n" for record in records) or "# No Hermes job runs this script.\n"
        return (listing({self._script: text}) if text else f"# {self._script} is missing.\n") + jobs

    def remove(self) -> Outcome | None:
        if self.show() is None:
            return None
        if self._records() and not shutil.which("hermes"):
            # The script stays, or the job would fail every night.
            message = "The job is still scheduled: hermes is not on PATH. Run this, then remove again."
            return Outcome([message], self._by_hand(_removals(self._records())))
        self._carry_out(lambda: _removals(self._records()))
        if self._own_script():
            delete(self._script)
        return Outcome([f"Removed the audit from the Hermes jobs of {self._home}."])


def _removals(records: Sequence[Record]) -> list[list[str]]:
    return [["remove", str(record.get("id"))] for record in records]


def _describe(record: Record) -> str:
    state = "paused" if record.get("enabled") is False else f"next run {record.get('next_run_at')}"
    text = f"Job {record.get('id')}: {dig(record, 'schedule', 'expr')}, {state}, delivers to {record.get('deliver')}"
    return "".join(filter(str.isprintable, text))
