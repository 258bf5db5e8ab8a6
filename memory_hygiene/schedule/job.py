"""The command that runs at night, made to work with no login shell behind it."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import memory_hygiene
from memory_hygiene.config import Config
from memory_hygiene.errors import UsageError
from memory_hygiene.hosts import is_remote
from memory_hygiene.stores import registry
from memory_hygiene.text.vocabulary import TIKTOKEN_VARIABLE

# By name, never by prefix: OPENCLAW_GATEWAY_TOKEN must not end up in a crontab.
_FOLDERS = (
    "HERMES_HOME", "CLAUDE_CONFIG_DIR", "OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_WORKSPACE_DIR",
    "OPENCLAW_CONFIG_PATH", TIKTOKEN_VARIABLE, "XDG_DATA_HOME", "XDG_CONFIG_HOME",
)  # fmt: skip
_NAMES = ("OPENCLAW_PROFILE",)


@dataclass(frozen=True, slots=True)
class Job:
    command: tuple[str, ...]
    environment: Mapping[str, str]
    state: Path
    remarks: tuple[str, ...] = ()

    def shell(self, quote: Callable[[str], str] = shlex.quote) -> str:
        assignments = (f"{name}={quote(value)}" for name, value in self.environment.items())
        return " ".join((*assignments, *map(quote, self.command)))

    def never_failing(self) -> "Job":
        """For a scheduler that takes any exit status but 0 for a broken job."""
        return replace(self, command=(*self.command, "--fail-on", "never"))


def _absolute(path: str) -> str:
    """Symlinks stay: one called latest.json may point elsewhere tomorrow."""
    given = Path(os.path.expanduser(path))
    return os.path.realpath(given) if ".." in given.parts else os.path.abspath(given)


def _stores(paths: Sequence[str], host: str | None, config: Config) -> list[str]:
    if not paths and not config.stores and not registry.discover(host):
        raise UsageError("found no memory on this machine", "Name a store: memory-hygiene schedule install PATH.")
    stores: dict[object, str] = {}
    for path in paths:
        if is_remote(path):
            stores[path] = path
        else:
            store = registry.locate(path, host or config.settings(os.path.realpath(_absolute(path))).host)[1]
            stores.setdefault(store, _absolute(path))
    return list(stores.values())


def _can_import(environment: Mapping[str, str]) -> bool:
    probe = [sys.executable, "-c", "import memory_hygiene, typer"]
    return subprocess.run(probe, env=environment, capture_output=True).returncode == 0


def _environment() -> dict[str, str]:
    git = shutil.which("git")
    if git is None:
        raise UsageError("git is not on PATH, and the audit keeps its history in git", "Install git.")
    environment = {
        "HOME": str(Path.home()),
        "PATH": os.pathsep.join(dict.fromkeys((os.path.dirname(os.path.abspath(git)), "/usr/bin", "/bin"))),
        # Else a json.py in the job's working folder, where the agent writes scripts, would be imported.
        "PYTHONSAFEPATH": "1",
        **{name: _absolute(os.environ[name]) for name in _FOLDERS if os.environ.get(name, "").strip()},
        **{name: os.environ[name] for name in _NAMES if os.environ.get(name)},
    }
    if not _can_import(environment):
        folders = [str(Path(memory_hygiene.__file__).parents[1]), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        environment["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(map(_absolute, filter(None, folders))))
        if not _can_import(environment):
            raise UsageError(f"{sys.executable} finds memory-hygiene only in this shell", "Install it with pipx.")
    return environment


def build_job(paths: Sequence[str], host: str | None, config: Config, state: Path, inbox: bool = False) -> Job:
    """With no paths the job looks for stores each night, and so covers those made later."""
    stores = _stores(paths, host, config)
    command = [sys.executable, "-m", "memory_hygiene", "audit", *stores, "--new-only", "--state-dir", str(state)]
    command += ["--config", str(config.file)] if config.file else []
    command += ["--host", host] if host else []
    command += ["--inbox"] if inbox else []
    environment = _environment()
    for word in (*command, *environment.values()):
        if any(char < " " or char == "\x7f" or "\ud800" <= char <= "\udfff" for char in word):
            raise UsageError(f"{word!r} has a line break or another character that cannot be scheduled", "Rename it.")
    remarks = []
    if any(is_remote(name) for name in stores or config.stores):
        remarks.append("No credential is copied into the job. Give the scheduler ANTHROPIC_API_KEY yourself.")
    if {".cache", "Caches"} & set(Path(sys.executable).parts):
        remarks.append("This copy of memory-hygiene lies in a cache, and the job stops when that is cleared.")
    return Job(tuple(command), environment, state, tuple(remarks))
