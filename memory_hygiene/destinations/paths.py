"""The folder of each kind of destination, and the check that keeps a path inside those folders."""

import os
import re
import unicodedata
from datetime import date
from pathlib import Path

from memory_hygiene.analysis.study import Study
from memory_hygiene.errors import RefusedError
from memory_hygiene.model import Destination, DestinationKind
from memory_hygiene.text.inert import one_line

_SLUG_WORDS, _SLUG_CHARS = 4, 40
# No host reads configuration or code from these, so a plan may name them whatever the settings say.
_OWN_FOLDERS = ("facts", "notes", "docs", "projects")
# Agents load files of these names as instructions, in whichever folder they work.
_INSTRUCTIONS = {
    "agents", "boot", "bootstrap", "claude", "claude.local", "gemini", "heartbeat", "hermes", "identity", "memory",
    "skill", "soul", "tools", "user",
}  # fmt: skip
_ELSEWHERE = "Choose another, or name its folder under [destinations] in the settings."


def slug(text: str, ascii_only: bool = False) -> str:
    """Letters and digits alone, so that memory text can do nothing in a path."""
    text = re.sub(r"\[SECRET-\d+\]", " ", text[:400]).casefold()
    if ascii_only:
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    words = re.findall(r"[a-z0-9]+" if ascii_only else r"[^\W_]+", text)
    return "-".join([word for word in words if not word.isdigit()][:_SLUG_WORDS])[:_SLUG_CHARS].strip("-")


def root_of(study: Study) -> Path:
    return study.store.root or Path(study.store.path)


def note_path(study: Study, kind: DestinationKind, subject: str, day: date | None = None) -> str:
    folders, name = study.settings.destinations, slug(subject) or "general"
    daily = study.host.daily_notes if study.host else None
    if kind == "postmortem" and (folders.postmortems or not daily):
        return f"{(folders.postmortems or 'notes/postmortems').rstrip('/')}/{day or study.today}-{name}.md"
    if kind in ("postmortem", "handoff"):
        if study.host and daily:
            return study.host.daily_note(study.store, day or study.today)
        return f"{folders.handoff.rstrip('/')}/session_handoff_{study.today}.md"
    folder = folders.facts if kind == "fact" else folders.project or "projects"
    return f"{folder.rstrip('/')}/{name}{'-notes' * (name in _INSTRUCTIONS)}.md"


def refusal(destination: Destination, why: str, remedy: str = "Choose another.") -> RefusedError:
    return RefusedError(f"the {destination.kind} destination {one_line(destination.path, 120)} {why}", remedy)


def located(study: Study, destination: Destination) -> Path:
    """The path as named, before symlinks are resolved."""
    path = destination.path
    if not path.isprintable() or ".." in Path(path).parts or any(len(p.encode()) > 200 for p in Path(path).parts):
        raise refusal(destination, "is not a plain path")
    return root_of(study) / os.path.expanduser(path)


def allowed_note(study: Study, destination: Destination) -> Path:
    """The real path of a note. A folder that the settings name may be a symlink; nothing below it may lead out."""
    root, folders = root_of(study), study.settings.destinations
    chosen = [folders.postmortems, folders.project]
    chosen += [folder for folder in (folders.facts, folders.handoff) if folder not in _OWN_FOLDERS]
    named = [Path(os.path.realpath(root / os.path.expanduser(folder))) for folder in chosen if folder]
    own = [root / folder for folder in (*_OWN_FOLDERS, study.host.daily_notes if study.host else None) if folder]
    real = Path(os.path.realpath(located(study, destination)))
    relative = not os.path.isabs(os.path.expanduser(destination.path))
    folder = next((folder for folder in (*named, *(own if relative else ())) if folder in real.parents), None)
    if folder is None:
        raise refusal(destination, "lies outside the folders that a merge may write to", _ELSEWHERE)
    hidden = any(part.startswith(".") for part in real.relative_to(folder).parts)
    documents = (one for one in study.store.documents if one.loaded or one.role != "beside")
    memory = {os.path.realpath(document.path) for document in documents if document.path}
    if hidden or real.suffix != ".md" or real.stem.casefold() in _INSTRUCTIONS or str(real) in memory:
        raise refusal(destination, "is not a note: it could be the agent's memory, configuration or code")
    return real
