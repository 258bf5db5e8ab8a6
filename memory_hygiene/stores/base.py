"""What a host must tell the rest of the tool."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from memory_hygiene.config import Settings
from memory_hygiene.errors import UsageError
from memory_hygiene.model import Document, Edit, Entry, Finding, HostName, Store


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    path: Path  # its SKILL.md
    description: str
    body: str = field(repr=False)
    local: bool  # the owner's own: not from a hub, bundled or external
    enabled: bool = True
    has_support_files: bool = False
    jobs: tuple[str, ...] = ()  # the cron jobs that attach it


@dataclass(frozen=True, slots=True)
class Passage:
    """Text near memory. Only instructions are in the prompt on every turn."""

    kind: Literal["skill", "cron", "fact", "fact-store", "handoff", "backup", "instructions"]
    name: str
    text: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What lies around a store. None means that the host has no such thing, or that it could not be read."""

    skills: tuple[Skill, ...] | None = None
    job_ids: frozenset[str] | None = None
    passages: tuple[Passage, ...] = ()  # everything but the skills
    staged: tuple[tuple[str, date], ...] = ()  # writes that wait for the owner's approval: file and day
    remarks: tuple[str, ...] = ()  # what could not be read


class Beside(NamedTuple):
    """A file that the agent reads besides its memory, such as SOUL.md or a daily note. It need not exist."""

    path: Path
    loaded: bool = True  # in the prompt on every turn
    generated: bool = False
    is_global: bool = False  # where a rule for all of this host's projects belongs


@dataclass(frozen=True, slots=True)
class WriteRisks:
    """What a change to some files would cost the owner. Each is a clause, or empty."""

    outside: str = ""  # if we write them
    agent: str = ""  # if the agent does
    doubt: str = ""  # why neither could be told
    way_out: str = ""  # what the owner can do so that we may write them


def absent_topic(name: str, path: Path | None) -> Document:
    """Stands for a file that a store no longer has. Only a topic file can go."""
    return Document(name, path, None, "", (), 0, role="topic", loaded=False)


class Host(ABC):
    """Finds and reads one kind of store. It never writes."""

    name: HostName
    remote = False

    @cached_property
    def parsed(self) -> dict[tuple[str, str], tuple[Entry, ...]]:
        """The entries of the files that it need not parse again, by name and text."""
        return {}

    @abstractmethod
    def detect(self, path: Path, forced: bool = False) -> Path | None:
        """The real path of the store that `path` names, or None. `forced` asks for the most lenient reading."""

    @abstractmethod
    def load(self, path: Path, settings: Settings) -> Store:
        """Read the store at a path that `detect` gave. Raises UnreadableError."""

    def beside(self, path: Path) -> Iterable[Beside]:
        """The files that are scanned with the store at `path`."""
        return ()

    def is_project(self, path: Path) -> bool:
        """Whether the store holds for one project or job, and not for all that its owner does."""
        return True

    def has_memory(self, path: Path) -> bool:
        """False for a store that has only files to scan, such as a global CLAUDE.md."""
        return True

    def in_prompt(self, path: Path, settings: Settings) -> list[Document]:
        """The store's own files that are loaded on every turn."""
        return [document for document in self.load(path, settings).documents if document.loaded]

    def findings(self, store: Store) -> Iterable[Finding]:
        """The `loading` findings that only this host knows. Messages quote no memory."""
        return ()

    def annotate(self, store: Store, findings: Sequence[Finding]) -> list[Finding]:
        """The audit's findings, with what only this host can add to their messages."""
        return list(findings)


class RemoteHost(Host):
    """A service whose stores go by NAME:STORE_ID. Each memory is scanned by itself, for poison and secrets alone."""

    remote = True

    @abstractmethod
    def fetch(self, name: str, progress: Callable[[str], None]) -> list[Store]:
        """The store with this name, or for a bare NAME: all of them. Raises UnreadableError."""

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        return None

    def load(self, path: Path, settings: Settings) -> Store:
        raise UsageError(f"{path} can only be audited", "Make the changes in the store itself.")


class EditableHost(Host):
    """A host whose memory a merge can change."""

    separator = "\n"  # between the units that undo and recovery keep or drop whole
    counts_entries = False  # whether the entry-count limit applies
    advice_on_edits = ""  # for an owner who hands edits to the agent
    advice_on_removal = ""  # for one who has removed a secret or poison
    user_file_is_shared = False  # whether USER.md is shown to more people than MEMORY.md
    loads_env = False  # whether the agent gets the root's .env in its environment
    skills_folder: str | None = None  # relative to the root
    daily_notes: str | None = None  # the folder of <date>.md files, where the host keeps events itself

    @abstractmethod
    def parse(self, document: Document, raw: bytes | None) -> Document:
        """The same file, had it held these bytes."""

    @abstractmethod
    def render(self, store: Store, edits: Sequence[Edit]) -> dict[str, bytes | None]:
        """The new bytes of each document that the edits touch, by name. None deletes the file."""

    @abstractmethod
    def agent_edits(self, store: Store, edits: Sequence[Edit]) -> str:
        """The edits in the form that this host's agent can carry out. Raises RefusedError if it cannot."""

    @abstractmethod
    def limit_setting(self, document: Document) -> str:
        """How to raise this file's ceiling, as a short imperative sentence."""

    def lock(self, store: Store, timeout: float) -> AbstractContextManager[object]:
        """Hold the host's own locks. Raises RefusedError after `timeout` seconds."""
        return nullcontext()

    def write_risks(self, store: Store, files: Mapping[Path, bytes | None]) -> WriteRisks:
        """Of giving these files these bytes."""
        return WriteRisks()

    def daily_note(self, store: Store, day: date) -> str:
        """The note that takes a day's events, for a host with `daily_notes`."""
        return f"{self.daily_notes}/{day}.md"

    def refuses(self, text: str) -> str | None:
        """Why this text cannot stand as one entry that the agent sees, if it cannot."""
        return None

    def audience(self, name: str) -> str:
        """Files with the same audience are read together. Across audiences, nothing is a repeat or a contradiction."""
        return ""

    def surroundings(self, store: Store, settings: Settings) -> Surroundings:
        return Surroundings()
