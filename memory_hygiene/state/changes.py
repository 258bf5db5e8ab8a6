"""The values of the journal: a change that is asked for, the step that makes it, and the record of a batch."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from memory_hygiene.state.atomic import Access
from memory_hygiene.state.shape import check_shape


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    access: Access


@dataclass(frozen=True, slots=True, repr=False)
class Change:
    """One file's bytes before and after. None is an absent file."""

    path: Path
    before: bytes | None
    after: bytes | None
    memory: bool = False
    separator: str = "\n"
    private: bool = False  # mode 0600, whatever it was
    remove_folder: bool = False  # with a deletion: its folder goes too, if that leaves it empty
    # The rest is set by a reversal, to put things back as they were.
    access: Access | None = None
    folders: tuple[Folder, ...] = ()  # to bring back with a new file, or to remove with a deleted one
    link: str | None = None  # create a symlink to this, not a file
    in_order: bool = False  # write in the order given, destination or not

    def __repr__(self) -> str:
        return f"Change({str(self.path)!r})"  # the bytes may hold a secret, and a traceback must not


@dataclass(frozen=True, slots=True)
class Step:
    """A change, with what the disk looked like when it was about to be made."""

    change: Change
    target: Path  # the path with its symlinks resolved
    old: Access | None
    new: Access | None
    folders: tuple[Folder, ...]  # made for a new file, or removed with a deleted one; outermost first
    link: str | None  # where the symlink that this step deletes points
    stamp: str | None  # tells the very file that was there from a later one with the same bytes
    done: bool = False


@dataclass(frozen=True, slots=True)
class Record:
    """One batch. While it is open, the fields after `steps` say how far it got."""

    id: str
    date: str
    meta: dict[str, Any]
    steps: tuple[Step, ...]
    rollback: tuple[Step, ...] | None = None  # once set, the batch is given up and these steps take it back
    staged: bool = False  # each step still to do has its temporary file, so one that is gone has been renamed

    @property
    def changes(self) -> tuple[Change, ...]:
        """In the order in which they are written."""
        return tuple(step.change for step in self.steps)

    @property
    def work(self) -> tuple[Step, ...]:
        return self.steps if self.rollback is None else self.rollback

    def with_work(self, steps: list[Step]) -> "Record":
        if self.rollback is None:
            return replace(self, steps=tuple(steps), staged=False)
        return replace(self, rollback=tuple(steps), staged=False)


@dataclass(frozen=True, slots=True)
class Recovery:
    record: Record
    finished: bool  # else it was rolled back


def to_json(value: Any) -> Any:
    """Bytes become text that a person can read; bytes that are not UTF-8 survive as escapes."""
    if isinstance(value, Access):
        return asdict(value)
    if isinstance(value, Record | Step | Change | Folder):
        return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    return str(value) if isinstance(value, Path) else value


def _build(kind: Any, body: Mapping[str, Any]) -> Any:
    return kind(**{name: None if value is None else _field(name, value) for name, value in body.items()})


def _field(name: str, value: Any) -> Any:
    match name:
        case "path" | "target":
            return Path(value)
        case "before" | "after":
            return value.encode("utf-8", "surrogateescape")
        case "access" | "old" | "new":
            return Access(**value)
        case "change":
            return _build(Change, value)
        case "folders":
            return tuple(_build(Folder, item) for item in value)
        case "steps" | "rollback":
            return tuple(_build(Step, item) for item in value)
    return value


def record_from_json(body: Mapping[str, Any], meta_shape: object = Any) -> Record:
    check_shape(body, Record)
    check_shape(body["meta"], meta_shape, "meta")
    record: Record = _build(Record, body)
    return record
