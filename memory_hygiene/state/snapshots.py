"""A commit as the history gives it out, and as it waits in the queue."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypedDict
from urllib.parse import quote, unquote

from memory_hygiene.state.shape import Moment, check_shape

KINDS = ("night", "before", "merge", "undo", "restore")
BY_HAND = "manual"


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    when: datetime
    kind: str
    merge: str | None
    subject: str
    body: str
    key: str = ""  # the same in the queue and in git, which is how a commit goes in only once

    @classmethod
    def of(cls, id: str, when: datetime, text: str, kind: str, merge: str | None, key: str) -> "Commit":
        clean = text.replace("\0", "").encode("utf-8", "replace").decode()
        subject, _, body = clean.strip().partition("\n")
        return cls(id, when, kind, merge, subject.strip() or kind, body.strip("\n"), key)

    @classmethod
    def parse(cls, id: str, when: datetime, message: str) -> "Commit":
        """Only the last paragraph counts as trailers, and we always write it, so no text can forge one."""
        text, _, last = message.rstrip("\n").rpartition("\n\n")
        trailers = {name: value for name, _, value in (line.partition(": ") for line in last.split("\n"))}
        if "Kind" not in trailers or "Snapshot" not in trailers:
            return cls.of(id, when, message, BY_HAND, None, "")
        merge = unquote(trailers["Merge"]) if "Merge" in trailers else None
        return cls.of(id, when, text, trailers["Kind"], merge, trailers["Snapshot"])

    @property
    def text(self) -> str:
        return f"{self.subject}\n\n{self.body}" if self.body else self.subject

    @property
    def message(self) -> str:
        if not self.key:
            return f"{self.text}\n"
        merge = f"Merge: {quote(self.merge, safe=':+')}\n" if self.merge else ""
        return f"{self.text}\n\nKind: {self.kind}\n{merge}Snapshot: {self.key}\n"


class _Stored(TypedDict):
    number: int
    when: Moment
    message: str
    files: dict[str, str]
    recent: list[tuple[str, str, str]]


@dataclass(frozen=True, slots=True)
class Snapshot:
    commit: Commit
    files: dict[str, str]
    number: int = 0
    recent: tuple[tuple[str, str, str], ...] = ()  # kind, merge and the files' digest, of the last merges' commits

    def to_json(self) -> dict[str, Any]:
        commit = {"when": self.commit.when.isoformat(), "message": self.commit.message}
        return {"number": self.number, **commit, "files": self.files, "recent": self.recent}

    @classmethod
    def from_json(cls, body: Mapping[str, Any]) -> "Snapshot":
        check_shape(body, _Stored)
        commit = Commit.parse(f"queued-{body['number']}", datetime.fromisoformat(body["when"]), body["message"])
        return cls(commit, body["files"], body["number"], tuple(map(tuple, body["recent"])))
