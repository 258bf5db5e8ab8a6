"""Reading and rewriting an OpenClaw workspace."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.model import Document, Finding, HostName, Store
from memory_hygiene.stores.base import Beside, Surroundings
from memory_hygiene.stores.markdown.folders import MEMORY, ROLES, USER, markdown_in, names_in, peek, real
from memory_hygiene.stores.markdown.host import MarkdownHost
from memory_hygiene.stores.markdown.loading import as_read, cut_off, units, without
from memory_hygiene.stores.notes import read_passages
from memory_hygiene.stores.openclaw.agents import SETTINGS, agent_of
from memory_hygiene.stores.openclaw.budget import USER_BUDGET, Injected, lost_span, planned
from memory_hygiene.stores.openclaw.markers import MARKER, OpenClawDialect
from memory_hygiene.stores.openclaw.places import DAILY, daily_notes, is_configured, signs
from memory_hygiene.stores.skills import read_skills

_BOOTSTRAP = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "TOOLS.md", "HEARTBEAT.md", "BOOTSTRAP.md")
_SKILLS = "skills"
_RECENT_DAYS = 7


def _has_marker(text: str) -> bool:
    return bool(re.search(f"(?m)^(?:{MARKER})", text))


def _is_workspace(folder: Path) -> bool:
    if (count := signs(folder)) != 1:
        return count > 1
    return any(_has_marker(peek(folder / name)) for name in ROLES) or is_configured(folder)


class OpenClawHost(MarkdownHost):
    name: HostName = "openclaw"
    dialect = OpenClawDialect()
    outside_write_cost = (
        "OpenClaw may mark a memory file that was changed from outside as untrusted, and then stops loading it for good"
    )
    user_file_is_shared = True
    skills_folder = _SKILLS
    daily_notes = DAILY

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        folder = real(path.parent if path.name in ROLES else path)
        if path.name == USER and folder.parent.name == "users" and _is_workspace(folder.parent.parent):
            return folder.parent.parent
        if _is_workspace(folder):
            return folder
        is_state_folder = folder.name.startswith(".openclaw") or os.path.lexists(folder / SETTINGS)
        if is_state_folder and signs(folder / "workspace"):
            return real(folder / "workspace")
        return folder if forced and os.path.isdir(folder) else None

    def load(self, path: Path, settings: Settings) -> Store:
        problems: list[str] = []
        personal = [f"users/{name}/{USER}" for name in names_in(path / "users")]
        present = [name for name in personal if os.path.lexists(path / name)]
        documents = self._read(planned(path, agent_of(path, problems), settings, present), problems)
        return Store(str(path), self.name, path, documents, problems=tuple(problems))

    def is_project(self, path: Path) -> bool:
        return False

    def beside(self, path: Path) -> list[Beside]:
        on_demand = [path / "BOOT.md", path / "DREAMS.md", *markdown_in(path / DAILY)]
        return [*(Beside(path / name) for name in _BOOTSTRAP), *(Beside(file, loaded=False) for file in on_demand)]

    def parse(self, document: Document, raw: bytes | None) -> Document:
        document = super().parse(document, raw)
        lost = lost_span(document) if isinstance(document, Injected) else None
        return replace(document, size=units(as_read(document).rstrip()), entries=without(document.entries, lost))

    def findings(self, store: Store) -> Iterator[Finding]:
        for document in store.documents:
            if document.raw is None or not isinstance(document, Injected):
                continue
            if document.name in ROLES and not real(Path(store.path, document.name)).is_relative_to(store.path):
                message = "It is a link that leaves the workspace, so OpenClaw distrusts it and may not load it."
                yield Finding("host-blocked", "warning", document.name, message)
            cause = (
                f"OpenClaw has room for {document.budget:,} of its {document.size:,} characters"
                f"{' after the other workspace files' if document.crowded else ''} "
                f"and drops {'the middle' if document.name in ROLES and document.budget else 'all of it'}"
            )
            yield from cut_off(document, lost_span(document), document.entries, cause)

    def limit_setting(self, document: Document) -> str:
        if not isinstance(document, Injected) or (document.limit or 0) < document.budget:
            return super().limit_setting(document)
        if document.name != MEMORY and document.budget == USER_BUDGET:
            return f"Shorten it: OpenClaw's {USER_BUDGET:,} characters for {USER} are fixed."
        return f"Raise agents.defaults.bootstrap{'Total' if document.crowded else ''}MaxChars in {SETTINGS}."

    def refuses(self, text: str) -> str | None:
        return "it holds one of OpenClaw's own markers" if _has_marker(text) else super().refuses(text)

    def audience(self, name: str) -> str:
        return "" if name in ROLES else name  # each person's USER.md is about that person

    def surroundings(self, store: Store, settings: Settings) -> Surroundings:
        root, around = Path(store.path), super().surroundings(store, settings)
        remarks, passages = list(around.remarks), list(around.passages)
        # The last days that have notes, not the last days: the same files must give the same audit.
        for day in sorted({name[:10] for name in daily_notes(root)})[-_RECENT_DAYS:]:
            passages += read_passages("handoff", root, DAILY, f"{day}*.md", remarks)
        skills = tuple(skill for skill, _ in read_skills(root / _SKILLS, True, remarks))
        return Surroundings(skills, passages=tuple(passages), remarks=tuple(remarks))
