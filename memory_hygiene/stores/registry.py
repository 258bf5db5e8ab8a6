"""The hosts, and which of them a path belongs to."""

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from memory_hygiene.config import HOSTS
from memory_hygiene.errors import UnreadableError, UsageError
from memory_hygiene.stores.base import Host

REMOTE = "anthropic:"
# The most particular first. Each is imported only when the ones before it have declined.
_CLASSES = {
    "hermes": "hermes.HermesHost",
    "export": "export.ExportHost",
    "openclaw": "openclaw.OpenClawHost",
    "claude-code": "claude_code.ClaudeCodeHost",
    "markdown": "markdown.MarkdownHost",
}


def host_named(name: str) -> Host:
    if name not in _CLASSES:
        raise UsageError(f"there is no host called {name!r}", f"The hosts are {', '.join(HOSTS)}.")
    module, _, attribute = _CLASSES[name].partition(".")
    host: Host = getattr(import_module(f"{__package__}.{module}"), attribute)()
    return host


def _hosts(name: str | None) -> Iterator[Host]:
    return map(host_named, [name] if name else _CLASSES)


def locate(path: str, host: str | None = None) -> tuple[Host, Path]:
    """The host of the store that `path` names, and the store's real path."""
    given = Path(os.path.expanduser(path))
    try:
        os.stat(given if path else "")
        for candidate in _hosts(host):
            if found := candidate.detect(given, forced=bool(host)):
                return candidate, found
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise UnreadableError(
            f"{path} does not exist", "Check the path, or give none to search this machine."
        ) from None
    except OSError as error:
        raise UnreadableError(f"cannot read {path}: {error.strerror}", "Check its owner and permissions.") from None
    raise UnreadableError(
        f"found no {f'{host} ' if host else ''}memory in {path}",
        "Name a Hermes home, a Claude Code memory folder, an OpenClaw workspace, Markdown or a JSON export.",
    )


def discover(host: str | None = None, problems: list[str] | None = None) -> list[tuple[Host, Path]]:
    """Every store on this machine. A host whose own settings cannot be read adds to `problems`, if given."""
    found: dict[Path, Host] = {}
    for candidate in _hosts(host):
        try:
            for path in candidate.discover():
                found.setdefault(path, candidate)
        except UnreadableError as error:
            if problems is None:
                raise
            problems.append(str(error))
    return [(candidate, path) for path, candidate in found.items()]
