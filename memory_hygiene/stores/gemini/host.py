"""Reading and rewriting Gemini CLI's memory."""

import os
from pathlib import Path

from memory_hygiene.model import HostName
from memory_hygiene.stores.base import Beside
from memory_hygiene.stores.claude_code.host import ClaudeCodeHost
from memory_hygiene.stores.claude_code.places import FOLDER
from memory_hygiene.stores.gemini.places import HOME, INSTRUCTIONS, stores
from memory_hygiene.stores.markdown.folders import MEMORY, peek, real
from memory_hygiene.stores.markdown.host import MarkdownHost
from memory_hygiene.stores.markdown.imports import with_imports

_IMPORT_DEPTH = 5


class GeminiHost(ClaudeCodeHost):
    name: HostName = "gemini"
    max_lines = max_units = None

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        path = Path(os.path.abspath(path))
        if path.match(f"{HOME}/{INSTRUCTIONS}") or path in stores():
            return path
        for folder in (path, path / FOLDER, *[path.parent] * (path.name == MEMORY)):
            if folder.is_dir() and (folder.match(f"{HOME}/tmp/*/{FOLDER}") or real(folder) in stores()):
                return real(folder)
        return super().detect(path, forced) if forced else None

    def is_project(self, path: Path) -> bool:
        return path.name != INSTRUCTIONS

    def project_of(self, path: Path) -> Path | None:
        named = peek(path.parent / ".project_root").strip()
        return Path(named) if named.startswith("/") else None

    def beside(self, path: Path) -> list[Beside]:
        if not self.is_project(path):
            return with_imports([Beside(path)], _IMPORT_DEPTH)
        files = [Beside(path.parents[2] / INSTRUCTIONS, is_global=True)] if path.match(f"{HOME}/tmp/*/*") else []
        if project := self.project_of(path):
            files += [Beside(folder / INSTRUCTIONS) for folder in (project, *project.parents)]
        return with_imports(files, _IMPORT_DEPTH)

    limit_setting = MarkdownHost.limit_setting
