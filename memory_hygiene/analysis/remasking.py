"""Recognises an entry whose text is as it was, but is masked differently.

An id hashes the masked text, so it changes when the secret detector does. No hash of the unmasked text is stored to
bridge that, since guesses at a password could be tested against it. The last snapshot is compared instead.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import product

from memory_hygiene.analysis.gate import PURGED, entry_ids
from memory_hygiene.detect.secrets.hits import PLACEHOLDER
from memory_hygiene.detect.secrets.masking import Masked
from memory_hygiene.model import Document, Entry, Store
from memory_hygiene.state.ledger import Ledger
from memory_hygiene.stores.base import EditableHost, Host, absent_topic

_MASK = re.compile(f"{PLACEHOLDER.pattern}|{re.escape(PURGED)}")
# What may have been masked although nothing is now: one word, or a number in groups. Chinese has no gaps between
# words, and a variable of ours means that the secret was moved.
_VALUE = re.compile(r"(?!\S*MEMORY_)[^\s\u2e80-\U0010ffff]+|[0-9A-Z]{2,6}(?: [0-9A-Z]{1,6})+")
_MAX_PAIRS = 100_000

Live = Mapping[str, tuple[Entry, Masked]]  # by id


def as_it_was(host: EditableHost, store: Store, name: str, raw: bytes) -> Document:
    """A file of the store, had it held these bytes. One that the store no longer has was a topic file."""
    path = store.root / name if store.root else None
    return host.parse(store.document(name) or absent_topic(name, path), raw)


def snapshot_entries(
    host: EditableHost, store: Store, files: Mapping[str, str], names: Iterable[str]
) -> dict[str, Entry]:
    """The entries of a masked snapshot, by id."""
    entries = [entry for name in names for entry in as_it_was(host, store, name, files[name].encode()).entries]
    return dict(zip(entry_ids((entry, entry.text) for entry in entries), entries, strict=True))


def hidden_values(masked: str, text: str) -> list[str] | None:
    """What each mask stands for, if `masked` can have been made from `text`."""
    first, *rest = _MASK.split(masked)
    if not text.startswith(first):
        return None
    values, at = [], len(first)
    for number, part in enumerate(rest, 1):
        found = text.rfind(part, at + 1) if number == len(rest) else text.find(part, at + 1)
        if found < 0:
            return None
        values.append(text[at:found])
        at = found + len(part)
    return values if at == len(text) else None


def _same_text(old: Entry, entry: Entry, masked: Masked, file_unchanged: bool) -> bool:
    values = hidden_values(old.text, entry.text)
    if values is None or (old.file, len(old.headings)) != (entry.file, len(entry.headings)):
        return False
    # Both have their headings masked, and either may hide more.
    for one, other in zip(old.headings, entry.headings, strict=True):
        if hidden_values(one, other) is None and hidden_values(other, one) is None:
            return False
    secrets = {secret.value for secret in masked.secrets}
    return file_unchanged or all(value in secrets or _VALUE.fullmatch(value) for value in values)


def remasked(old: Mapping[str, Entry], live: Live, unchanged_files: Collection[str] = ()) -> dict[str, str]:
    """The new id of each `old` entry that is among the `live` ones, with nothing changed but its masks."""
    gone = [key for key in old if key not in live]
    fresh = {(entry.file, entry.number): key for key, (entry, _) in live.items() if key not in old}
    places = ((key, (old[key].file, old[key].number)) for key in gone)
    pairs = [(key, fresh[place]) for key, place in places if place in fresh]
    if len(gone) * len(fresh) <= _MAX_PAIRS:
        pairs += product(gone, fresh.values())
    new_ids: dict[str, str] = {}
    taken = set()
    for before, now in pairs:
        free = before not in new_ids and now not in taken
        if free and _same_text(old[before], *live[now], old[before].file in unchanged_files):
            new_ids[before] = now
            taken.add(now)
    return new_ids


def unchanged_files(store: Store, ledger: Ledger, day: str | None = None) -> set[str]:
    """The files with the size that they had on that day, or last. There, a mask may have stood for many words."""
    last = {name: sizes.get(day or max(sizes)) for name, sizes in ledger.sizes.items() if sizes}
    return {document.name for document in store.documents if last.get(document.name) == document.size}


def follow_masking(ledger: Ledger, host: Host, store: Store, live: Live, previous: Mapping[str, str]) -> None:
    """Move all that the ledger knows of each such entry to its new id."""
    orphans = ledger.entries.keys() - live.keys()
    if not orphans or live.keys() <= ledger.entries.keys():
        return
    # An entry that had no mask needs no snapshot, which an export, a remote store and a withheld entry lack.
    entries = [entry for document in store.documents for entry in document.entries]
    new_ids = dict(zip(entry_ids((entry, entry.text) for entry in entries), live, strict=True))
    if isinstance(host, EditableHost):
        names = [name for name, text in previous.items() if _MASK.search(text)]
        new_ids |= remasked(snapshot_entries(host, store, previous, names), live, unchanged_files(store, ledger))
    ledger.rename({old: new for old, new in new_ids.items() if old in orphans and new not in ledger.entries})
