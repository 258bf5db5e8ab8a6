"""Any Markdown file or folder, and all that the hosts which keep Markdown have in common."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.errors import RefusedError, UnreadableError
from memory_hygiene.model import Document, Edit, Finding, HostName, Role, Store
from memory_hygiene.stores.base import EditableHost, Surroundings
from memory_hygiene.stores.codex.budget import lost_instructions
from memory_hygiene.stores.codex.places import INSTRUCTIONS
from memory_hygiene.stores.files import decode, read_bytes
from memory_hygiene.stores.limits import limit_entries, limit_lines
from memory_hygiene.stores.markdown.entries import Dialect, read_entries
from memory_hygiene.stores.markdown.folders import MEMORY, ROLES, USER, is_markdown, own_files, real, walk
from memory_hygiene.stores.markdown.instructions import instructions
from memory_hygiene.stores.markdown.rewrite import rewrite
from memory_hygiene.stores.markdown.wording import refusal
from memory_hygiene.stores.notes import read_notes

MEMORY_LIMIT = 2200
USER_LIMIT = 1375
# Each is read by another agent, or by none, so a rule in one does not stand in for the same rule in another.
_OWN_READER = ("agents.", "claude.", "gemini.", "readme.", "contributing.", "changelog.", "skill.")


def unread(root: Path, name: str, role: Role, limit: int | None = None, loaded: bool = True) -> Document:
    """A document before its file is read."""
    return Document(name, root / name, None, "", (), 0, limit, role, loaded)


class MarkdownHost(EditableHost):
    name: HostName = "markdown"
    dialect = Dialect()

    def detect(self, path: Path, forced: bool = False) -> Path | None:
        if path.name in ROLES and os.path.lexists(path):
            # Its name gives it its ceiling, even as a symlink. The two are one store, which goes by the first.
            return real(path.parent) / (MEMORY if os.path.isfile(path.parent / MEMORY) else path.name)
        if os.path.isdir(path):
            problems: list[str] = []
            return real(path) if forced or any(walk(path, problems)) or problems else None
        return real(path) if os.path.exists(path) and (forced or is_markdown(path.name)) else None

    def load(self, path: Path, settings: Settings) -> Store:
        problems: list[str] = []
        remarks: list[str] = []
        if os.path.isdir(path) and path.name not in ROLES:
            root, names = path, own_files(path, settings.destinations, problems, remarks)
        else:
            root, names = path.parent, [path.name]
            if path.name == MEMORY and os.path.lexists(root / USER) and real(root / USER) != real(path):
                names.append(USER)
        limits = {MEMORY: settings.memory_limit or MEMORY_LIMIT, USER: settings.user_limit or USER_LIMIT}
        wanted = [unread(root, name, ROLES.get(name, "other"), limits.get(Path(name).name)) for name in names]
        if names == [path.name] and str(real(path)) == settings.user_file:
            wanted = [unread(root, path.name, "user", limits[USER])]
        documents = self._read(wanted, problems)
        if all(document.raw is None for document in documents):
            raise UnreadableError(f"{path} has no Markdown to audit", " ".join([*remarks, "Name a Markdown file."]))
        return Store(str(path), self.name, root, documents, problems=tuple(problems), remarks=tuple(remarks))

    def is_project(self, path: Path) -> bool:
        folder = path.parent if path.name in ROLES else path
        return os.path.lexists(folder / ".git") or not any(os.path.isfile(folder / name) for name in ROLES)

    def findings(self, store: Store) -> Iterator[Finding]:
        for document in store.documents:
            if document.path and document.path.name in INSTRUCTIONS:
                yield from lost_instructions(document)

    def _read(self, wanted: Iterable[Document], problems: list[str]) -> tuple[Document, ...]:
        """A file that cannot be read adds to `problems`, unless it leaves no store to speak of."""
        documents, errors, count = [], [], 0
        for document in wanted:
            try:
                documents.append(self.parse(document, _bytes_of(document)))
            except UnreadableError as error:
                if document.name == MEMORY and not os.path.isfile(str(document.path)):
                    raise
                errors.append(error)
            else:
                count += len(documents[-1].entries)
                limit_entries(count, f"the store of {document.path}")
        if errors and all(document.raw is None for document in documents):
            raise errors[0]
        problems += map(str, errors)
        return tuple(documents)

    def parse(self, document: Document, raw: bytes | None) -> Document:
        text, damage = decode(raw)
        limit_lines(text, document.path or document.name)
        if (entries := self.parsed.get((document.name, text))) is None:
            entries = self.parsed[document.name, text] = tuple(read_entries(document.name, text, self.dialect))
        if document.role == "beside":
            entries = tuple(replace(entry, kept_by_host=True) for entry in entries)
        if not document.loaded:
            entries = tuple(replace(entry, loaded=False) for entry in entries)
        return replace(document, raw=raw, text=text, entries=entries, size=len(text), damage=damage)

    def render(self, store: Store, edits: Sequence[Edit]) -> dict[str, bytes | None]:
        rendered = {}
        for name in dict.fromkeys(edit.file for edit in edits):
            document = store.document(name)
            if document is None:
                raise RefusedError("an edit names a file that is not in the store", "Make a new plan.")
            if document.generated:
                raise RefusedError(f"{name} is written by its host, so it is never edited", "Leave that change out.")
            rendered[name] = rewrite(document, [edit for edit in edits if edit.file == name], self.dialect)
        return rendered

    def agent_edits(self, store: Store, edits: Sequence[Edit]) -> str:
        return instructions(store, self.render(store, edits))

    def limit_setting(self, document: Document) -> str:
        about_user = document.role == "user" or Path(document.name).name == USER
        return f"Set {'user' if about_user else 'memory'}_limit in the settings file."

    def refuses(self, text: str) -> str | None:
        return refusal(text)

    def audience(self, name: str) -> str:
        folder, _, file = name.rpartition("/")
        return name if file.lower().startswith(_OWN_READER) else f"{folder}/{MEMORY if file in ROLES else ''}"

    def surroundings(self, store: Store, settings: Settings) -> Surroundings:
        remarks: list[str] = []
        passages = read_notes(store.root, settings.destinations, remarks) if store.root else ()
        # With a destination of ".", or a fact file audited by itself, a file would be compared with itself.
        own = {document.text for document in store.documents}
        return Surroundings(passages=tuple(one for one in passages if one.text not in own), remarks=tuple(remarks))


def _bytes_of(document: Document) -> bytes | None:
    path = Path(str(document.path))
    if any("\ud800" <= char <= "\udfff" for char in document.name):
        raise UnreadableError(f"the name of {str(path)!a} is not UTF-8", "Rename the file.")
    raw = read_bytes(path)
    if raw is None and path.is_symlink():
        raise UnreadableError(f"{path} is a link to a file that is not there", "Mend the link or remove it.")
    return raw
