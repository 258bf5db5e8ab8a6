"""Where Claude Code keeps memory, and how to tell such a folder anywhere else."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.claude_code.links import leading_link
from memory_hygiene.stores.markdown.folders import MEMORY, is_locked, is_markdown, names_in, peek, real
from memory_hygiene.stores.structured import dig, parse_json

FOLDER = "memory"
PROJECTS = "projects"
_OWN_FILES = {".consolidate-lock", ".memdir-lock", ".bm25-index.json", ".project-path.json", ".ask-before-move"}
_CONFIG_FILES = {"settings.json", "history.jsonl", "shell-snapshots"}
_PATH_NAME = re.compile(r"-|[A-Z]--")  # an absolute path, with a dash for each slash
_SESSIONS = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl|sessions-index\.json")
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
                yield Path(os.path.expanduser(folder))


def has_markdown(folder: Path) -> bool:
    return any(map(is_markdown, names_in(folder)))


def _in_use(folders: Iterable[Path]) -> list[Path]:
    return [folder for folder in dict.fromkeys(map(real, folders)) if has_markdown(folder) or is_locked(folder)]


def _in_projects(projects: Path) -> list[Path]:
    """Project names cannot be decoded, so the folders are listed."""
    return [projects] if is_locked(projects) else [projects / name / FOLDER for name in names_in(projects)]


def memory_folders() -> list[Path]:
    """This machine's."""
    listed = (folder for config in _config_folders() for folder in _in_projects(config / PROJECTS))
    return _in_use([*listed, *_chosen_folders()])


def projects_under(folder: Path) -> list[Path]:
    """The memory folders in Claude Code's own folder, or in its projects/. Empty for any other folder."""
    projects = folder if folder.name == PROJECTS else folder / PROJECTS
    own = real(projects.parent) in map(real, _config_folders())
    return _in_use(one for one in _in_projects(projects) if own or _is_in_project(one))


def _is_in_project(folder: Path) -> bool:
    """`~/projects/app/memory` is an ordinary path, so it takes one more sign: a name, transcripts or settings."""
    if not folder.match(f"{PROJECTS}/*/{FOLDER}"):
        return False
    project, config = folder.parent, folder.parents[2]
    return (
        bool(_PATH_NAME.match(project.name))
        or config.name.startswith(".claude")
        or any(map(_SESSIONS.fullmatch, names_in(project)))
        or not _CONFIG_FILES.isdisjoint(names_in(config))
    )


def _is_topic(path: Path) -> bool:
    head = peek(path)[:4096].partition("\n---")[0]
    return head.startswith("---") and "\ndescription:" in head and bool(_TYPED.search(head))


def _is_index(folder: Path) -> bool:
    lines = (line.strip() for line in peek(folder / MEMORY).split("\n"))
    bullets = [line[2:] for line in lines if line.startswith(("- ", "* ", "+ "))]
    linked = sum(leading_link(bullet, folder) is not None for bullet in bullets)
    return linked > 0 and (folder.name == FOLDER or 2 * linked >= len(bullets))


def is_memory_folder(folder: Path) -> bool:
    if not os.path.isdir(folder):
        return False
    names = names_in(folder)
    if _is_in_project(folder) or not _OWN_FILES.isdisjoint(names) or folder in memory_folders():
        return True
    # Removing an index line deletes its file, so a repository's list of documents must not pass for an index.
    if folder.name != FOLDER and (MEMORY not in names or not _REPOSITORY.isdisjoint(names)):
        return False
    return _is_index(folder) or any(_is_topic(folder / name) for name in names if is_markdown(name))
