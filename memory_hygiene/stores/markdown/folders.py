"""Finding the Markdown files of a store."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memory_hygiene.config import Folders
from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Role
from memory_hygiene.stores.files import read_text

MEMORY = "MEMORY.md"
USER = "USER.md"
ROLES: dict[str, Role] = {MEMORY: "memory", USER: "user"}
_STATE_FILES = {"store.json", "ledger.json"}  # of our own state, where that lies inside the store
_VENDORED = {"node_modules", "vendor", "third_party", "site-packages", "venv", "__pycache__", "dist", "build", "target"}


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown", ".mdx", ".mdc"))


def names_in(folder: Path) -> list[str]:
    """Empty for what is not a readable folder. Exact names, even where the file system ignores case."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def is_locked(folder: Path) -> bool:
    """Whether it or a folder above it is closed to us. Discovery keeps such a folder, so that the audit reports it."""
    try:
        os.scandir(folder).close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def has_text(path: Path) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def peek(path: Path) -> str:
    """The text of a file that is only a sign of its host. Detection never fails."""
    try:
        return read_text(path) or ""
    except UnreadableError:
        return ""


def _is_report(path: Path) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d\.md", path.name)) and peek(path).startswith("# Memory audit, ")


def walk(root: Path, problems: list[str]) -> Iterator[str]:
    """The names of the Markdown files under `root`, shallow ones first. What is hidden, vendored or ours is skipped."""

    def unreadable(error: OSError) -> None:
        problems.append(f"cannot read {error.filename}: {error.strerror}. Check its owner and permissions.")

    for folder, children, files in os.walk(root, onerror=unreadable):
        if _STATE_FILES.issubset(files):
            children.clear()
            continue
        # A folder in the place of a memory file is a fault to report.
        names = [*files, *(child for child in children if child in ROLES)]
        children[:] = sorted(name for name in children if name[0] != "." and name not in _VENDORED)
        for name in sorted(names, key=lambda name: (name not in ROLES, name)):
            if is_markdown(name) and not name.startswith(".") and not _is_report(Path(folder, name)):
                yield Path(folder, name).relative_to(root).as_posix()


def markdown_in(folder: Path) -> list[Path]:
    """At any depth. A folder that cannot be listed gives a file that cannot be read, so that the audit says so."""
    return [folder / "*.md"] if is_locked(folder) else [folder / name for name in walk(folder, [])]


def own_files(root: Path, folders: Folders, problems: list[str], remarks: list[str]) -> list[str]:
    """`walk` without what merges write, and with one name for a file that has several."""
    written = (folders.facts, folders.handoff, folders.postmortems, folders.project, "notes/postmortems", "skills")
    places = sorted({os.path.relpath(root / os.path.expanduser(place), root) for place in written if place})
    names: dict[Path, str] = {}
    skipped = set()
    for name in walk(root, problems):
        place = next((place for place in places if f"{name}/".startswith(f"{place}/")), None)
        if place and name not in ROLES:
            skipped.add(place)
        elif (known := names.setdefault(real(root / name), name)) not in ROLES and (root / known).is_symlink():
            names[real(root / name)] = name
    if skipped:
        remarks.append(f"Not audited, because merges move text there: {', '.join(sorted(skipped))}.")
    return list(names.values())


def is_instructions(name: str) -> bool:
    """Whether a file holds orders that people wrote for an agent, and not the agent's own notes."""
    file = name.rpartition("/")[2].lower()
    return file.startswith(("agents.", "claude.", "gemini.", "soul.", ".cursorrules")) or file.endswith(
        "instructions.md"
    )
