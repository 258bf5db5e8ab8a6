"""Where OpenClaw keeps workspaces, and how to tell one anywhere else."""

import re
from collections.abc import Iterator
from pathlib import Path

from memory_hygiene.stores.markdown.folders import ROLES, is_locked, names_in
from memory_hygiene.stores.openclaw.agents import installations

DAILY = "memory"
_DAILY_NOTE = r"\d{4}-\d\d-\d\d(?:-[\w.-]*)?\.md"
_OWN_FILES = {"SOUL.md", "IDENTITY.md", "HEARTBEAT.md", "DREAMS.md"}


def daily_notes(folder: Path) -> list[str]:
    return [name for name in names_in(folder / DAILY) if re.fullmatch(_DAILY_NOTE, name)]


def signs(folder: Path) -> int:
    """How many of a workspace's things the folder has."""
    names = set(names_in(folder))
    return len(names & _OWN_FILES) + bool(daily_notes(folder)) + (not names.isdisjoint(ROLES))


def is_configured(folder: Path) -> bool:
    """By this machine's settings, or by those that a copied workspace has beside it."""
    return any(agent.workspace == folder for _, agents, _ in installations(folder.parent) for agent in agents)


def state_folders() -> list[Path]:
    return [state for state, _, _ in installations()]


def workspaces() -> Iterator[Path]:
    """This machine's. Settings that cannot be read raise UnreadableError last, unless a workspace will report them."""
    unreported = None
    for _, agents, failure in installations():
        folders = dict.fromkeys(agent.workspace for agent in agents)
        found = [folder for folder in folders if signs(folder) or is_locked(folder)]
        yield from found
        if failure and not found:
            unreported = failure
    if unreported:
        raise unreported
