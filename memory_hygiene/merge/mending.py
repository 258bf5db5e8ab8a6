"""Works out which words go back for an entry that was lost, and into which of today's entries."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_hygiene.analysis.gate import PURGED, WITHHELD
from memory_hygiene.analysis.item import Item, read_entry
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.compare import closest
from memory_hygiene.detect.compare.loss import takes_back
from memory_hygiene.detect.secrets.masking import has_placeholder
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.departures import Departure
from memory_hygiene.merge.edits.layout import lay_out
from memory_hygiene.model import Edit, Entry, Store
from memory_hygiene.stores.base import EditableHost
from memory_hygiene.text.inert import one_line

_SAME_CLAUSE = 0.7  # a clause so like a lost one is that clause turned round, and must not stay beside it


class Mend(NamedTuple):
    """A new text for the entry that the lost one became."""

    heir: Item
    text: str  # unmasked
    rest: str = ""  # what the agent had added to a pinned entry, which becomes an entry of its own


def is_masked(text: str) -> bool:
    return has_placeholder(text) or WITHHELD in text or PURGED in text


def as_sentences(clauses: Iterable[str]) -> str:
    return " ".join(_closed(clause[0].upper() + clause[1:]) for clause in clauses)


def _closed(sentence: str) -> str:
    return sentence if sentence.rstrip("\"')”").endswith((*".!?。！？",)) else f"{sentence}."


def _is_cut_from(part: str, whole: str) -> bool:
    """Whether `part` has no word of its own, so that putting `whole` in its place loses nothing."""
    words = iter(re.findall(r"\w+", whole.casefold()))
    own = re.findall(r"\w+", re.sub(r"\$MEMORY_\w+", "", part).casefold())
    return bool(own) and all(word in words for word in own)


def _is_pinned(study: Study, departure: Departure) -> bool:
    return any(pin["id"] == departure.id for pin in study.ledger.pins)


def heirs_of(study: Study, departure: Departure) -> list[Item]:
    """The entries that may be what became of it."""
    old = departure.entry
    near = (item for item in study.items if (item.entry.file, item.entry.headings) == (old.file, old.headings))
    return [item for item in near if item.id not in departure.beside and not item.pinned]


def lost_clauses(study: Study, departure: Departure) -> list[str]:
    """What the alarm is about, if there is one for this entry. None of it holds a secret."""
    if not _is_pinned(study, departure):
        return next((loss["clauses"] for loss in study.ledger.losses if loss["id"] == departure.id), [])
    clauses = (one.text for one in read_entry(departure.entry, departure.entry.text, study.today).clauses)
    heirs = heirs_of(study, departure)
    return [one for one in clauses if not is_masked(one) and not any(one in heir.text for heir in heirs)]


def _made_whole(heirs: Sequence[Item], old: Entry, text: str) -> Mend | None:
    """For an entry that was trimmed."""
    parts = [item for item in heirs if _is_cut_from(item.text, old.text)]
    return Mend(max(parts, key=lambda one: len(one.text)), text) if parts else None


def _word_for_word(heirs: Sequence[Item], text: str) -> Mend | None:
    """For a pinned entry that was reworded, or joined with others."""
    twin = closest(text, [item.text for item in heirs])
    heir = heirs[twin[0]] if twin else next((item for item in heirs if text in item.text), None)
    if heir is None:
        return None
    own = re.split(r"(?<=[.;!?。；\n])", text)
    clauses = (clause.text for clause in heir.reading.clauses if clause.text not in text)
    return Mend(heir, text, as_sentences(one for one in clauses if not closest(one, own) and not takes_back(one, text)))


def _with_clauses(heirs: Sequence[Item], old: Entry, lost: Sequence[str]) -> Mend | None:
    """For an entry that was reworded, and lost these clauses on the way."""
    rest, texts = old.text, [item.text for item in heirs]
    for clause in lost:
        rest = rest.replace(clause, " ")
    whole = closest(old.text, texts)
    twin = whole if whole and whole[1] >= _SAME_CLAUSE else closest(rest, texts)
    if not lost or not twin or old.kind not in ("text", "item"):
        return None
    heir = heirs[twin[0]]
    text, absent = heir.entry.text, []
    changed = [one.text for one in heir.reading.clauses if one.text not in old.text and not is_masked(one.text)]
    for clause in lost:
        if (turned := closest(clause, changed)) and turned[1] >= _SAME_CLAUSE:
            text = text.replace(changed.pop(turned[0]), clause, 1)
        else:
            absent.append(clause)
    ends_in_secret = any(secret.span[1] == len(heir.text) for secret in heir.masked.secrets)
    start = f"{text} —" if ends_in_secret else _closed(text)  # a full stop would become part of the secret
    return Mend(heir, f"{start} {as_sentences(absent)}" if absent else text)


def mend_for(study: Study, departure: Departure, text: str | None, heirs: Sequence[Item]) -> Mend | None:
    """`text` is the whole entry, if all of it is to come back. With no mend, it needs an entry of its own."""
    plain = [item for item in heirs if not item.masked.secrets]  # a secret's value may be a newer one
    if text and _is_pinned(study, departure):
        return _word_for_word(plain, text) or _made_whole(plain, departure.entry, text)
    whole = _made_whole(plain, departure.entry, text) if text else None
    return whole or _with_clauses(heirs, departure.entry, lost_clauses(study, departure))


def appending(host: EditableHost, store: Store, entry: Entry, text: str) -> Edit:
    """At the end of its file. It takes along the headings that it would lose, since they may limit a rule."""
    if store.document(entry.file) is None:
        raise RefusedError(f"{one_line(entry.file)} is gone", "Create the file first, or use --direct.")
    entries = [one for document in lay_out(host, store, [Edit(entry.file, None, text)]) for one in document.entries]
    there = next((one.headings for one in reversed(entries) if one.text == text), entry.headings)
    lost = [heading for heading in entry.headings if heading not in there and not is_masked(heading)]
    return Edit(entry.file, None, f"{' > '.join(lost)}: {text}" if lost and entry.kind != "code" else text)
