"""Finds the host that a path belongs to, and the stores on this machine."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from memory_hygiene.errors import UnreadableError, UsageError
from memory_hygiene.hosts import AGENT_FOLDERS, HOSTS, LOCAL_HOSTS, is_remote
from memory_hygiene.stores.base import Host, RemoteHost


def _imported(dotted: str) -> Any:
    module, _, attribute = dotted.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def host_named(name: str) -> Host:
    if name not in LOCAL_HOSTS:
        raise UsageError(f"there is no host called {name!r}", f"The hosts are {', '.join(LOCAL_HOSTS)}.")
    host: Host = _imported(HOSTS[name].host)()
    return host


def remote_host(path: str) -> RemoteHost | None:
    return _imported(HOSTS[path.partition(":")[0]].host)() if is_remote(path) else None


def host_of_emptied(folder: Path, host: str | None = None) -> Host | None:
    """The host of a store that has lost all its files, where that keeps `discover` from finding it."""
    for name, row in HOSTS.items():
        if host in (None, name) and row.folders and folder.match(row.folders):
            return host_named(name) if os.path.isdir(folder) and not any(folder.glob("*.md")) else None
    return None


def agent_folders() -> list[Path]:
    """Where this machine's agents keep their transcripts, logs and settings."""
    folders = (folder for name in AGENT_FOLDERS for folder in _imported(name)())
    return [Path(os.path.realpath(folder)) for folder in folders]


def stores_in(path: str) -> list[str]:
    """The stores that a path stands for: itself, but for the folder that holds all of a host's projects."""
    folder = Path(os.path.abspath(os.path.expanduser(path)))
    if folder.name == ".gemini":
        return [str(one) for one in _imported("gemini.places.stores")(folder)] or [path]
    if folder.name != "projects" and not os.path.isdir(folder / "projects"):
        return [path]
    from memory_hygiene.stores.claude_code.places import stores_under

    return [str(one) for one in stores_under(folder)] or [path]


def locate(path: str, host: str | None = None) -> tuple[Host, Path]:
    """The host of the store that `path` names, and the store's real path."""
    given = Path(os.path.expanduser(path))
    try:
        os.stat(given if path else "")
        for candidate in map(host_named, [host] if host else LOCAL_HOSTS):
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
        "Name an agent's home, workspace or memory folder, Markdown or a JSON export.",
    )


def discover(host: str | None = None, problems: list[str] | None = None) -> list[tuple[Host, Path]]:
    """Every store on this machine. A host whose own settings cannot be read adds to `problems`, if given."""
    found: dict[Path, str] = {}
    for name, row in HOSTS.items():
        try:
            for path in _imported(row.finder)() if row.finder and host in (None, name) else ():
                found.setdefault(path, name)
        except UnreadableError as error:
            if problems is None:
                raise
            problems.append(str(error))
    return [(host_named(name), path) for path, name in found.items()]
