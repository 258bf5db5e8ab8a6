"""The job as one line of the user's crontab.

The crontab is handled as bytes, because a parser would rewrite the owner's other lines.
"""

import os
import re
import shlex
import shutil
from io import BytesIO

from memory_hygiene.errors import UsageError
from memory_hygiene.schedule.base import Outcome, Scheduler, call, complaint, installed
from memory_hygiene.schedule.job import Job

MARK = "# memory-hygiene nightly audit"
# cron keeps local time, and Debian's ignores CRON_TZ. Every zone is a whole number of quarter hours from UTC, so
# exactly one tick a day falls in 00:30-00:44 UTC, whatever the zone, its summer time or a later change to it.
_TICKS = "*/15 * * * *"
_GUARD = r"case $(date -u +\%H\%M) in 003?|004[0-4]) {command};; esac"
_LONGEST_COMMAND = 990  # some crons cut a longer one off without a word
_ESCAPES = {"%": r"\%", "\\": r'''"$(printf '\134')"'''}  # crons disagree on what a doubled backslash means
_SHELL = re.compile(rb"^[ \t]*SHELL[ \t]*=(.*)$", re.MULTILINE)
_POSIX_SHELLS = (b"sh", b"bash", b"dash", b"ash", b"ksh", b"mksh", b"zsh")


def _quote(word: str) -> str:
    return "".join(_ESCAPES.get(part) or shlex.quote(part) for part in re.split(r"([%\\])", word) if part)


def line_for(command: str) -> str:
    return f"{_TICKS} {_GUARD.format(command=command)} {MARK}\n"


def _is_ours(line: bytes) -> bool:
    """A line that the owner commented out is theirs."""
    return line.rstrip().endswith(MARK.encode()) and not line.lstrip().startswith(b"#")


def _read() -> list[bytes]:
    result = call("crontab", "-l", env={**os.environ, "LC_ALL": "C"})
    if result.returncode == 0:
        return BytesIO(result.stdout).readlines()
    # Taking any other failure for an empty crontab would wipe the real one.
    if re.search(rb"no crontab|can't open '.*': No such file", result.stderr):
        return []
    raise UsageError(f"cannot read your crontab: {complaint(result)}", "Mend that, or use --with systemd.")


def _write(lines: list[bytes]) -> None:
    result = call("crontab", "-", stdin=b"".join(lines))
    if result.returncode:
        raise UsageError(f"crontab refused the change: {complaint(result)}", "Your crontab is as it was.")


def _ours(lines: list[bytes]) -> str | None:
    return b"".join(line for line in lines if _is_ours(line)).decode("utf-8", "replace") or None


def _check_shell(above: list[bytes]) -> None:
    shells = _SHELL.findall(b"".join(above))
    if shells and os.path.basename(shells[-1].strip().strip(b"\"'")) not in _POSIX_SHELLS:
        raise UsageError("your crontab's SHELL is not a POSIX shell", "Add SHELL=/bin/sh as its last line.")


class Cron(Scheduler):
    name = "cron"

    def preview(self, job: Job) -> str:
        line = line_for(job.shell(_quote))
        if len(line.encode()) - len(_TICKS) > _LONGEST_COMMAND:
            raise UsageError(
                "the command is too long for cron", "List the stores in the settings file, or use --with systemd."
            )
        return line

    def install(self, job: Job) -> Outcome:
        line, before = self.preview(job), _read()
        others = [one for one in before if not _is_ours(one)]
        # An earlier line keeps its place, under the same MAILTO.
        place = next((index for index, one in enumerate(before) if _is_ours(one)), len(others))
        above = [one if one.endswith(b"\n") else one + b"\n" for one in others[:place]]
        _check_shell(above)
        after = [*above, line.encode(), *others[place:]]
        if after != before:
            _write(after)
        messages = [installed("your crontab", _ours(before), line)]
        if shutil.which("sendmail", path=os.pathsep.join(("/usr/sbin", "/usr/lib", *os.get_exec_path()))):
            return Outcome([*messages, "cron mails you the digest when there is news."])
        return Outcome(
            [*messages, "With no mail program here, cron cannot send the digest: see memory-hygiene status."]
        )

    def show(self) -> str | None:
        return _ours(_read()) if shutil.which("crontab") else None

    def remove(self) -> Outcome | None:
        before = _read() if shutil.which("crontab") else []
        if _ours(before) is None:
            return None
        _write([line for line in before if not _is_ours(line)])
        return Outcome(["Removed the audit from your crontab."])
