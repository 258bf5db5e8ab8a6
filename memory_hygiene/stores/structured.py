"""JSON and YAML from files that anyone may have written: absurd nesting and expansion are refused."""

import json
import re
from collections.abc import Callable
from typing import Any

from memory_hygiene.errors import UnreadableError

MAX_DEPTH = 100
MAX_NODES = 200_000
_NODE_CHARS = 100  # a long string counts as many nodes, since aliases can repeat it too
_REMEDY = "Correct the file, or restore it from a backup."
_LONE_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


def _cause(error: json.JSONDecodeError) -> str:
    """Python's own words do not name what people and models most often do to JSON."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 3]
    if rest == "```":
        return "it is wrapped in a Markdown code fence"
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if before.endswith(",") and rest.startswith(("]", "}")):
        return "a comma stands before a closing bracket"
    if not rest:
        return "it ends too early" if before else "it is empty"
    return error.msg


def parse_json(text: str, where: object, build: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    """Errors name the place and never quote the text, which may hold a secret. `build` makes each object."""
    try:
        value = json.loads(text, object_pairs_hook=build)
        if _too_deep(value):
            raise RecursionError
    except json.JSONDecodeError as error:
        raise UnreadableError(f"{where} is not valid JSON at line {error.lineno}: {_cause(error)}", _REMEDY) from None
    except (RecursionError, ValueError):
        raise UnreadableError(f"{where} is nested too deeply or holds an absurd number", _REMEDY) from None
    if _LONE_SURROGATE.search(text):
        # Half a surrogate pair is valid JSON, but cannot be printed or saved.
        return json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    return value


def _check_expansion(events: Any, where: object) -> None:
    """Count the nodes that aliases would expand to, before any is built."""
    import yaml

    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    for event in events:
        nodes += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.ScalarEvent):
            weight = len(event.value) // _NODE_CHARS
            nodes, sizes[event.anchor] = nodes + weight, weight + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = nodes - start + 1
        if len(opened) > MAX_DEPTH or nodes > MAX_NODES:
            raise UnreadableError(f"{where} is nested too deeply or expands without bound", _REMEDY)


def parse_yaml(text: str, where: object) -> Any:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        # Each level of nesting takes one of these marks, and only an alias can expand.
        if "*" in text or sum(map(text.count, "[{-?:")) > MAX_DEPTH or len(text) > MAX_NODES:
            _check_expansion(yaml.parse(text, loader), where)
        return yaml.load(text, loader)
    except (
        yaml.YAMLError,
        ValueError,
        LookupError,
        AttributeError,
    ) as error:  # the last three: a value unfit for its tag
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise UnreadableError(f"{where} is not valid YAML{place}", _REMEDY) from None


def dig(value: Any, *keys: str) -> Any:
    """The value under these keys, or None where the shape differs."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
