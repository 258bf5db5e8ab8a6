"""Where Claude Code keeps memory, and how to tell such a folder anywhere else."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.claude_code.links import leading_link
from memory_hygiene.stores.markdown.folders import MEMORY, is_markdown, names_in, peek, real
from memory_hygiene.stores.structured import dig, parse_json

FOLDER = "memory"
_OWN_FILES = {".consolidate-lock", ".memdir-lock", ".bm25-index.json", ".project-path.json", ".ask-before-move"}
_REPOSITORY = {"README.md", "AGENTS.md", "CLAUDE.md"}
_TYPED = re.compile(
    r"""^[ \t]*+(?:type: *+["']?(?:user|feedback|project|reference)\b|node_type: *+memory|originSessionId:)""",
    re.MULTILINE,
)


def _config_folders() -> list[Path]:
    """Cron does not see the shell's variables, so the default folder counts beside the one that is named."""
    return [Path(os.path.expanduser(name)) for name in (os.environ.get("CLAUDE_CONFIG_DIR"), "~/.claude") if name]


def _chosen_folders() -> Iterator[Path]:
    for config in _config_folders():
        for name in ("settings.json", "settings.local.json"):
            try:
                folder = dig(parse_json(peek(config / name), name), "autoMemoryDirectory")
            except UnreadableError:
                continue  # Claude Code cannot read it either
            if isinstance(folder, str) and folder.startswith(("/", "~/")) and "\0" not in folder:
                yield real(Path(os.path.expanduser(folder)))


def has_markdown(folder: Path) -> bool:
    return any(map(is_markdown, names_in(folder)))


def memory_folders() -> list[Path]:
    """This machine's. Project names cannot be decoded, so the folders are listed."""
    projects = [config / "projects" for config in _config_folders()]
    folders = [*(real(parent / name / FOLDER) for parent in projects for name in names_in(parent)), *_chosen_folders()]
    # One that cannot be listed is kept, so that the audit reports it.
    usable = (one for one in folders if has_markdown(one) or (os.path.isdir(one) and not os.access(one, os.R_OK)))
    return list(dict.fromkeys(usable))


def _is_topic(path: Path) -> bool:
    text = peek(path)[:4096]
    return text.startswith("---") and bool(_TYPED.search(text.partition("\n---")[0]))


def _is_index(folder: Path, names: list[str]) -> bool:
    lines = (line.strip() for line in peek(folder / MEMORY).split("\n"))
    bullets = [line[2:] for line in lines if line.startswith(("- ", "* ", "+ "))]
    linked = sum(leading_link(bullet, folder) is not None for bullet in bullets)
    # Removing an index line deletes its file, so a repository's list of documents must not pass for an index.
    return linked > 0 and (folder.name == FOLDER or (2 * linked >= len(bullets) and _REPOSITORY.isdisjoint(names)))


def is_memory_folder(folder: Path) -> bool:
    if not os.path.isdir(folder):
        return False
    names = names_in(folder)
    # A project's folder is named after an absolute path, with a dash for each slash.
    in_project = folder.match(f"projects/-*/{FOLDER}") or folder.match(f".claude/projects/*/{FOLDER}")
    if in_project or not _OWN_FILES.isdisjoint(names) or folder in memory_folders():
        return True
    if MEMORY not in names and folder.name != FOLDER:
        return False
    return _is_index(folder, names) or any(_is_topic(folder / name) for name in names if is_markdown(name))
