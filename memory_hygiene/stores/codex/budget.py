"""How much of its instructions and of its memory summary Codex loads."""

import os
from collections.abc import Iterator
from pathlib import Path

from memory_hygiene.model import Document, Finding
from memory_hygiene.stores.codex.places import configuration, installed, instructions_in
from memory_hygiene.stores.files import decode
from memory_hygiene.stores.markdown.folders import real
from memory_hygiene.stores.markdown.loading import cut_off

_MAX_BYTES = 32 << 10
_SUMMARY_TOKENS = 2500
_BYTES_A_TOKEN = 4


def _loaded_before(folder: Path, home: Path) -> list[Path]:
    """The global file, and one for each folder from the repository's root down."""
    root = next((one for one in (folder, *folder.parents) if os.path.lexists(one / ".git")), folder)
    above = [one for one in folder.parents if one.is_relative_to(root)]
    return [file for one in (home, *above) for file in instructions_in(one)] if real(folder) != home else []


def lost_instructions(document: Document) -> Iterator[Finding]:
    """Nothing on a machine without Codex: other agents read all of an AGENTS.md."""
    path, raw = Path(str(document.path)), document.raw or b""
    for home in installed()[:1] if instructions_in(path.parent) == [path] else ():
        chosen = configuration(home).get("project_doc_max_bytes")
        budget = chosen if type(chosen) is int and chosen > 0 else _MAX_BYTES
        before = sum(map(os.path.getsize, _loaded_before(path.parent, home)))
        room = max(budget - before, 0)
        if len(raw.rstrip()) > room:
            kept = decode(raw[:room].decode("utf-8", "ignore").encode())[0]
            earlier = f" after the {before:,} of the files before it" if before else ""
            cause = f"Codex loads {budget:,} bytes (project_doc_max_bytes), and this file has {len(raw):,}{earlier}"
            entries = () if document.role == "beside" else document.entries
            yield from cut_off(document, (len(kept), len(document.text.rstrip())), entries, cause)


def lost_summary(summary: Document) -> Iterator[Finding]:
    if summary.text.strip() and not summary.text.lstrip().startswith("v1"):
        message = "It does not begin with `v1`, so Codex takes it for an older form. Let Codex write it anew."
        yield Finding("host-blocked", "warning", summary.name, message, line=1)
    if (tokens := len(summary.raw or b"") // _BYTES_A_TOKEN) > _SUMMARY_TOKENS:
        message = f"Codex loads {_SUMMARY_TOKENS:,} tokens of it, and it has about {tokens:,}, so a part is never seen."
        yield Finding("cut-off", "warning", summary.name, message)
