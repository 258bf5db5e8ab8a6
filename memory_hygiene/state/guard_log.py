"""The guard's record of the writes that it refused or could not check. It holds none of their text."""

import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypedDict

from memory_hygiene.errors import UnreadableError
from memory_hygiene.resources import state_root
from memory_hygiene.state.atomic import Access, make_private_folder, replace_private
from memory_hygiene.state.shape import Moment, ShapeError, check_shape, damage

_NAME = "guard.jsonl"
_KEPT = 500  # lines


class GuardEvent(TypedDict):
    at: Moment
    host: str
    path: str  # the real path of the file; empty if the guard failed before it knew
    failed: bool
    cause: str


def log_event(state_dir: Path | None, host: str, path: Path | None, failed: bool, cause: str) -> None:
    """One appended line needs no lock, so the agent never waits for an audit."""
    at, real = datetime.now(UTC).isoformat(), os.path.realpath(path) if path else ""
    log = state_root(state_dir) / _NAME
    make_private_folder(log.parent)
    with open(log, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        Access.within(log.parent, 0o600).give(file.fileno())
        file.write(json.dumps(GuardEvent(at=at, host=host, path=real, failed=failed, cause=cause)).encode() + b"\n")
        file.seek(0)
        lines = file.readlines()
    if len(lines) > 2 * _KEPT:
        replace_private(log, b"".join(lines[-_KEPT:]), durable=False)


def read_events(root: Path) -> list[GuardEvent]:
    """Oldest first. A line that a crash cut short is passed over."""
    path, events = root / _NAME, []
    try:
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):
                events.append(json.loads(line))
        check_shape(events, list[GuardEvent])
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise UnreadableError(f"cannot read {path}: {error.strerror}", "Check its owner and permissions.") from None
    except (ShapeError, RecursionError) as error:
        raise UnreadableError(damage(path, error), "Move it away. It only lists what the guard refused.") from None
    return events
