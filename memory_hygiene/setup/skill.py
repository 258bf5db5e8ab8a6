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
from memory_hygiene.hosts import is_remote
from memory_hygiene.resources import TEMPLATES
from memory_hygiene.state.atomic import write_private
from memory_hygiene.stores import registry
from memory_hygiene.stores.files import read_bytes
from memory_hygiene.stores.skills import SKILL_FILE

_SEAL = b"\n<!-- Written by memory-hygiene setup. Checksum: "


@dataclass(frozen=True, slots=True)
class Target:
    host: str
    file: Path
    store: Path | None  # None where one skill serves many stores


def _target(host: str, store: Path) -> Target | None:
    if host == "claude-code":
        inside = store.parent.parent.name == "projects"
        config = store.parents[2] if inside else Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
        return Target(host, config / "skills" / APP / SKILL_FILE, None)
    if (host == "openclaw" and store.is_dir()) or (host == "hermes" and (store / "memories").is_dir()):
        return Target(host, store / "skills" / APP / SKILL_FILE, store)
    return None


def find_targets(path: str | None, host: str | None, config: Config) -> list[Target]:
    """One for the store at `path`; else one for each agent that is configured or found."""
    names = [path] if path is not None else [name for name in config.stores if not is_remote(name)]
    stores = [registry.locate(name, host or config.settings(os.path.realpath(name)).host) for name in names]
    found = (_target(owner.name, store) for owner, store in stores or registry.discover(host))
    targets = list(dict.fromkeys(filter(None, found)))
    if not targets:
        raise UsageError(
            f"found no agent that loads skills {f'in {path}' if path else 'on this machine'}",
            "Name a Hermes home, an OpenClaw workspace or a Claude Code memory folder.",
        )
    return targets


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
