"""Where Codex keeps its files, and what its settings say."""

import os
import tomllib
from pathlib import Path
from typing import Any

from memory_hygiene.stores.markdown.folders import has_text, names_in, peek, real

MEMORIES = "memories"
SUMMARY = "memory_summary.md"
INSTRUCTIONS = ("AGENTS.override.md", "AGENTS.md")  # a folder's first is the one that loads


def installed() -> list[Path]:
    """Cron does not see the shell's variables, so the default folder counts beside the one that is named."""
    named = (real(Path(os.path.expanduser(name))) for name in (os.environ.get("CODEX_HOME"), "~/.codex") if name)
    return [folder for folder in dict.fromkeys(named) if os.path.isdir(folder)]


def is_home(folder: Path) -> bool:
    return folder in installed() or not {SUMMARY, "raw_memories.md"}.isdisjoint(names_in(folder / MEMORIES))


def configuration(home: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(peek(home / "config.toml"))
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}  # Codex does not start with it either


def instructions_in(folder: Path) -> list[Path]:
    return [folder / name for name in INSTRUCTIONS if has_text(folder / name)][:1]


def project_instructions(home: Path) -> list[Path]:
    """Of the projects that Codex has been told to trust."""
    projects = configuration(home).get("projects")
    folders = (
        [name for name in projects if name.startswith("/") and "\0" not in name] if isinstance(projects, dict) else []
    )
    return [file for folder in folders for file in instructions_in(Path(folder))]


def homes() -> list[Path]:
    return [one for one in installed() if names_in(one / MEMORIES) or instructions_in(one) or project_instructions(one)]
