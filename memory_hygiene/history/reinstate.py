"""Puts entries from the history back into today's files, where they stood if that can be done."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memory_hygiene.analysis.remasking import as_it_was
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.departures import Departure
from memory_hygiene.merge.edits.layout import lay_out, store_with
from memory_hygiene.merge.mending import appending, is_masked
from memory_hygiene.model import Document, Edit, Entry, Store
from memory_hygiene.state.threeway import rebase
from memory_hygiene.stores.base import EditableHost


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
