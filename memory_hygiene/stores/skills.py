"""Reading a tree of skills, as Hermes and OpenClaw lay them out."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.base import Skill
from memory_hygiene.stores.files import read_text
from memory_hygiene.stores.structured import parse_yaml

SKILL_FILE = "SKILL.md"
_SUPPORT = {"references", "templates", "scripts", "assets"}
_SKIPPED = {".hub", ".archive", ".git", ".github", ".venv", "venv", "node_modules", "site-packages", "__pycache__"}
_PLAIN_KEY = re.compile(r"^(name|description):[ \t]*(.*)$", re.MULTILINE)


def split_frontmatter(text: str, where: object) -> tuple[dict[str, Any], str]:
    """The keys and the body. Invalid YAML is common, and still gives its name and description."""
    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler()
    try:
        head, body = handler.split(text) if handler.detect(text) else ("", text)
    except ValueError:
        return {}, text
    try:
        keys = parse_yaml(head, where)
    except UnreadableError:
        keys = {key: value.strip() for key, value in _PLAIN_KEY.findall(head)}
    return keys if isinstance(keys, dict) else {}, body.strip()


def _skill_folders(root: Path, remarks: list[str]) -> Iterator[tuple[Path, str, bool]]:
    """Each skill's folder, the real path of its file, and whether anything else is in the folder."""
    seen: set[str] = set()
    pending = [(str(root), os.path.realpath(root))]
    while pending:
        folder, real = pending.pop()
        if real in seen:  # a symlink loop
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                children = {child.name: child for child in listing}
        except OSError as error:
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                remarks.append(f"Skills were not compared with memory: cannot list {folder}: {error.strerror}.")
            continue
        if SKILL_FILE in children:
            yield Path(folder), _real(children[SKILL_FILE], real), len(children) > 1
        skipped = _SKIPPED | _SUPPORT if SKILL_FILE in children else _SKIPPED
        below = (children[name] for name in sorted(children.keys() - skipped, reverse=True))
        pending += [(one.path, _real(one, real)) for one in below if _is_folder(one)]


def _is_folder(child: os.DirEntry[str]) -> bool:
    return os.path.isdir(child) if child.is_symlink() else child.is_dir()  # the latter raises on a loop of links


def _real(child: os.DirEntry[str], real_folder: str) -> str:
    """Resolving every path afresh costs more than reading the skills."""
    return os.path.realpath(child) if child.is_symlink() else f"{real_folder}/{child.name}"


def read_skills(root: Path, local: bool, remarks: list[str]) -> Iterator[tuple[Skill, dict[str, Any]]]:
    """Each skill under `root` with its frontmatter. One that cannot be read adds to `remarks`."""
    inside = os.path.realpath(root) + os.sep
    for folder, real, has_support_files in _skill_folders(root, remarks):
        path = folder / SKILL_FILE
        try:
            keys, body = split_frontmatter(read_text(path) or "", path)
        except UnreadableError as error:
            remarks.append(f"A skill was not compared with memory: {error}")
            continue
        name, description = str(keys.get("name") or folder.name), str(keys.get("description") or "")
        own = local and real.startswith(inside)
        yield Skill(name, path, description, body, own, has_support_files=has_support_files), keys
