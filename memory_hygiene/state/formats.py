"""The envelope of every stored JSON file: a version, and a checksum that shows damage."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from memory_hygiene.errors import UnreadableError
from memory_hygiene.state.shape import damage

SCHEMA = 1
T = TypeVar("T")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def encode(body: Mapping[str, Any]) -> bytes:
    # The checksum is of what a reader will see: JSON turns tuples into lists and keys into strings.
    body = json.loads(json.dumps(body))
    return json.dumps({"schema": SCHEMA, "sha256": digest(body), **body}, indent=1).encode() + b"\n"


def load(path: Path, build: Callable[[dict[str, Any]], T]) -> T | None:
    """What `build` makes of the file's body, or None if there is no such file."""
    try:
        body = json.loads(path.read_bytes())
        schema = body.pop("schema")
        if schema > SCHEMA:
            raise UnreadableError(f"{path} was written by a newer version", "Upgrade memory-hygiene.")
        if schema != SCHEMA or body.pop("sha256") != digest(body):
            raise ValueError
        return build(body)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UnreadableError(f"cannot read {path}: {error.strerror}", "Check its owner and permissions.") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        remedy = "Restore it from a backup, or move it away to go on without what it holds."
        raise UnreadableError(damage(path, error), remedy) from None


def numbered(folder: Path) -> list[tuple[int, Path]]:
    """The files named NUMBER.json or NUMBER-anything.json, in order."""
    try:
        paths = list(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise UnreadableError(f"cannot list {folder}: {error.strerror}", "Check its owner and permissions.") from None
    leads = ((path.stem.partition("-")[0], path) for path in paths if path.suffix == ".json")
    return sorted((int(lead), path) for lead, path in leads if lead.isdecimal())


def next_number(folder: Path) -> str:
    return f"{max((number for number, _ in numbered(folder)), default=0) + 1:06}"
