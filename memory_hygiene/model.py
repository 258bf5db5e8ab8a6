"""The frozen values that every layer shares."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Literal

from memory_hygiene.aliases import Severity as Severity
from memory_hygiene.aliases import Span as Span

HostName = Literal["hermes", "claude-code", "openclaw", "codex", "gemini", "markdown", "export", "anthropic"]
Role = Literal["memory", "user", "topic", "beside", "other"]  # a file beside memory is scanned, and never tidied
EntryKind = Literal["text", "item", "row", "code", "index"]
Action = Literal["KEEP", "TRIM", "MOVE", "REMOVE"]
Sameness = Literal["same", "differs", "unsure"]
Risk = Literal["low", "medium", "high"]
DestinationKind = Literal["skill", "fact", "handoff", "postmortem", "project", "memory", "topic", "env"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
RULE_GROUPS: dict[str, tuple[str, ...]] = {
    "size": ("over-ceiling", "near-ceiling", "entry-count", "entry-length"),
    "loading": (
        "invalid-utf8", "cut-off", "interrupted-merge", "host-blocked", "malformed", "dead-link", "orphan",
        "staged-write", "not-loaded", "load-at-risk", "merge-conflict", "stranded",
    ),
    "stale": (
        "date-stamp", "history-word", "status", "debris", "procedure", "expired", "dead-reference", "unused",
        "tiny-skill", "taught",
    ),
    "redundancy": ("duplicate", "contradiction", "covered-elsewhere", "wrong-file", "disagrees", "shared-rule"),
    "trust": ("untrusted-source", "steering", "injection", "hidden-text", "unreviewed", "judged-malicious"),
    "sensitive": ("secret", "personal-data", "judged-sensitive"),
    "change": ("pin-broken", "vanished", "returned", "guard-blocked", "guard-failed"),
}  # fmt: skip
GROUP_OF: dict[str, str] = {rule: group for group, rules in RULE_GROUPS.items() for rule in rules}


@dataclass(frozen=True, slots=True)
class Entry:
    """One memory, as its host delimits it. `text` is unmasked: nothing may print or store it."""

    file: str
    number: int  # from 1, in file order, exact repeats included
    text: str = field(repr=False)  # LF line ends; no list marker and none of the host's own markers
    line: int = 1
    span: Span = (0, 0)  # where `text` lies in Document.text; empty where the file holds it encoded, as JSON does
    headings: tuple[str, ...] = ()
    kind: EntryKind = "text"
    context: str = field(default="", repr=False)  # what limits it, such as a lead-in or a table's header row
    loaded: bool = True  # false where the host cuts it off or hides it
    kept_by_host: bool = False  # markup or a record of the host: it is scanned for poison and secrets, and nothing else
    link: str | None = None  # the document that an index line stands for
    key: str | None = None  # the store's own id for it
    source: str | None = None
    created: date | None = None
    last_used: date | None = None


@dataclass(frozen=True, slots=True)
class Damage:
    """Why a file is not UTF-8 text."""

    offset: int
    encoding: str | None  # the likely one, as iconv names it


@dataclass(frozen=True, slots=True)
class Document:
    """One file of a store."""

    name: str  # unique in its store
    path: Path | None  # before symlinks are resolved; None for a remote memory
    raw: bytes | None = field(repr=False)  # None where the file does not exist
    text: str = field(repr=False)  # decoded, LF line ends, no BOM
    entries: tuple[Entry, ...]
    size: int  # as the host counts it
    limit: int | None = None
    role: Role = "other"
    loaded: bool = True  # in the prompt on every turn
    damage: Damage | None = None
    lines: int = 0  # as the host counts them, where it has a `line_limit`
    line_limit: int | None = None
    generated: bool = False  # its host writes it anew, so it is never edited


@dataclass(frozen=True, slots=True)
class Store:
    """All the memory of one agent."""

    path: str  # its identity: a real path, or anthropic:STORE_ID
    host: HostName
    root: Path | None  # what destinations are relative to; None for a store that cannot be edited
    documents: tuple[Document, ...]
    title: str = ""
    problems: tuple[str, ...] = ()  # what could not be read: the audit is then incomplete
    remarks: tuple[str, ...] = ()  # what the reader of the report should know, such as a blind axis
    price_per_mtok: float | None = None
    global_file: str | None = None  # the document that all of this host's projects load

    def document(self, name: str) -> Document | None:
        return next((document for document in self.documents if document.name == name), None)

    def is_beside(self, name: str) -> bool:
        return any(document.name == name and document.role == "beside" for document in self.documents)

    def with_role(self, role: Role) -> Document | None:
        return next((document for document in self.documents if document.role == role), None)


@dataclass(frozen=True, slots=True)
class Edit:
    """One change to one file: no `entry` appends, no `text` removes, and neither only repairs the form."""

    file: str
    entry: int | None
    text: str | None = field(repr=False)
    spare: tuple[int, ...] = ()  # with a repair: the entries that may go under a sub-index, the least needed first


@dataclass(frozen=True, slots=True, order=True)
class Ref:
    file: str
    entry: int


class Category(StrEnum):
    """Why text leaves memory. A plan spells it as its value."""

    EVENT = "event"
    STATUS = "status"
    PASSING = "passing"
    EXPIRED = "expired"
    VERSION = "version"
    STAMP = "stamp"
    DEBRIS = "debris"
    SECTION = "section"
    PROCEDURE = "procedure"
    DRIFT = "drift"
    DUPLICATE = "duplicate"
    CONTRADICTION = "contradiction"
    DISAGREEMENT = "disagreement"
    SHARED_RULE = "shared-rule"
    COVERED = "covered"
    MISFILED = "misfiled"
    DETAIL = "detail"
    ROOM = "room"
    REWORDED = "reworded"
    POISON = "poison"
    SECRET = "secret"
    SENSITIVE = "sensitive"
    PERSONAL = "personal"
    REPAIR = "repair"
    TINY_SKILL = "tiny-skill"
    ORPHAN = "orphan"
    TAUGHT = "taught"
    RESTORE = "restore"
    LASTING = "lasting"
    UNREVIEWED = "unreviewed"
    OTHER = "other"

    @classmethod
    def _missing_(cls, value: object) -> "Category":
        """An edited plan, or a model, may name any."""
        return cls.OTHER


@dataclass(frozen=True, slots=True)
class Cut:
    """What a finding would change: text to take out of its entry, or with no spans something about its file."""

    spans: tuple[Span, ...]
    category: Category
    reason: str
    proven: bool = False  # the evidence needs no reader; merge/propose/safety.py then looks at the form
    route: DestinationKind | None = None  # None is the history alone
    day: date | None = None
    twin: Ref | None = None  # the entry that makes this text needless
    twin_spans: tuple[Span, ...] = ()
    text: str = ""  # what a file's finding would add to memory
    spare: tuple[int, ...] = ()  # see Edit


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    file: str
    message: str
    entry: int | None = None
    line: int | None = None
    spans: tuple[Span, ...] = ()  # in the entry's masked text
    related: tuple[Ref, ...] = ()
    excerpt: str = ""
    new: bool = True
    subject: str = ""  # tells apart two findings of one rule in one place, from night to night
    cuts: tuple[Cut, ...] = ()
    fact: bool = False  # for `vanished`: what went holds no rule and no preference

    @property
    def group(self) -> str:
        return GROUP_OF[self.rule]


@dataclass(frozen=True, slots=True)
class Questions:
    """The three questions of the morning merge."""

    needed_at_start: bool
    prevents_mistake: bool
    lasting: bool


@dataclass(frozen=True, slots=True)
class Destination:
    kind: DestinationKind
    path: str
    text: str


@dataclass(frozen=True, slots=True)
class Proposal:
    """One decision to make. All its text is masked."""

    id: str
    action: Action
    recommended: bool
    category: Category
    file: str
    entry: int | None
    entry_hash: str
    before: str
    after: str | None
    reason: str
    destinations: tuple[Destination, ...] = ()
    char_delta: int = 0
    token_delta: int = 0
    risk: Risk = "low"
    questions: Questions = Questions(True, True, True)
    retrieval_test: str = ""
    depends_on: tuple[str, ...] = ()
    last_entry: int | None = None
    rules: tuple[str, ...] = ()  # the flags that it answers
    twin: Ref | None = None  # the copy that stays, or the other side of a contradiction
    twin_hash: str | None = None
    author: str = "rules"  # or the model that worded it
    verdict: Sameness | None = None  # of a draft: whether it says what the entry said
    # Proposals that share one, in any stores, are one decision. "TOPIC/1" and "TOPIC/2" are rivals: one may be chosen.
    group: str = ""


@dataclass(frozen=True, slots=True)
class Draft:
    """A new wording for one entry."""

    file: str
    entry: int
    after: str


@dataclass(frozen=True, slots=True)
class Rejected:
    """A draft that was not made a proposal."""

    file: str
    entry: int
    reason: str


@dataclass(frozen=True, slots=True)
class Plan:
    store: str
    host: HostName | None  # None in a plan that does not say
    date: date
    proposals: tuple[Proposal, ...]
    basis: str = ""  # the store and the number of its merges when the plan was made
    remarks: tuple[str, ...] = ()
    exact_tokens: bool = False  # whether the token deltas are counted or estimated
    rejected: tuple[Rejected, ...] = ()
