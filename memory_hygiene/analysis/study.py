"""All that is known about one store on one day."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from memory_hygiene.analysis.gate import Gap
from memory_hygiene.analysis.item import Item, read_entry
from memory_hygiene.config import Settings
from memory_hygiene.detect.compare import Overlap
from memory_hygiene.detect.secrets.masking import Masker
from memory_hygiene.model import Document, Finding, Ref, Span, Store
from memory_hygiene.state.guard_log import GuardEvent
from memory_hygiene.state.ledger import Ledger
from memory_hygiene.state.memo import Memo
from memory_hygiene.stores.base import EditableHost, Passage, Surroundings


@dataclass(frozen=True, slots=True)
class Twins:
    """Two entries that repeat or contradict each other."""

    drop: Item
    keep: Item
    overlap: Overlap


@dataclass(frozen=True, slots=True)
class Covered:
    """Part of an entry that something outside memory says too."""

    item: Item
    passage: Passage
    spans: tuple[Span, ...]
    whole: bool
    sure: bool
    reachable: bool  # whether the agent would find that copy by itself


class Rival(NamedTuple):
    """What another store gives instead."""

    place: str
    value: str
    spelled: str
    clause: str


class Disagreement(NamedTuple):
    item_id: str
    topic: str  # the same in every store
    span: Span  # of this entry's value
    rivals: tuple[Rival, ...]


class SharedRule(NamedTuple):
    item_id: str
    text: str
    projects: int


@dataclass(slots=True)
class Study:
    store: Store
    host: EditableHost | None  # None for a store that is only audited
    settings: Settings
    today: date
    ledger: Ledger
    items: list[Item]
    gaps: list[Gap]
    masker: Masker
    memo: Memo
    snapshot: dict[str, str]  # the masked files
    scanned: dict[str, str] = field(default_factory=dict)  # likewise those beside memory, which no night keeps
    elsewhere: set[str] = field(default_factory=set)  # those of them that another store reports
    surroundings: Surroundings = field(default_factory=Surroundings)
    host_findings: list[Finding] = field(default_factory=list)
    twins: list[Twins] = field(default_factory=list)
    covered: list[Covered] = field(default_factory=list)
    guard_events: list[tuple[str, GuardEvent]] = field(default_factory=list)  # each with the name of its file
    disagreements: list[Disagreement] = field(default_factory=list)
    shared_rules: list[SharedRule] = field(default_factory=list)
    interrupted: str | None = None  # the id of a merge that did not end
    arguments: str = ""  # what a command needs after its name to reach this store and its state
    by_ref: dict[Ref, Item] = field(init=False)
    by_id: dict[str, Item] = field(init=False)

    def __post_init__(self) -> None:
        self.by_ref = {item.ref: item for item in self.items}
        self.by_id = {item.id: item for item in self.items}

    def snapshot_against(self, other: "Study") -> dict[str, str]:
        """With the files beside memory that a merge changes, so that the history has what leaves them."""
        return self.snapshot | {name: text for name, text in self.scanned.items() if other.scanned.get(name) != text}

    def restore_command(self, ids: Iterable[str]) -> str:
        flag = " --via-agent" if self.host and self.host.write_risks(self.store, {}).doubt else ""
        return f"memory-hygiene restore {self.arguments} {' '.join(f'--id {one}' for one in ids)}{flag}"

    def editable_items(self) -> Iterator[Item]:
        return (item for item in self.items if item.may_edit_wording)

    def loaded_texts(self) -> list[str]:
        """What the agent has in its prompt on every turn."""
        return [item.text for item in self.items if item.entry.loaded]

    def emptied_files(self) -> set[str]:
        own = (document for document in self.store.documents if document.role in ("memory", "user"))
        return {document.name for document in own if not document.entries}

    def proper_file(self, item: Item) -> Document | None:
        """The other file, if the entry clearly belongs there."""
        if item.reading.about is None or item.entry.kind in ("index", "row", "code"):
            return None
        other = self.other_file(item)
        return other if other and (other.role == "user") == (item.reading.about == "user") else None

    def other_file(self, item: Item) -> Document | None:
        """USER.md for an entry of MEMORY.md, and the reverse."""
        memory, user = self.store.with_role("memory"), self.store.with_role("user")
        return {memory.name: user, user.name: memory}.get(item.entry.file) if memory and user else None

    def topic_of(self, item: Item) -> Document | None:
        """The file that an index line stands for, if it can take more text."""
        topic = self.store.document(item.entry.link) if item.entry.link else None
        return topic if topic and topic.role == "topic" and topic.raw is not None and not topic.damage else None

    def is_protected(self, item: Item) -> bool:
        """Pinned, or the index line without which a topic file with a pinned entry would be deleted."""
        return item.pinned or any(pin["file"] == item.entry.link for pin in self.ledger.pins)

    def read_topic(self, name: str | None) -> list[Item]:
        """The entries of a topic file, which are only skimmed until this is asked."""
        items = [item for item in self.items if item.entry.file == name]
        for item in items:
            if item.reading.clauses and not item.may_edit_wording:
                item.reading = read_entry(item.entry, item.text, self.today)
        return items

    def is_untrusted(self, item: Item) -> bool:
        return item.entry.source is not None and item.entry.source not in self.settings.trusted_sources

    def source_of(self, item: Item) -> str | None:
        """A source may be a URL with a key in it."""
        source = item.entry.source
        return self.masker(source).text if source and self.is_untrusted(item) else source
