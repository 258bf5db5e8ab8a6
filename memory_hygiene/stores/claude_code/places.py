"""Where Claude Code keeps memory, and how to tell such a folder anywhere else."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.base import Beside
from memory_hygiene.stores.claude_code.links import leading_link
from memory_hygiene.stores.claude_code.projects import project_of
from memory_hygiene.stores.markdown.folders import (
    MEMORY,
    has_text,
    is_locked,
    is_markdown,
    markdown_in,
    names_in,
    peek,
    real,
)
from memory_hygiene.stores.markdown.imports import with_imports
from memory_hygiene.stores.structured import dig, parse_json

FOLDER = "memory"
PROJECTS = "projects"
INSTRUCTIONS = "CLAUDE.md"
PROJECT_FILES = (INSTRUCTIONS, "CLAUDE.local.md", f".claude/{INSTRUCTIONS}")
RULES = "rules"
AGENT_MEMORY = ("agent-memory", "agent-memory-local")
_IMPORT_DEPTH = 4
_OWN_FILES = {".consolidate-lock", ".memdir-lock", ".bm25-index.json", ".project-path.json", ".ask-before-move"}
_CONFIG_FILES = {"settings.json", "history.jsonl", "shell-snapshots"}
_PATH_NAME = re.compile(r"-|[A-Z]--")  # an absolute path, with a dash for each slash
_SESSIONS = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl|sessions-index\.json")
_REPOSITORY = {"README.md", "AGENTS.md", "CLAUDE.md"}
_TYPED = re.compile(
    r"""^[ \t]*+(?:type: *+["']?(?:user|feedback|project|reference)\b|node_type: *+memory|originSessionId:)""",
    re.MULTILINE,
)


def config_folders() -> list[Path]:
    """Cron does not see the shell's variables, so the default folder counts beside the one that is named."""
    return [Path(os.path.expanduser(name)) for name in (os.environ.get("CLAUDE_CONFIG_DIR"), "~/.claude") if name]


def _chosen_folders() -> Iterator[Path]:
    for config in config_folders():
        for name in ("settings.json", "settings.local.json"):
            try:
                folder = dig(parse_json(peek(config / name), name), "autoMemoryDirectory")
            except UnreadableError:
                continue  # Claude Code cannot read it either
            if isinstance(folder, str) and folder.startswith(("/", "~/")) and "\0" not in folder:
                yield Path(os.path.expanduser(folder))


def has_markdown(folder: Path) -> bool:
    return any(map(is_markdown, names_in(folder)))


def in_use(folders: Iterable[Path]) -> list[Path]:
    return [folder for folder in dict.fromkeys(map(real, folders)) if has_markdown(folder) or is_locked(folder)]


def _in_projects(projects: Path) -> list[Path]:
    """Project names cannot be decoded, so the folders are listed."""
    return [projects] if is_locked(projects) else [projects / name / FOLDER for name in names_in(projects)]


def memory_folders() -> list[Path]:
    """This machine's."""
    listed = (folder for config in config_folders() for folder in _in_projects(config / PROJECTS))
    return in_use([*listed, *_chosen_folders()])


def global_store(config: Path) -> list[Path]:
    """The instructions for all projects are a store of their own, so that they are reported once."""
    found = [INSTRUCTIONS] * has_text(config / INSTRUCTIONS) + [RULES] * bool(names_in(config / RULES))
    return [real(config) / name for name in found[:1]]


def _sub_agents(config: Path) -> Iterator[Path]:
    return (config / kind / name for kind in AGENT_MEMORY for name in names_in(config / kind))


def _stores_of(config: Path) -> list[Path]:
    """A project that has no memory yet counts if it has instructions."""
    found = global_store(config) + in_use(_sub_agents(config))
    for folder in _in_projects(config / PROJECTS):
        project = project_of(folder)
        instructed = project and os.path.isdir(folder) and any(has_text(project / name) for name in PROJECT_FILES)
        found += [real(folder)] if instructed else in_use([folder])
        found += in_use(_sub_agents(project / ".claude")) if project else ()
    return found


def stores() -> list[Path]:
    """This machine's."""
    return [*(store for config in config_folders() for store in _stores_of(config)), *in_use(_chosen_folders())]


def stores_under(folder: Path) -> list[Path]:
    """The stores in Claude Code's own folder, or in its projects/. Empty for any other folder."""
    projects = folder if folder.name == PROJECTS else folder / PROJECTS
    own = real(projects.parent) in map(real, config_folders())
    if own and folder != projects:
        return _stores_of(folder)
    return in_use(one for one in _in_projects(projects) if own or _is_in_project(one))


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


def _rules(folder: Path) -> Iterator[Beside]:
    """A rule with `paths:` loads only while the agent works on such a file."""
    for file in markdown_in(folder / RULES):
        head = peek(file).partition("\n---")[0]
        yield Beside(file, loaded=not (head.startswith("---") and "\npaths:" in head))


def instruction_files(store: Path, project: Path | None) -> list[Beside]:
    """What Claude Code loads with this store. A copy that lies elsewhere loads nothing of this machine's."""
    configs = list(map(real, config_folders()))
    in_own_place = project or store in map(real, _chosen_folders())
    files = []
    for config in [one for one in configs if one in store.parents][:1] or (configs[:1] if in_own_place else []):
        files += [Beside(config / INSTRUCTIONS, is_global=True), *_rules(config)]
    if project:
        files += [*(Beside(project / name) for name in PROJECT_FILES), *_rules(project / ".claude")]
        files += [Beside(folder / name) for folder in project.parents for name in PROJECT_FILES[:2]]
    return with_imports(files, _IMPORT_DEPTH)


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
    if folder.parent.name in AGENT_MEMORY:
        return folder.parents[1].name == ".claude" or folder.parents[1] in map(real, config_folders())
    if _is_in_project(folder) or not _OWN_FILES.isdisjoint(names) or folder in memory_folders():
        return True
    # Removing an index line deletes its file, so a repository's list of documents must not pass for an index.
    if folder.name != FOLDER and (MEMORY not in names or not _REPOSITORY.isdisjoint(names)):
        return False
    return _is_index(folder) or any(_is_topic(folder / name) for name in names if is_markdown(name))
