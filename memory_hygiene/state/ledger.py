"""What the tool remembers about one store from run to run. All text in it is masked.

To add a field, give `Ledger` one with an empty default. Loading checks it against its type, saving and `purge`
handle it, and a release that does not know it keeps it.
`VERSION` rises only when an old field changes its meaning.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import DestinationKind
from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.shape import Day, Moment, check_shape, damage

VERSION = 1
# Older ones stay in the git history. The caps keep a night's work the same after years.
KEPT_MERGES = 100
KEPT_SIZES = 366
CACHE_FIELDS = ("tokens", "judged", "report")  # release 0.1.0 kept its caches in the ledger


class EntryRecord(TypedDict):
    """One entry's provenance."""

    first_seen: Day
    changed: NotRequired[Day]  # absent while it has its first wording
    origin: NotRequired[str]  # the id of that first wording
    reviewed: NotRequired[bool]
    kept: NotRequired[list[str]]  # the rules that its owner silenced
    returned: NotRequired[str]  # the merge that had removed what it says
    withheld: NotRequired[bool]  # a judge called it sensitive
    malicious: NotRequired[str]  # why a judge called it malicious


class Loss(TypedDict):
    """Lasting text that left memory outside a merge."""

    id: str
    file: str
    day: Day
    clauses: list[str]
    fact: NotRequired[bool]  # it holds no rule and no preference
    translated: NotRequired[bool]  # a rule in another script stands in its place


class Pin(TypedDict):
    """An entry that its owner wants left as it is."""

    id: str
    file: str
    path: str  # of that file, with links resolved: the guard finds its pins by this
    text: str


class PinChanges(TypedDict):
    ended: list[Pin]
    begun: list[Pin]


class Decision(TypedDict):
    proposal: str
    action: str
    category: str
    file: str
    entry: int | None
    ids: list[str]
    rules: list[str]
    before: str
    after: str | None
    destinations: list[str]


class Merge(TypedDict):
    id: str
    at: Moment
    kind: Literal["merge", "undo", "restore"]
    state: Literal["done", "waiting", "undone"]  # waiting: the agent has yet to make its edits
    plan: str  # tells the plan that it came from
    decisions: list[Decision]
    removed: list[str]  # the clauses that memory no longer said afterwards
    produced: list[str]  # the ids of the entries that it wrote


def changed_ids(merge: Merge) -> set[str]:
    """The entries that a merge was to change or remove."""
    return {key for decision in merge["decisions"] if decision["action"] != "KEEP" for key in decision["ids"]}


class Purged(TypedDict):
    """Enough to mask a purged value again, without keeping it."""

    length: int
    salt: str
    digest: str


Treatment = Literal["keep", "history", DestinationKind]


class Lesson(TypedDict):
    """How the owner wants entries treated that fit a glob."""

    like: str
    to: Treatment


class SavedReview(TypedDict, total=False):
    """The owner's answers in a `merge` that was left unfinished."""

    answers: dict[str, dict[str, object]]  # by question; each is a proposal as a plan file has it


class Answers(TypedDict):
    """What the owner decided in a merge, apart from changes to files."""

    sightings: dict[str, EntryRecord]  # the new records, by id
    kept_files: NotRequired[list[str]]
    seen_losses: NotRequired[list[str]]
    pins: NotRequired[PinChanges]


class JournalMeta(Answers):
    """The `meta` of a journal record: all that the ledger and the history need of it, even after a crash."""

    merge: Merge
    before: dict[str, str]  # the masked files
    after: dict[str, str]
    former: dict[str, EntryRecord]  # the records of the entries that it changed, for an undo
    sizes: dict[str, tuple[int, int]]  # each file's new size, and its ceiling
    left_to_agent: NotRequired[list[tuple[str, str | None, str | None]]]  # a path, and unmasked text before and after
    undoes: NotRequired[str]


_NOT_STORED = ("unknown", "former_ids")


@dataclass(slots=True)
class Ledger:
    last_audit: Moment | None = None
    entries: dict[str, EntryRecord] = field(default_factory=dict)
    kept_files: list[str] = field(default_factory=list)  # the ids of tiny skills that the owner chose to keep
    references: list[str] = field(default_factory=list)  # named in memory, and seen to exist
    sizes: dict[str, dict[Day, int]] = field(default_factory=dict)  # by file, then day
    findings: dict[str, Day] = field(default_factory=dict)  # the day each open one was first raised
    told: dict[str, Day] = field(default_factory=dict)  # the day a digest last named each open one
    told_full: list[str] = field(default_factory=list)  # files that a digest called full, until they drain
    losses: list[Loss] = field(default_factory=list)
    pins: list[Pin] = field(default_factory=list)
    guard_seen: dict[str, Day] = field(default_factory=dict)  # the day an audit first saw each of the guard's events
    merges: list[Merge] = field(default_factory=list)
    merge_count: int = 0
    review: SavedReview = field(default_factory=lambda: SavedReview())
    purged: list[Purged] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)
    like_answers: list[Lesson] = field(default_factory=list)  # the latest answers, each with its entry's first words
    declined_lessons: list[str] = field(default_factory=list)  # the globs that `merge` is not to suggest again

    unknown: dict[str, Any] = field(default_factory=dict)  # the fields of another release, written back as they are
    former_ids: dict[str, str] = field(default_factory=dict)  # by new id; never stored, as one may hash a secret

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Ledger":
        known = {name: stored[name] for name in cls().to_json() if name in stored}
        check_shape(known, cls)
        return cls(**known, unknown={name: value for name, value in stored.items() if name not in known})

    def to_json(self) -> dict[str, Any]:
        own = {one.name: getattr(self, one.name) for one in fields(self) if one.name not in _NOT_STORED}
        return {**own, **self.unknown}

    @classmethod
    def load(cls, path: Path) -> "Ledger":
        try:
            stored = json.loads(path.read_bytes())
            check_shape(stored["version"], int, "version")
            if stored["version"] > VERSION:
                raise UnreadableError(f"{path} is from a newer release", "Upgrade memory-hygiene.")
            del stored["version"]
            return cls.from_json(stored)
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except OSError as error:
            raise UnreadableError(f"cannot read {path}: {error.strerror}", "Check its owner.") from None
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            remedy = "Restore it from a backup, or delete it to forget ages and KEEP decisions."
            raise UnreadableError(damage(path, error), remedy) from None

    def save(self, path: Path) -> None:
        text = json.dumps({"version": VERSION, **self.to_json()}, ensure_ascii=False, separators=(",", ":"))
        write_private(path, text.encode("utf-8", "surrogatepass"))

    def rename(self, new_ids: Mapping[str, str]) -> None:
        """Give entries new ids in every field, and wherever an id is a whole key or value."""

        def renamed(value: Any) -> Any:
            if isinstance(value, dict):
                return {renamed(key): renamed(item) for key, item in value.items()}
            if isinstance(value, list):
                return [renamed(item) for item in value]
            return new_ids.get(value, value) if isinstance(value, str) else value

        if not new_ids:
            return
        # A saved answer quotes the old masks, so its question is asked again.
        answers = self.review.get("answers", {})
        for key in [key for key in answers if not new_ids.keys().isdisjoint(key.split("/"))]:
            del answers[key]
        for one in fields(self):
            setattr(self, one.name, renamed(getattr(self, one.name)))
        self.former_ids |= {new: old for old, new in new_ids.items()}

    def note_size(self, file: str, day: str, size: int) -> None:
        series = {**self.sizes.get(file, {}), day: size}
        self.sizes[file] = dict(sorted(series.items())[-KEPT_SIZES:])

    def merge(self, merge_id: str) -> Merge | None:
        return next((merge for merge in self.merges if merge["id"] == merge_id), None)

    def last_merge(self) -> Merge | None:
        """The newest merge that still stands."""
        standing = (merge for merge in reversed(self.merges) if merge["state"] != "undone")
        return next((merge for merge in standing if merge["kind"] == "merge"), None)

    def add_merge(self, merge: Merge) -> None:
        if not self.merge(merge["id"]):
            self.merges = [*self.merges, merge][-KEPT_MERGES:]
            self.merge_count += 1
