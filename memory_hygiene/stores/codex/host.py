"""A Codex home. All its files are scanned and none is tidied."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.model import Finding, HostName, Store
from memory_hygiene.stores.base import Beside
from memory_hygiene.stores.codex.budget import lost_summary
from memory_hygiene.stores.codex.places import (
    MEMORIES,
    SUMMARY,
    configuration,
    instructions_in,
    is_home,
    project_instructions,
)
from memory_hygiene.stores.markdown.folders import markdown_in, real
from memory_hygiene.stores.markdown.host import MarkdownHost
from memory_hygiene.stores.structured import dig

_GENERATED = "Codex generates this file, so no merge edits it: have Codex forget this, or delete the file."


class CodexHost(MarkdownHost):
    name: HostName = "codex"

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        path = real(path)
        inside = (folder.parent for folder in (path, path.parent) if folder.name == MEMORIES)
        home = next(inside, path)
        return home if is_home(home) or (forced and home.is_dir()) else None

    def load(self, path: Path, settings: Settings) -> Store:
        return Store(str(path), self.name, path, ())

    def is_project(self, path: Path) -> bool:
        return False

    def has_memory(self, path: Path) -> bool:
        return False

    def beside(self, path: Path) -> Iterator[Beside]:
        summary = path / MEMORIES / SUMMARY
        yield Beside(summary, dig(configuration(path), "features", "memories") is True, generated=True)
        yield from map(Beside, instructions_in(path))
        yield from (Beside(file, loaded=False, generated=True) for file in markdown_in(path / MEMORIES))
        yield from (Beside(file, loaded=False) for file in project_instructions(path))

    def findings(self, store: Store) -> Iterator[Finding]:
        yield from super().findings(store)
        if (summary := store.document(f"{MEMORIES}/{SUMMARY}")) and summary.loaded:
            yield from lost_summary(summary)

    def annotate(self, store: Store, findings: Sequence[Finding]) -> list[Finding]:
        generated = {document.name for document in store.documents if document.generated}
        return [
            replace(one, message=f"{one.message} {_GENERATED}") if one.file in generated and one.entry else one
            for one in findings
        ]
