"""What the tool remembers about one store from run to run. All text in it is masked."""

import json
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

from memory_hygiene.errors import UnreadableError
from memory_hygiene.state.atomic import write_private

VERSION = 1
# Older ones stay in the git history. The caps keep a night's work the same after years.
KEPT_MERGES = 100
KEPT_SIZES = 366


class EntryRecord(TypedDict):
    """One entry's provenance."""

    first_seen: str
    changed: NotRequired[str]  # absent while it has its first wording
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
    day: str
    clauses: list[str]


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
    at: str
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


@dataclass(slots=True)
class Ledger:
    last_audit: str | None = None
    report: str = ""  # a hash of the last report and of all that it was made from
    entries: dict[str, EntryRecord] = field(default_factory=dict)
    kept_files: list[str] = field(default_factory=list)  # the ids of tiny skills that the owner chose to keep
    tokens: dict[str, int] = field(default_factory=dict)  # exact counts, by a hash of the masked text
    references: list[str] = field(default_factory=list)  # named in memory, and seen to exist
    sizes: dict[str, dict[str, int]] = field(default_factory=dict)  # by file, then day
    findings: dict[str, str] = field(default_factory=dict)  # the day each open one was first raised
    told: dict[str, str] = field(default_factory=dict)  # the day a digest last named each open one
    told_full: list[str] = field(default_factory=list)  # files that a digest called full, until they drain
    losses: list[Loss] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    merge_count: int = 0
    review: dict[str, Any] = field(default_factory=dict)  # the answers of an unfinished morning walk
    judged: dict[str, Any] = field(default_factory=dict)
    purged: list[Purged] = field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> "Ledger":
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] > VERSION:
                raise UnreadableError(f"{path} is from a newer release", "Upgrade memory-hygiene.")
            ledger, blank = cls(**{key: value for key, value in stored.items() if key != "version"}), cls()
            for key in stored.keys() - {"version", "last_audit"}:
                if type(stored[key]) is not type(getattr(blank, key)):
                    raise TypeError(key)
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except OSError as error:
            raise UnreadableError(f"cannot read {path}: {error.strerror}", "Check its owner.") from None
        except (ValueError, TypeError, KeyError, RecursionError):
            remedy = "Restore it from a backup, or delete it to forget ages and KEEP decisions."
            raise UnreadableError(f"{path} is damaged", remedy) from None
        return ledger

    def dump(self) -> str:
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        return json.dumps({"version": VERSION, **values}, ensure_ascii=False, separators=(",", ":"))

    def save(self, path: Path) -> None:
        write_private(path, self.dump().encode("utf-8", "surrogatepass"))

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
