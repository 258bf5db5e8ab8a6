"""Reading and rewriting a Claude Code memory folder."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.model import Document, Edit, Finding, HostName, Store
from memory_hygiene.stores.base import Beside, absent_topic
from memory_hygiene.stores.claude_code import checks, places
from memory_hygiene.stores.claude_code.fitting import SUB_INDEX, fitted
from memory_hygiene.stores.claude_code.index import MAX_LINES, MAX_UNITS, measure
from memory_hygiene.stores.claude_code.links import leading_link, mentions
from memory_hygiene.stores.claude_code.places import FOLDER, config_folders, has_markdown, is_memory_folder
from memory_hygiene.stores.claude_code.projects import project_of
from memory_hygiene.stores.files import decode
from memory_hygiene.stores.markdown.folders import MEMORY, own_files, real
from memory_hygiene.stores.markdown.host import MarkdownHost, unread
from memory_hygiene.stores.markdown.loading import as_read, units, without
from memory_hygiene.stores.markdown.rewrite import require_text
from memory_hygiene.stores.markdown.wording import tidy


class ClaudeCodeHost(MarkdownHost):
    name: HostName = "claude-code"
    max_lines: int | None = MAX_LINES
    max_units: int | None = MAX_UNITS

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        if not self.is_project(named := real(path.parent) / path.name):
            return next(iter(places.global_store(named.parent)), named)
        folder = real(path.parent if path.name == MEMORY else path)
        if is_memory_folder(folder):
            return folder
        # A project's folder holds transcripts and memory/. One with Markdown of its own is something else.
        inner = real(folder / FOLDER)
        if path.name != MEMORY and not has_markdown(folder) and is_memory_folder(inner):
            return inner
        if forced and os.path.isdir(folder):
            return inner if os.path.isdir(inner) and not os.path.lexists(folder / MEMORY) else folder
        return None

    def is_project(self, path: Path) -> bool:
        return not (path.name in (places.INSTRUCTIONS, places.RULES) and path.parent in map(real, config_folders()))

    def has_memory(self, path: Path) -> bool:
        return self.is_project(path)

    def project_of(self, path: Path) -> Path | None:
        is_own = any(real(config) in path.parents for config in config_folders())
        if path.parent.name in places.AGENT_MEMORY:
            return None if is_own else path.parents[2]
        return project_of(path) if is_own else None

    def beside(self, path: Path) -> list[Beside]:
        return places.instruction_files(path, self.project_of(path))

    def _index(self, path: Path, settings: Settings) -> Document:
        return replace(
            unread(path, MEMORY, "memory", settings.memory_limit or self.max_units), line_limit=self.max_lines
        )

    def in_prompt(self, path: Path, settings: Settings) -> list[Document]:
        return list(self._read([self._index(path, settings)], [])) if self.is_project(path) else []

    def load(self, path: Path, settings: Settings) -> Store:
        if not self.is_project(path):
            return Store(str(path), self.name, path.parent, ())
        problems: list[str] = []
        remarks: list[str] = []
        wanted = [self._index(path, settings)]
        for name in own_files(path, settings.destinations, problems, remarks):
            if name == MEMORY:
                continue
            if real(path / name).is_relative_to(path):
                wanted.append(unread(path, name, "topic", loaded=False))
            else:
                remarks.append(f"Not audited, because it is a link that leaves the folder: {name}.")
        documents = self._read(wanted, problems)
        if measure(documents[0]).lost and not os.path.lexists(path / SUB_INDEX):
            documents += (absent_topic(SUB_INDEX, path / SUB_INDEX),)
        return Store(str(path), self.name, path, documents, problems=tuple(problems), remarks=tuple(remarks))

    def parse(self, document: Document, raw: bytes | None) -> Document:
        document = super().parse(document, raw)
        if document.name != MEMORY:
            return replace(document, size=units(as_read(document)))
        root = Path(str(document.path)).parent
        lines, size, lost, comments = measure(document)
        entries = []
        for entry in document.entries:
            if entry.kind == "item" and (link := leading_link(entry.text, root)):
                entry = replace(entry, kind="index", link=link)
            entries.append(replace(entry, loaded=False) if entry.span in comments else entry)
        return replace(document, size=size, lines=lines, entries=without(entries, lost))

    def findings(self, store: Store) -> Iterator[Finding]:
        if (index := store.document(MEMORY)) and store.root:
            measured = measure(index)
            yield from checks.lost_lines(index, measured)
            yield from checks.few_lines_left(index, measured)
            project = self.project_of(store.root)
            yield from checks.dead_links(store, index, store.root, project)
            yield from checks.stranded(index, project)
            yield from checks.long_lines(index)
            yield from checks.orphans(store, index, store.root)

    def render(self, store: Store, edits: Sequence[Edit]) -> dict[str, bytes | None]:
        """A topic file goes with the last index line that leads to it, unless the same edits move text into it."""
        rendered = super().render(store, edits)
        index = store.document(MEMORY)
        if index and index.line_limit and any(edit.file == MEMORY and not (edit.entry or edit.text) for edit in edits):
            sub_index = store.document(SUB_INDEX)
            if sub_index and SUB_INDEX in rendered:
                sub_index = self.parse(sub_index, rendered[SUB_INDEX])
            rendered.update(fitted(self.parse, index, sub_index, edits))
        removed = {edit.entry for edit in edits if edit.file == MEMORY and edit.entry and not tidy(edit.text or "")}
        if index and store.root and removed:
            lists = (one for one in store.documents if one.name in (MEMORY, SUB_INDEX))
            needed = mentions("\n".join(decode(rendered.get(one.name, one.raw))[0] for one in lists), store.root)
            needed |= {edit.file for edit in edits if edit.entry is None and edit.text}
            unlinked = {entry.link for entry in index.entries if entry.number in removed} - needed
            # A file that goes by two names may be linked by either.
            staying = {real(store.root / name) for name in needed}
            for topic in store.documents:
                if topic.name in unlinked and real(store.root / topic.name) not in staying:
                    require_text(topic)
                    rendered[topic.name] = None
        return rendered

    def audience(self, name: str) -> str:
        return ""  # one project's agent reads them all

    def limit_setting(self, document: Document) -> str:
        if document.limit and document.limit < MAX_UNITS:
            return super().limit_setting(document)
        return f"Move detail into topic files: Claude Code's {MAX_LINES} lines and {MAX_UNITS:,} characters are fixed."
