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


def _skill_folders(root: Path) -> Iterator[tuple[Path, bool]]:
    seen: set[str] = set()
    for folder, children, files in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:  # a symlink loop
            children.clear()
            continue
        seen.add(real)
        if SKILL_FILE in files:
            yield Path(folder), len(files) + len(children) > 1
        skipped = _SKIPPED | _SUPPORT if SKILL_FILE in files else _SKIPPED
        children[:] = sorted(set(children) - skipped)


def read_skills(root: Path, local: bool, remarks: list[str]) -> Iterator[tuple[Skill, dict[str, Any]]]:
    """Each skill under `root` with its frontmatter. One that cannot be read adds to `remarks`."""
    inside = os.path.realpath(root) + os.sep
    for folder, has_support_files in _skill_folders(root):
        path = folder / SKILL_FILE
        try:
            keys, body = split_frontmatter(read_text(path) or "", path)
        except UnreadableError as error:
            remarks.append(f"A skill was not compared with memory: {error}")
            continue
        name, description = str(keys.get("name") or folder.name), str(keys.get("description") or "")
        own = local and os.path.realpath(path).startswith(inside)
        yield Skill(name, path, description, body, own, has_support_files=has_support_files), keys
