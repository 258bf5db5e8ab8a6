"""What each scheduler offers, and how its own program is called."""

import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from memory_hygiene.errors import UsageError
from memory_hygiene.schedule.job import Job

TIMEOUT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Outcome:
    messages: Sequence[str]
    output: str = ""  # for stdout, such as the commands that are left for the owner to run


class Scheduler(ABC):
    name: str

    @abstractmethod
    def preview(self, job: Job) -> str:
        """What `install` would put in place."""

    @abstractmethod
    def install(self, job: Job) -> Outcome:
        """Put the job in place of any earlier one."""

    @abstractmethod
    def show(self) -> str | None:
        """What is in place, if anything."""

    @abstractmethod
    def remove(self) -> Outcome | None:
        """None if there was nothing to remove."""


def installed(where: str, before: str | None, after: str) -> str:
    verb = "Installed" if before is None else "Already installed:" if before == after else "Replaced"
    return f"{verb} the audit at 00:30 UTC in {where}."


def listing(files: Mapping[Path, str]) -> str:
    return "\n".join(f"# {path}\n{text}" for path, text in files.items())


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot remove {path}: {error.strerror}", "Check its folder's permissions.") from None


def call(*command: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(command, input=stdin, env=env, capture_output=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise UsageError(f"{command[0]} did not answer", "Run it by hand to see what it waits for.") from None
    except OSError as error:
        raise UsageError(
            f"cannot run {command[0]}: {error.strerror}", "Install it, or choose --with another."
        ) from None


def complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    """The program's own words, on one line."""
    words = (result.stderr.strip() or result.stdout).decode("utf-8", "replace").split()
    return "".join(filter(str.isprintable, " ".join(words)))[:300] or f"exit status {result.returncode}"
