"""Finding Hermes homes, and reading their configuration."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.files import read_text
from memory_hygiene.stores.hermes.format import DELIMITER_LINE
from memory_hygiene.stores.markdown.folders import is_locked, peek
from memory_hygiene.stores.structured import dig, parse_yaml
from memory_hygiene.stores.version import Version, parse_version

MEMORIES = "memories"
FILES = ("MEMORY.md", "USER.md")
MANAGED_CONFIG = Path("/etc/hermes/config.yaml")
DOCKER_HOME = Path("/opt/data")
LAST_STRICT = (0, 19, 0)  # the last release known to stumble on a byte order mark, or on space beside a § line


def _has_delimiter(file: Path) -> bool:
    try:
        text = read_text(file) or ""
    except UnreadableError:
        return False  # the host that does take the path reports why
    return "§" in text and bool(DELIMITER_LINE.search(text))


def _home_of(path: Path) -> Path | None:
    if path.name in FILES and path.parent.name == MEMORIES:
        return path.parent.parent
    if os.path.isdir(path / MEMORIES) and not any(os.path.isfile(path / name) for name in FILES):
        return path
    if any(os.path.lexists(path / MEMORIES / name) for name in FILES):
        return path
    return path.parent if path.name == MEMORIES and os.path.isdir(path) else None


def _holds_other_notes(folder: Path) -> bool:
    """A folder of someone's own Markdown may be called memories too."""
    return not any(os.path.lexists(folder / name) for name in FILES) and any(folder.glob("*.md"))


def find_store(path: Path, forced: bool) -> Path | None:
    """A home; else a folder of § files away from any home; else one § file under another name."""
    path = Path(os.path.abspath(path))
    # The path as typed comes first: a memory file that is a symlink still belongs to the home that holds the link.
    home = _home_of(path) or _home_of(path.resolve())
    if home and (forced or not _holds_other_notes(home / MEMORIES)):
        return home.resolve()
    folder = path.parent if path.name in FILES else path
    if os.path.isdir(folder):
        files = [folder / name for name in FILES if os.path.lexists(folder / name)]
        return folder.resolve() if files and (forced or any(map(_has_delimiter, files))) else None
    return path.resolve() if forced or (path.suffix not in (".json", ".jsonl") and _has_delimiter(path)) else None


def memory_files(store: Path) -> list[Path]:
    if not store.is_dir():
        return [store]
    folder = store / MEMORIES if os.path.isdir(store / MEMORIES) else store
    return [folder / name for name in FILES]


def _profiles(root: Path) -> list[Path]:
    folder = root / "profiles"
    if is_locked(folder):
        return [] if is_locked(root) else [folder]
    return sorted(folder.glob("*"))


def homes() -> list[Path]:
    """Every home and profile on this machine. One that is closed to us is listed too, so that the audit names it."""
    roots = [Path.home() / ".hermes"]
    if chosen := os.environ.get("HERMES_HOME", "").strip():
        home = Path(chosen).expanduser()
        roots.insert(0, home.parent.parent if home.parent.name == "profiles" else home)
    elif os.path.isfile(DOCKER_HOME / MEMORIES / FILES[0]):
        roots.append(DOCKER_HOME)
    found = [home for root in roots for home in (root, *_profiles(root))]
    return [home.resolve() for home in found if os.path.isdir(home / MEMORIES) or is_locked(home)]


def version_of(home: Path) -> Version:
    """From the checkout that the install script makes, else from the note of Hermes's last check for updates."""
    root = home.parent.parent if home.parent.name == "profiles" else home
    source = re.search(r'__version__ = "(.+)"', peek(root / "hermes-agent/hermes_cli/__init__.py"))
    found = source or re.search(r'"ver": "(.+?)"', peek(home / ".update_check"))
    return parse_version(found[1]) if found else ()


_parsed = lru_cache(maxsize=4)(parse_yaml)  # one audit asks several times, and a real config.yaml is long


class Configuration:
    """A home's config.yaml under the machine's managed one. What cannot be read is in `problems`, and has no say."""

    def __init__(self, home: Path) -> None:
        self.problems: list[str] = []
        self._layers = {}
        for file in (MANAGED_CONFIG, home / "config.yaml"):
            try:
                if text := read_text(file):
                    self._layers[file] = _parsed(text, file)
            except UnreadableError as error:
                self.problems.append(str(error))
        for file, layer in self._layers.items():
            if not all(isinstance(one, dict | None) for one in (layer, dig(layer, "memory"))):
                self.problems.append(f"the memory settings in {file} are not `key: value` lines. Correct them.")

    def get(self, *keys: str) -> Any:
        values = (dig(layer, *keys) for layer in self._layers.values())
        value = next((value for value in values if value is not None), None)
        return os.path.expandvars(value) if isinstance(value, str) else value

    def strings(self, *keys: str) -> list[str]:
        value = self.get(*keys) or []
        return [os.path.expandvars(str(item)) for item in (value if isinstance(value, list) else [value])]

    def is_on(self, key: str) -> bool:
        value = self.get("memory", key)
        if not isinstance(value, int | None):  # Hermes takes even "false", in quotes, for true
            files = " or ".join(map(str, self._layers))
            self.problems.append(f"memory.{key} in {files} is not a switch. Make it true or false, without quotes.")
        return value is None or bool(value)

    def limit(self, key: str) -> int | None:
        value = self.get("memory", key)
        if value is None:
            return None
        digits = str(value).strip().removesuffix(".0")
        if not (digits.isascii() and digits.isdigit() and 0 < len(digits.lstrip("0")) < 16):
            files = " or ".join(map(str, self._layers))
            self.problems.append(f"memory.{key} in {files} is not a limit. Make it a whole number above 0.")
            return None
        return int(digits)
