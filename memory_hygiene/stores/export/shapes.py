"""Where each kind of export keeps its records, and each record its fields."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from memory_hygiene.config import ExportFields
from memory_hygiene.errors import UsageError

Paths = tuple[str, ...]  # dotted paths: the first that holds a value counts
Record = dict[str, Any]
_LAST_USED = ("last_used_at", "last_used", "last_accessed_at", "lastUsedAt")


@dataclass(frozen=True, slots=True)
class Shape:
    title: str
    fits: Callable[[Record], bool]
    entries: Paths
    text: Paths
    id: Paths = ("id",)
    source: Paths = ("source", "metadata.source")
    created_at: Paths = ("created_at", "createdAt")
    last_used_at: Paths = (*_LAST_USED, *(f"metadata.{name}" for name in _LAST_USED))
    scope: Paths = ()  # whose memory it is: these become the entry's headings
    speaker: Paths = ()  # a chat role, which stands in for a missing source
    free_form: bool = False  # the text may be any JSON value
    may_be_empty: bool = False  # a record without text is normal here
    always_loaded: Callable[[Record], bool] = lambda record: False


def _is_block(record: Record) -> bool:
    return "label" in record and "value" in record


def _is_passage(record: Record) -> bool:
    return "text" in record and ("embedding_config" in record or "archive_id" in record)


NATIVE = Shape(
    "",
    lambda record: "text" in record and not _is_passage(record),
    ("entries", "memories"),
    ("text", "content"),
)
PRESETS = {
    "mcp": Shape(
        "MCP memory",
        lambda record: "observations" in record or "relationType" in record,
        ("entities",),
        ("observations",),
        id=("name",),
        scope=("name",),
        may_be_empty=True,
    ),
    "langgraph": Shape(
        "LangGraph",
        lambda record: {"namespace", "key", "value"} <= record.keys(),
        ("items",),
        ("value",),
        id=("key",),
        source=("value.source",),
        last_used_at=tuple(f"value.{name}" for name in _LAST_USED),
        scope=("namespace",),
        free_form=True,
        may_be_empty=True,
    ),
    "letta": Shape(
        "Letta",
        lambda record: _is_block(record) or _is_passage(record),
        ("blocks", "core_memory", "memory.blocks", "passages"),
        ("value", "text"),
        id=("id", "label"),
        source=(*NATIVE.source, "file_name", "source_id"),
        scope=("label",),
        may_be_empty=True,
        always_loaded=_is_block,
    ),
    "mem0": Shape(
        "mem0",
        lambda record: "memory" in record and not isinstance(record["memory"], dict),
        ("results",),
        ("memory",),
        scope=("user_id", "agent_id"),
        speaker=("attributed_to", "role"),
    ),
}


def candidates(fields: ExportFields) -> list[Shape]:
    """The shapes that the settings allow, each under the settings' own paths. The first is the default."""
    if fields.preset is None:
        shapes = [NATIVE] if fields.text else [NATIVE, *PRESETS.values()]
    elif fields.preset.lower() in PRESETS:
        shapes = [PRESETS[fields.preset.lower()]]
    else:
        raise UsageError(f"[export] has an unknown preset {fields.preset!r}", f"Use one of {', '.join(PRESETS)}.")
    given: dict[str, Any] = {
        name: (path,) for name in ExportFields.__slots__ if name != "preset" and (path := getattr(fields, name))
    }
    return [replace(shape, **given) for shape in shapes]


def follow(value: Any, path: str) -> Any:
    """The value at a dotted path. A number picks from a list, and `*` gathers from every item."""
    if not path or path == ".":
        return value
    if isinstance(value, dict) and path in value:
        return value[path]
    key, _, rest = path.partition(".")
    if key == "*" and isinstance(value, list | dict):
        found = [follow(item, rest) for item in (value.values() if isinstance(value, dict) else value)]
        return [item for one in found for item in (one if isinstance(one, list) else [one])]
    if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
        return follow(value[int(key)], rest)
    return follow(value[key], rest) if isinstance(value, dict) and key in value else None


def first(record: Any, paths: Paths) -> Any:
    """The first value that is filled in; failing that an empty string if there was one, else None."""
    blank = None
    for path in paths:
        value = follow(record, path)
        if value == "":
            blank = value
        elif value is not None:
            return value
    return blank
