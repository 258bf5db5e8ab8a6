"""Works out how entries from the history go back into today's files."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memory_hygiene.analysis.gate import PURGED, WITHHELD
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.remasking import as_it_was
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.compare import closest
from memory_hygiene.detect.secrets.masking import has_placeholder
from memory_hygiene.errors import RefusedError
from memory_hygiene.history.departures import Departure
from memory_hygiene.merge.edits.layout import lay_out, store_with
from memory_hygiene.model import Document, Edit, Entry, Store
from memory_hygiene.state.threeway import rebase
from memory_hygiene.stores.base import EditableHost
from memory_hygiene.text.inert import one_line


def is_masked(text: str) -> bool:
    return has_placeholder(text) or WITHHELD in text or PURGED in text


def _is_cut_from(part: str, whole: str) -> bool:
    """Whether `part` has no word of its own, so that putting `whole` in its place loses nothing."""
    words = iter(re.findall(r"\w+", whole.casefold()))
    own = re.findall(r"\w+", re.sub(r"\$MEMORY_\w+", "", part).casefold())
    return bool(own) and all(word in words for word in own)


def as_sentences(clauses: Iterable[str]) -> str:
    return " ".join(_closed(clause[0].upper() + clause[1:]) for clause in clauses)


def _closed(sentence: str) -> str:
    return sentence if sentence.rstrip("\"')”").endswith((*".!?。！？",)) else f"{sentence}."


def _heirs(study: Study, departure: Departure) -> list[Item]:
    """The entries that may be what became of it."""
    old = departure.entry
    near = (item for item in study.items if (item.entry.file, item.entry.headings) == (old.file, old.headings))
    return [item for item in near if item.id not in departure.beside]


def made_whole(study: Study, departure: Departure, text: str) -> Edit | None:
    """For an entry that was trimmed. One with a secret is left alone, since its value may be a newer one."""
    heirs = (item for item in _heirs(study, departure) if not item.masked.secrets)
    parts = [item.entry for item in heirs if _is_cut_from(item.text, departure.entry.text)]
    return Edit(departure.entry.file, max(parts, key=lambda one: len(one.text)).number, text) if parts else None


def with_clauses(study: Study, departure: Departure, lost: Sequence[str]) -> Edit | None:
    """For an entry that was reworded, and lost these clauses on the way."""
    heirs, rest = _heirs(study, departure), departure.entry.text
    for clause in lost:
        rest = rest.replace(clause, " ")
    if not lost or departure.entry.kind not in ("text", "item"):
        return None
    if not (twin := closest(rest, [item.text for item in heirs])):
        return None
    heir = heirs[twin[0]]
    ends_in_secret = any(secret.span[1] == len(heir.text) for secret in heir.masked.secrets)
    # A full stop would become part of the secret.
    start = f"{heir.entry.text} —" if ends_in_secret else _closed(heir.entry.text)
    return Edit(heir.entry.file, heir.entry.number, f"{start} {as_sentences(lost)}")


def appending(host: EditableHost, store: Store, entry: Entry, text: str) -> Edit:
    """At the end of its file. It takes along the headings that it would lose, since they may limit a rule."""
    if store.document(entry.file) is None:
        raise RefusedError(f"{one_line(entry.file)} is gone", "Create the file first, or use --direct.")
    entries = [one for document in lay_out(host, store, [Edit(entry.file, None, text)]) for one in document.entries]
    there = next((one.headings for one in reversed(entries) if one.text == text), entry.headings)
    lost = [heading for heading in entry.headings if heading not in there and not is_masked(heading)]
    return Edit(entry.file, None, f"{' > '.join(lost)}: {text}" if lost and entry.kind != "code" else text)


def _without(host: EditableHost, store: Store, document: Document, entries: Iterable[Entry]) -> bytes | None:
    edits = [Edit(document.name, entry.number, None) for entry in entries]
    return host.render(replace(store, documents=(document,)), edits)[document.name] if edits else document.raw


def _said(entries: Iterable[Entry]) -> Counter[tuple[tuple[str, ...], str]]:
    return Counter((entry.headings, entry.text) for entry in entries)


def _in_place(host: EditableHost, store: Store, departures: Sequence[Departure]) -> Document | None:
    """The file with these entries of one snapshot where they stood, if that changes no other entry."""
    name, wanted = departures[0].entry.file, [one.entry for one in departures]
    old, live = as_it_was(host, store, name, departures[0].file_text.encode()), store.document(name)
    try:
        if live and live.text.strip():
            raw = rebase(_without(host, store, old, wanted), old.raw, live.raw, host.separator, force=True)
        else:
            numbers = {entry.number for entry in wanted}
            raw = _without(host, store, old, (entry for entry in old.entries if entry.number not in numbers))
    except RefusedError:
        return None
    new = as_it_was(host, store, name, raw or b"")
    added = set(new.text.split("\n")) - set(live.text.split("\n") if live else ())
    exact = _said(new.entries) == _said([*(live.entries if live else ()), *wanted])
    return new if exact and not (live and live.damage) and not any(map(is_masked, added)) else None


def _with(host: EditableHost, store: Store, documents: Iterable[Document]) -> Store:
    return store_with(host, store, {Path(str(document.path)): document.raw for document in documents})


def reinstated(
    host: EditableHost, store: Store, mends: Sequence[Edit], whole: Mapping[Departure, str]
) -> list[Document]:
    """The documents that change. `whole` has the unmasked text of each entry that comes back as one of its own."""
    draft = _with(host, store, lay_out(host, store, mends))
    groups: dict[tuple[str, str, bool], list[Departure]] = {}
    for departure in whole:
        groups.setdefault((departure.entry.file, departure.file_text, is_masked(departure.entry.text)), []).append(
            departure
        )
    for group in groups.values():
        if document := _in_place(host, draft, group):
            draft = _with(host, draft, [document])
        else:
            edits = [appending(host, draft, one.entry, whole[one]) for one in group]
            draft = _with(host, draft, lay_out(host, draft, edits))
    before = {document.name: document.raw for document in store.documents}
    return [document for document in draft.documents if document.raw != before.get(document.name)]
