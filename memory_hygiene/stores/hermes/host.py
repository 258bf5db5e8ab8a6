"""The Hermes host."""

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
from memory_hygiene.stores.hermes.repair import edited, form_finding, has_bom
from memory_hygiene.stores.hermes.scan import blocked_by, later_blocks
from memory_hygiene.stores.hermes.surroundings import read_surroundings
from memory_hygiene.stores.limits import limit_entries
from memory_hygiene.stores.order import gainers_first
from memory_hygiene.stores.version import Version, dotted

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


def _hidden(entry: Entry, version: Version) -> Finding:
    patterns = blocked_by(entry.text)
    cause = ", ".join(patterns) or "the byte order mark before it"
    message = f"Hermes hides this entry from the agent, and it still takes room. Its scan matched: {cause}."
    finding = Finding("host-blocked", "warning", entry.file, message, entry.number)
    if (version and version <= home.LAST_STRICT) or later_blocks(entry.text):
        return finding
    later = f"your {dotted(version)}" if version else "a later one"
    message += f" That holds for {dotted(home.LAST_STRICT)}; {later} may load it."
    return replace(finding, message=message, severity="note" if version else "warning")


class HermesHost(EditableHost):
    name = "hermes"
    separator = format.DELIMITER
    counts_entries = True
    loads_env = True
    skills_folder = "skills"
    advice_on_removal = "Chats that are running keep the old memory, even after a restart. Send /new in each."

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
            enabled = config.is_on(switch)
            if not enabled:
                remarks.append(f"The agent does not load {file.name}: memory.{switch} is false.")
            blank = Document(file.name, file, None, "", (), 0, limit, "user" if about_user else "memory", enabled)
            try:
                documents.append(self.parse(blank, read_bytes(file)))
            except UnreadableError as error:
                problems.append(str(error))
        limit_entries(sum(len(document.entries) for document in documents), path)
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
        limit_entries(text.count("§") + 1, document.path or document.name)
        bom = "\ufeff" if has_bom(raw) else ""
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
        version = home.version_of(store.root or Path(store.path))
        for document in store.documents:
            if document.damage or document.role == "beside":
                continue
            if finding := form_finding(document, version):
                yield finding
            yield from (_hidden(entry, version) for entry in document.entries if document.loaded and not entry.loaded)

    def render(self, store: Store, edits: Sequence[Edit]) -> dict[str, bytes | None]:
        beside = [edit for edit in edits if store.is_beside(edit.file)]
        rendered = _markdown().render(store, beside) if beside else {}
        for document in store.documents:
            if document.name not in rendered and (own := [edit for edit in edits if edit.file == document.name]):
                if document.damage:
                    raise RefusedError(f"{document.name} is not valid UTF-8", "Convert it first; audit says how.")
                text = format.DELIMITER.join(edited(document, own))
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
