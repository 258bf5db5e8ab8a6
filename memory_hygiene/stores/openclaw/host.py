"""Reading and rewriting an OpenClaw workspace."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from itertools import chain, count
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.model import Document, Finding, HostName, Store
from memory_hygiene.stores.base import Beside, Surroundings, WriteRisks
from memory_hygiene.stores.markdown.folders import MEMORY, ROLES, USER, markdown_in, names_in, peek, real
from memory_hygiene.stores.markdown.host import MarkdownHost
from memory_hygiene.stores.markdown.loading import as_read, cut_off, units, without
from memory_hygiene.stores.notes import read_passages
from memory_hygiene.stores.openclaw.agents import DATABASE, SETTINGS, agent_of
from memory_hygiene.stores.openclaw.budget import USER_BUDGET, Injected, lost_span, obstacle, planned
from memory_hygiene.stores.openclaw.dreaming import out_of_room, scraps
from memory_hygiene.stores.openclaw.markers import MARKER, OpenClawDialect
from memory_hygiene.stores.openclaw.places import DAILY, daily_notes, is_configured, signs
from memory_hygiene.stores.openclaw.trust import Trust, read_trust
from memory_hygiene.stores.skills import read_skills

_BOOTSTRAP = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "TOOLS.md", "HEARTBEAT.md", "BOOTSTRAP.md")
_SKILLS = "skills"
_RECENT_DAYS = 7


def _has_marker(text: str) -> bool:
    return bool(re.search(f"(?m)^(?:{MARKER})", text))


def _is_workspace(folder: Path) -> bool:
    if (found := signs(folder)) != 1:
        return found > 1
    return any(_has_marker(peek(folder / name)) for name in ROLES) or is_configured(folder)


def _trust_of(store: Store) -> Trust:
    return read_trust(agent_of(Path(store.path), []))


def _unread_parts(document: Injected) -> Iterator[Finding]:
    if document.path and (why := obstacle(document.path)):
        yield Finding("not-loaded", "error", document.name, why, subject="file")
    elif document.loaded or document.name not in ROLES:
        cause = (
            f"OpenClaw has room for {document.budget:,} of its {document.size:,} characters"
            f"{' after the other workspace files' if document.crowded else ''} "
            f"and drops {'the middle' if document.name in ROLES and document.budget else 'all of it'}"
        )
        yield from cut_off(document, lost_span(document), document.entries, cause)


class OpenClawHost(MarkdownHost):
    name: HostName = "openclaw"
    dialect = OpenClawDialect()
    advice_on_edits = (
        "Send them yourself, in a message of their own, before dreaming next runs. OpenClaw stops loading a file that "
        "the agent edits after dreaming has, or after a web search in the same turn."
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
        is_state_folder = folder.name.startswith(".openclaw") or any(
            os.path.lexists(folder / name) for name in (SETTINGS, DATABASE)
        )
        if is_state_folder and signs(folder / "workspace"):
            return real(folder / "workspace")
        return folder if forced and os.path.isdir(folder) else None

    def load(self, path: Path, settings: Settings) -> Store:
        problems: list[str] = []
        personal = [f"users/{name}/{USER}" for name in names_in(path / "users")]
        present = [name for name in personal if os.path.lexists(path / name)]
        agent = agent_of(path, problems)
        trust, documents = read_trust(agent), []
        for one in self._read(planned(path, agent, settings, present), problems):
            left_out = not agent.injected or obstacle(path / one.name) or trust.excludes(one.name, one.raw)
            documents.append(self.parse(replace(one, loaded=False), one.raw) if left_out else one)
        remarks = [f"Whether OpenClaw loads these files could not be checked: {trust.doubt}."]
        unchecked = tuple(remarks) if trust.doubt and not trust.failed else ()
        return Store(str(path), self.name, path, tuple(documents), problems=tuple(problems), remarks=unchecked)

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
        agent = agent_of(Path(store.path), [])
        trust = read_trust(agent)
        if not agent.injected:
            message = f'OpenClaw puts no workspace file into the prompt: contextInjection is "never" in {SETTINGS}.'
            yield Finding("not-loaded", "warning", MEMORY, message, subject="contextInjection")
        for document in store.documents:
            if isinstance(document, Injected):
                yield from trust.findings(document)
                yield from _unread_parts(document)
        if memory := store.with_role("memory"):
            yield from scraps(memory)
            yield from out_of_room(memory, agent)

    def write_risks(self, store: Store, files: Mapping[Path, bytes | None]) -> WriteRisks:
        return _trust_of(store).risks(files)

    def daily_note(self, store: Store, day: date) -> str:
        """A note that the agent has written is left to it. OpenClaw searches those with a suffix just the same."""
        trust = _trust_of(store)
        names = (f"{DAILY}/{day}{suffix}.md" for suffix in chain([""], map("-merge-{}".format, count(1))))
        return next(name for name in names if not trust.may_cover(name))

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
