"""The Hermes host."""

import codecs
import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.errors import RefusedError, UnreadableError
from memory_hygiene.model import Document, Edit, Entry, Finding, Store
from memory_hygiene.stores.base import Beside, EditableHost, Surroundings
from memory_hygiene.stores.files import decode, line_end, read_bytes
from memory_hygiene.stores.hermes import batch, format, home
from memory_hygiene.stores.hermes.lock import locked
from memory_hygiene.stores.hermes.scan import blocked_by
from memory_hygiene.stores.hermes.surroundings import read_surroundings
from memory_hygiene.stores.order import gainers_first

# For each role: the key of its limit, the default, and the key that switches the file off.
_KEYS = {
    "memory": ("memory_char_limit", 2200, "memory_enabled"),
    "user": ("user_char_limit", 1375, "user_profile_enabled"),
}
_CONTEXT_FILES = ("SOUL.md", ".hermes.md", "HERMES.md", "AGENTS.md", "CLAUDE.md")
_PLACEHOLDER = "[BLOCKED:"  # how Hermes marks an entry that it hid. It does not scan one that starts so.


def _markdown() -> EditableHost:
    """For the files beside memory. Its parser is slow to import."""
    from memory_hygiene.stores.markdown.host import MarkdownHost

    return MarkdownHost()


def _has_bom(raw: bytes | None) -> bool:
    return (raw or b"").startswith(codecs.BOM_UTF8)


def _form_fault(document: Document) -> str | None:
    if format.trips_drift_guard(document.text):
        return "Stray space or an empty entry beside a § line: Hermes refuses every replace and remove here."
    if format.as_hermes_splits(document.text) != [entry.text for entry in document.entries]:
        return "A § line that Hermes does not take as a delimiter: it reads it as part of an entry."
    if _has_bom(document.raw):
        return "The file starts with a byte order mark, which Hermes reads as part of the first entry."
    return None


class HermesHost(EditableHost):
    name = "hermes"
    separator = format.DELIMITER
    counts_entries = True
    loads_env = True
    skills_folder = "skills"

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        return home.find_store(path, forced)

    def load(self, path: Path, settings: Settings) -> Store:
        root = path if path.is_dir() else path.parent
        config = home.Configuration(root)
        documents, problems, remarks = [], [], []
        for file in home.memory_files(path):
            about_user = file.name.upper().startswith("USER") or (file == path and str(path) == settings.user_file)
            key, default, switch = _KEYS["user" if about_user else "memory"]
            limit = (settings.user_limit if about_user else settings.memory_limit) or config.limit(key) or default
            enabled = config.get("memory", switch) is not False
            if not enabled:
                remarks.append(f"The agent does not load {file.name}: memory.{switch} is false.")
            blank = Document(file.name, file, None, "", (), 0, limit, "user" if about_user else "memory", enabled)
            try:
                documents.append(self.parse(blank, read_bytes(file)))
            except UnreadableError as error:
                problems.append(str(error))
        problems += config.problems
        return Store(str(path), self.name, root, tuple(documents), problems=tuple(problems), remarks=tuple(remarks))

    def is_project(self, path: Path) -> bool:
        return False

    def beside(self, path: Path) -> list[Beside]:
        """Hermes reads all but SOUL.md from the folder that it works in, which may be its home."""
        names = _CONTEXT_FILES if (path / home.MEMORIES).is_dir() else ()
        return [Beside(path / name, loaded=name == "SOUL.md") for name in names]

    def parse(self, document: Document, raw: bytes | None) -> Document:
        if document.role == "beside":
            return _markdown().parse(document, raw)
        text, damage = decode(raw)
        bom = "\ufeff" if _has_bom(raw) else ""
        entries: list[Entry] = []
        line, counted = 1, 0
        for start, end in format.spans(text):
            line, counted = line + text.count("\n", counted, start), start
            scanned = not text.startswith(_PLACEHOLDER, start)
            hidden = bool(bom and not entries) or (scanned and bool(blocked_by(text[start:end])))
            loaded = document.loaded and not hidden and not damage
            entries.append(Entry(document.name, len(entries) + 1, text[start:end], line, (start, end), loaded=loaded))
        size = format.size(bom + text)
        return replace(document, raw=raw, text=text, entries=tuple(entries), size=size, damage=damage)

    def findings(self, store: Store) -> Iterator[Finding]:
        for document in store.documents:
            if not document.damage and (fault := _form_fault(document)):
                yield Finding("malformed", "warning", document.name, f"{fault} The merge can repair it.", line=1)
            for entry in document.entries:
                if entry.loaded or document.damage or not document.loaded:
                    continue
                cause = ", ".join(blocked_by(entry.text)) or "the byte order mark before it"
                message = f"Hermes hides this entry from the agent, and it still takes room. Its scan matched: {cause}."
                yield Finding("host-blocked", "warning", document.name, message, entry.number)

    def render(self, store: Store, edits: Sequence[Edit]) -> dict[str, bytes | None]:
        beside = [edit for edit in edits if store.is_beside(edit.file)]
        rendered = _markdown().render(store, beside) if beside else {}
        for document in store.documents:
            if document.name not in rendered and (own := [edit for edit in edits if edit.file == document.name]):
                if document.damage:
                    raise RefusedError(f"{document.name} is not valid UTF-8", "Convert it first; audit says how.")
                text = format.DELIMITER.join(format.edited(document.entries, own))
                rendered[document.name] = text.replace("\n", line_end(document.raw)).encode()
        return rendered

    def agent_edits(self, store: Store, edits: Sequence[Edit]) -> str:
        config, calls = home.Configuration(store.root or Path(store.path)), []
        for document in gainers_first(store.documents, edits):
            if own := [edit for edit in edits if edit.file == document.name]:
                if document.role == "beside":
                    raise RefusedError(f"Hermes's memory tool cannot edit {document.name}", "Leave out --via-agent.")
                key, default, _ = _KEYS[document.role]
                calls += batch.calls(document, own, config.limit(key) or default)
        return "\n".join(json.dumps(call, ensure_ascii=False) for call in calls)

    def limit_setting(self, document: Document) -> str:
        return f"Raise memory.{_KEYS[document.role][0]} in the home's config.yaml."

    def lock(self, store: Store, timeout: float) -> AbstractContextManager[object]:
        return locked(home.memory_files(Path(store.path)), timeout)

    def refuses(self, text: str) -> str | None:
        if format.DELIMITER_LINE.search(text):
            return "it holds a § line, which would split it in two"
        if text.lstrip().startswith(_PLACEHOLDER):
            return "it starts like Hermes's own placeholder, and would skip its scan"
        patterns = blocked_by(text)
        return f"Hermes would hide it from the agent ({', '.join(patterns)})" if patterns else None

    def surroundings(self, store: Store, settings: Settings) -> Surroundings:
        return read_surroundings(store.root, settings.destinations) if store.root else Surroundings()
