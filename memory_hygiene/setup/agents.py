"""Finds the folders in which agents keep their skills and settings."""

import os
from pathlib import Path
from typing import NamedTuple

from memory_hygiene.config import Config
from memory_hygiene.hosts import is_remote
from memory_hygiene.stores import registry


class Agent(NamedTuple):
    host: str
    folder: Path


def _claude_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def _agent_of(host: str, store: Path) -> Agent | None:
    if host == "claude-code":
        return Agent(host, store.parents[2] if store.parent.parent.name == "projects" else _claude_folder())
    if (host == "openclaw" and store.is_dir()) or (host == "hermes" and (store / "memories").is_dir()):
        return Agent(host, store)
    return None


def find_agents(path: str | None, host: str | None, config: Config) -> list[Agent]:
    """The agent of the store at `path`; else each that is configured or found."""
    claude = _claude_folder()
    if host in (None, "claude-code") and claude.is_dir() and (claude == Path(path).expanduser() if path else host):
        return [Agent("claude-code", claude)]  # it may have no memory yet
    names = registry.stores_in(path) if path is not None else [name for name in config.stores if not is_remote(name)]
    stores = [registry.locate(name, host or config.settings(os.path.realpath(name)).host) for name in names]
    found = (_agent_of(owner.name, store) for owner, store in stores or registry.discover(host))
    return list(dict.fromkeys(filter(None, found)))
