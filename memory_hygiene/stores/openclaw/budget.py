"""How much of each file OpenClaw puts into the prompt."""

import os
from dataclasses import dataclass
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.model import Document, Span
from memory_hygiene.stores.files import decode
from memory_hygiene.stores.markdown.folders import MEMORY, ROLES, USER, peek
from memory_hygiene.stores.markdown.loading import as_read, fitting, units
from memory_hygiene.stores.openclaw.agents import Agent

FILE_BUDGET = 20_000
TOTAL_BUDGET = 60_000
USER_BUDGET = 4_000
_LOAD_ORDER = ("AGENTS.md", "SOUL.md", "IDENTITY.md", USER, "BOOTSTRAP.md", MEMORY)
_OLDER_LOAD_ORDER = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", USER, "HEARTBEAT.md", "BOOTSTRAP.md", MEMORY)
_MAX_BYTES = 2 << 20
_SMALLEST_BUDGET = 64  # with less left of the total, a file is skipped
_NOTICE = 78  # what OpenClaw writes in place of the middle, without the names and numbers in it


@dataclass(frozen=True, slots=True)
class Injected(Document):
    """A document with what OpenClaw loads of it, which `limit` may undercut."""

    budget: int = FILE_BUDGET
    crowded: bool = False  # the total for all files leaves it less than a file may have


def planned(root: Path, agent: Agent, settings: Settings, personal: list[str]) -> list[Injected]:
    """MEMORY.md, USER.md and each person's own USER.md, before they are read."""
    # Without OpenClaw's settings at hand, a higher limit of the owner's is taken to repeat them.
    each = agent.file_budget or max(FILE_BUDGET, settings.memory_limit or 0)
    left = agent.total_budget or max(TOTAL_BUDGET, 0 if agent.file_budget else each)
    documents = {}
    for_user = each if agent.is_older else USER_BUDGET
    for file in _OLDER_LOAD_ORDER if agent.is_older else _LOAD_ORDER:
        most = min(each, for_user) if file == USER else each
        budget = min(most, left) if left >= _SMALLEST_BUDGET else 0
        left -= min(budget, units(peek(root / file).rstrip()))
        if file in ROLES:
            asked = settings.memory_limit if file == MEMORY else min(settings.user_limit or 0, for_user)
            limit = asked or max(budget, 1)
            for name in [file, *personal] if file == USER else [file]:
                role, shared = ROLES.get(name, "other"), name in ROLES
                documents[name] = Injected(
                    name, root / name, None, "", (), 0, limit, role, shared, budget=budget, crowded=budget < most
                )
    return [documents[name] for name in (MEMORY, USER, *personal)]


def obstacle(path: Path) -> str | None:
    """Why OpenClaw will not read this file, and what to do about it."""
    if os.path.islink(path):
        return "OpenClaw does not load a symbolic link. Put the file itself here, and link to it from the other place."
    if not os.path.isfile(path):
        return None
    status = path.stat()
    if status.st_nlink > 1:
        return "OpenClaw does not load a file that has a second hard link. Put a copy in its place."
    return "OpenClaw does not load a file of over 2 MiB. Shorten it." if status.st_size > _MAX_BYTES else None


def lost_span(document: Injected) -> Span | None:
    """The middle of a file that is too long. A person's own USER.md is left out whole."""
    source = as_read(document).rstrip()
    if units(source) <= document.budget:
        return None
    rough = document.budget - _NOTICE
    notice = _NOTICE + 2 * len(document.name) + len(f"{rough * 3 // 4}{rough // 4}{units(source)}")
    room = max(document.budget - notice, 0) if document.name in ROLES else 0
    head, tail = fitting(source, room * 3 // 4), fitting(source[::-1], room // 4)[::-1]
    return len(decode(head.encode())[0]), len(document.text.rstrip()) - len(decode(tail.encode())[0])
