"""Installing the skill with which an agent holds the morning merge in chat."""

import hashlib
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from memory_hygiene.config import APP, Config
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.resources import TEMPLATES
from memory_hygiene.setup.agents import Agent, find_agents
from memory_hygiene.state.atomic import write_private
from memory_hygiene.stores.files import read_bytes
from memory_hygiene.stores.skills import SKILL_FILE

_SEAL = b"\n<!-- Written by memory-hygiene setup. Checksum: "


@dataclass(frozen=True, slots=True)
class Target:
    host: str
    file: Path
    store: Path | None  # None where one skill serves many stores


def _target(agent: Agent) -> Target:
    store = None if agent.host == "claude-code" else agent.folder
    return Target(agent.host, agent.folder / "skills" / APP / SKILL_FILE, store)


def find_targets(path: str | None, host: str | None, config: Config) -> list[Target]:
    if not (agents := find_agents(path, host, config)):
        raise UsageError(
            f"found no agent that loads skills {f'in {path}' if path else 'on this machine'}",
            "Name a Hermes home, an OpenClaw workspace or a Claude Code memory folder.",
        )
    return [*map(_target, agents)]


def _sealed(body: bytes) -> bytes:
    """The checksum tells an older release's text, which may be replaced, from the owner's edit."""
    return body + _SEAL + hashlib.sha256(body).hexdigest()[:12].encode() + b" -->\n"


def _content(target: Target, options: Sequence[str]) -> bytes:
    facts = [f"If `{APP}` is not found, run it as `{shlex.quote(sys.executable)} -m memory_hygiene`."]
    if target.store:
        facts.append(f"PATH is `{shlex.quote(str(target.store))}`.")
    if options:
        facts.append(f"Add `{shlex.join(options)}` to every command.")
    local = "\n## On this machine\n\n" + "".join(f"- {fact}\n" for fact in facts)
    return _sealed((TEMPLATES / "skill" / SKILL_FILE).read_bytes() + local.encode("utf-8", "replace"))


def install_skill(target: Target, options: Sequence[str] = (), force: bool = False) -> str:
    """Returns what was done. `options` are the flags that the agent must pass on."""
    old, new = read_bytes(target.file), _content(target, options)
    if old == new:
        return f"The skill in {target.file} is up to date."
    message = f"{'Installed' if old is None else 'Updated'} the skill in {target.file}."
    if old is not None and old != _sealed(old.rpartition(_SEAL)[0]):
        if not force:
            raise RefusedError(
                f"{target.file} was edited, and is left as it is", "--force replaces it and keeps a copy."
            )
        copies = (target.file.with_name(f"{SKILL_FILE}.{number}.bak") for number in count(1))
        copy = next(file for file in copies if not os.path.lexists(file))
        write_private(copy, old)
        message += f" Your version is now {copy.name}."
    write_private(target.file, new)
    return message + (" A running gateway lists it after a restart." if target.host == "hermes" else "")
