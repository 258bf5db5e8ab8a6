"""The host for JSON exports."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from memory_hygiene.config import ExportFields, Settings
from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Document, Entry, Store
from memory_hygiene.stores.base import Host
from memory_hygiene.stores.export.reading import LINE_SUFFIXES, item_lines, parse
from memory_hygiene.stores.export.records import Reader
from memory_hygiene.stores.export.shapes import PRESETS, Shape, candidates, first, follow
from memory_hygiene.stores.files import decode, read_bytes
from memory_hygiene.stores.limits import limit_entries

SUFFIXES = (".json", ".af", *LINE_SUFFIXES)
PRICE = "model_price_per_mtok"
_MORE_PAGES = ("next", "next_page", "next_cursor", "has_more")
_MAPPING = f"Under [export] in the settings, set preset ({', '.join(PRESETS)}), or the paths entries and text."
_INVENTORY = (
    "If this store is searched and only its top matches reach the prompt, the token total is inventory, not a bill."
)


def _some(numbers: Sequence[int], noun: str) -> str:
    shown = ", ".join(map(str, numbers[:5])) + (f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else "")
    return f"{noun}{'s' if len(numbers) > 1 else ''} {shown}"


def _find_records(value: Any, shapes: list[Shape], fields: ExportFields) -> tuple[str | None, Any]:
    """The path of the records and the records: a list, or a table of them by id. None where there are none."""
    if isinstance(value, list) and not fields.entries:
        return "", value
    alone = isinstance(value, dict) and not fields.entries and "entries" not in value
    if alone and any(shape.fits(value) or isinstance(first(value, shapes[0].text), str) for shape in shapes):
        return None, [value]  # JSON Lines with one line
    paths = [path for shape in shapes for path in shape.entries]
    found = [(path, records) for path in paths if isinstance(records := follow(value, path), list | dict)]
    return max(found, key=lambda pair: bool(pair[1]), default=(None, None))


def _choose(shapes: list[Shape], records: list[Any]) -> Shape:
    """The shape that fits most records, so that one odd record does not decide."""
    sample = [record for record in records[:200] if isinstance(record, dict)]
    return max(shapes, key=lambda shape: sum(map(shape.fits, sample)))


def _blind_axes(entries: Sequence[Entry]) -> Iterator[str]:
    for missing, field, rules in (
        (sum(entry.source is None for entry in entries), "source", "untrusted-source and steering"),
        (sum(entry.last_used is None for entry in entries), "last-used date", "unused"),
    ):
        if missing and missing == len(entries):
            yield f"No entry has a {field}, so {rules} could not be checked."
        elif missing:
            yield f"No {field} for {missing:,} of {len(entries):,} entries, so {rules} could not be checked there."


def _is_partial(value: Any, records: int) -> bool:
    total = first(value, ("count", "total"))
    return any(follow(value, key) for key in _MORE_PAGES) or (type(total) is int and total > records)


def _price(value: Any) -> float | None:
    price = follow(value, PRICE)
    try:
        number = float(price) if type(price) in (int, float, str) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if 0 <= number < math.inf else None


def _remarks(value: Any, reader: Reader, records: list[Any]) -> Iterator[str]:
    yield from _blind_axes(reader.entries)
    if reader.bad_dates:
        yield f"A date in {_some(reader.bad_dates, 'record')} could not be read, and counts as unknown."
    if follow(value, PRICE) is not None and _price(value) is None:
        yield f"{PRICE} is not a number of 0 or more, and was not used."
    if reader.entries and not all(isinstance(one, dict) and reader.shape.always_loaded(one) for one in records):
        yield _INVENTORY


def _problems(path: Path, broken: Sequence[int], textless: Sequence[int], partial: bool) -> Iterator[str]:
    if partial:
        yield f"{path} is partial: it says that the store has more records. Export every page."
    if broken:
        yield f"{path}: {_some(broken, 'line')} could not be read as JSON. Export it again."
    if textless:
        yield f"{path}: no text to audit in {_some(textless, 'record')}. Mend the export, or set text under [export]."


class ExportHost(Host):
    name = "export"

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        if (forced or path.suffix.lower() in SUFFIXES) and os.path.exists(path) and not os.path.isdir(path):
            return Path(os.path.realpath(path))
        return None

    def load(self, path: Path, settings: Settings) -> Store:
        shapes = candidates(settings.export)
        raw = read_bytes(path)
        if raw is None:
            raise UnreadableError(f"{path} does not exist", "Export the store again.")
        text, damage = decode(raw)
        parsed = parse(text, path)
        container, found = _find_records(parsed.value, shapes, settings.export)
        if found is None:
            raise UnreadableError(f"{path} has no list of memories where one is expected", _MAPPING)
        limit_entries(len(found), path)
        records, names = (list(found.values()), iter(found)) if isinstance(found, dict) else (found, iter(()))
        if parsed.lines is not None:
            lines = [] if container else parsed.lines
        else:
            lines = [] if container is None else item_lines(text, container)
        if container == "entities" and isinstance(relations := follow(parsed.value, "relations"), list):
            records = records + relations  # an MCP graph, as its read_graph tool gives it
        reader = Reader(path.name, _choose(shapes, records))
        for index, record in enumerate(records):
            reader.add(record, index + 1, lines[index] if index < len(lines) else 1, next(names, None))
        if reader.textless and not reader.entries:
            raise UnreadableError(f"{path} has no record with text where it is expected", _MAPPING)

        size = sum(len(entry.text) for entry in reader.entries)
        return Store(
            str(path),
            self.name,
            None,
            (Document(path.name, path, raw, "", tuple(reader.entries), size, damage=damage),),
            title=reader.shape.title,
            problems=tuple(_problems(path, parsed.broken, reader.textless, _is_partial(parsed.value, len(records)))),
            remarks=tuple(_remarks(parsed.value, reader, records)),
            price_per_mtok=_price(parsed.value),
        )
