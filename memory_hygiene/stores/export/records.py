"""From an export's records to entries."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from memory_hygiene.model import Entry
from memory_hygiene.stores.export.dates import to_day
from memory_hygiene.stores.export.shapes import Paths, Shape, first, follow
from memory_hygiene.stores.limits import limit_entries

_SPEAKERS = {"user": "user_message", "assistant": "agent_reflection"}
_RELATION = ("from", "relationType", "to")
_PLAIN_KEYS = ("content", "text", "memory", "data")


def _lines(value: Any, name: str = "") -> Iterator[str]:
    """Every leaf with its key, so that nothing escapes the scan and a password keeps its label."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _lines(child, "" if key in _PLAIN_KEYS else key)
    elif isinstance(value, list):
        for child in value:
            yield from _lines(child, name)
    elif value is not None and value != "":
        yield f"{name}: {value}" if name else str(value)


def _label(value: Any) -> str | None:
    """An id or a source as one string. What is there but oddly shaped must not pass for missing."""
    if isinstance(value, dict):
        value = first(value, ("type", "kind", "name")) or value
    return (value if isinstance(value, str) else "/".join(_lines(value))).strip() or None


def _texts(record: Any, shape: Shape) -> list[Any]:
    """One item for each memory in the record. An item that is no string could not be read."""
    if not isinstance(record, dict):
        return [record]
    value = first(record, shape.text)
    if value is None and all(isinstance(record.get(key), str) for key in _RELATION):
        return [" ".join(record[key] for key in _RELATION)]
    if shape.free_form and value is not None:
        if isinstance(value, dict):
            # These are read as the entry's source and date, and are not part of what it says.
            read = {*shape.source, *shape.last_used_at}
            value = {key: child for key, child in value.items() if f"value.{key}" not in read}
        return ["\n".join(_lines(value))]
    return value if isinstance(value, list) else [value]


@dataclass(slots=True)
class Reader:
    """Gathers the entries of one file, and what was amiss in its records."""

    file: str
    shape: Shape
    entries: list[Entry] = field(default_factory=list)
    textless: list[int] = field(default_factory=list)  # record numbers
    bad_dates: list[int] = field(default_factory=list)

    def _day(self, record: Any, paths: Paths, number: int) -> date | None:
        value = first(record, paths)
        day = to_day(value) if value else None
        if value and day is None and self.bad_dates[-1:] != [number]:
            self.bad_dates.append(number)
        return day

    def _source(self, record: Any) -> str | None:
        speaker = _label(first(record, self.shape.speaker))
        return _label(first(record, self.shape.source)) or (speaker and _SPEAKERS.get(speaker, speaker))

    def add(self, record: Any, number: int, line: int, name: str | None = None) -> None:
        shape = self.shape
        texts = _texts(record, shape)
        limit_entries(len(self.entries) + len(texts), self.file)
        usable = [isinstance(text, str) and (shape.may_be_empty or bool(text.strip())) for text in texts]
        if not all(usable) or not (texts or shape.may_be_empty):
            self.textless.append(number)
        headings = tuple(filter(None, (_label(follow(record, path)) for path in shape.scope)))
        key = _label(first(record, shape.id)) or name
        if key and shape.free_form:
            key = "/".join((*headings, key))  # a key is only unique in its namespace
        source = self._source(record)
        created, last_used = self._day(record, shape.created_at, number), self._day(record, shape.last_used_at, number)
        listed = isinstance(first(record, shape.text), list) and not shape.free_form
        for position, text in enumerate(texts, 1):
            if usable[position - 1]:
                entry = Entry(
                    self.file,
                    len(self.entries) + 1,
                    text.replace("\r\n", "\n").replace("\r", "\n"),
                    line,
                    headings=headings,
                    key=f"{key}#{position}" if key and listed else key,
                    source=source,
                    created=created,
                    last_used=last_used,
                )
                self.entries.append(entry)
