"""Passes a whole store through the masking gate. Everything shown or stored is cut from what comes out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.parallel import each
from memory_hygiene.analysis.remembered import Remembered
from memory_hygiene.analysis.splitkeys import key_parts
from memory_hygiene.detect.secrets.hits import KEY_PART, PLACEHOLDER
from memory_hygiene.detect.secrets.known import is_distinctive
from memory_hygiene.detect.secrets.masking import Masked, Masker, mask, mask_all
from memory_hygiene.model import Document, Entry, Store
from memory_hygiene.state.ledger import Purged
from memory_hygiene.state.memo import Memo, memo_key
from memory_hygiene.stores.envfile import moved_secrets

WITHHELD = "[WITHHELD]"
PURGED = "[PURGED]"
_SHORTEST_SECRET = 4


@dataclass(frozen=True, slots=True)
class Gap:
    """Text of a file that belongs to no entry: headings, frontmatter, markers."""

    file: str
    line: int
    start: int
    masked: Masked

    def line_of(self, offset: int) -> int:
        return self.line + self.masked.text.count("\n", 0, offset)


@dataclass(frozen=True, slots=True)
class Gated:
    entries: list[tuple[Entry, Masked]]  # their headings and contexts are masked too
    gaps: list[Gap]
    masker: Masker  # for any other text that may repeat one of these secrets


def entry_ids(entries: Iterable[tuple[Entry, str]]) -> Iterator[str]:
    """An id covers the masked text, the file, the heading path and which occurrence it is."""
    seen: Counter[str] = Counter()
    for entry, text in entries:
        # A snapshot numbers a heading's placeholders together with the text around it.
        headings = [PLACEHOLDER.sub("", heading) for heading in entry.headings]
        first = digest(entry.file, *headings, text)
        yield digest(first, seen[first]) if seen[first] else first
        seen[first] += 1


def _gaps(document: Document) -> Iterator[tuple[int, int, str]]:
    done, line, counted = 0, 1, 0
    for start, end in [*(entry.span for entry in document.entries), (len(document.text), 0)]:
        text = document.text[done:start]
        if len(text.strip(" \n§-*")) >= _SHORTEST_SECRET:
            line, counted = line + document.text.count("\n", counted, done), done
            yield line, done, text
        done = end


def _clean(texts: list[str], contexts: list[str], remembered: list[bool]) -> set[int]:
    """The positions of the texts that hold nothing to mask. They are most, and all cores can look for them."""
    new = [at for at, known in enumerate(remembered) if not known]
    searched = each(lambda at: mask(texts[at], contexts[at]) == Masked(texts[at]), new)
    return set(range(len(texts))).difference(at for at, clean in zip(new, searched, strict=True) if not clean)


def pass_gate(store: Store, purged: list[Purged], memo: Memo, known: Iterable[str] = ()) -> Gated:
    """`purged` is the ledger's list of values to recognise, and is brought up to date."""
    entries = [entry for document in store.documents for entry in document.entries]
    gaps = [
        (document.name, *gap) for document in store.documents if _holds_entries(document) for gap in _gaps(document)
    ]
    texts = [entry.text for entry in entries] + [gap[-1] for gap in gaps]
    contexts = [entry.context or " > ".join(entry.headings) for entry in entries] + [""] * len(gaps)
    remembered = Remembered(purged, store.path)
    repeated = remembered.repeated_in(texts)
    moved = filter(is_distinctive, moved_secrets(store.root).values())
    parts = {part for document in store.documents for part in key_parts(document, _gaps(document))}
    known = sorted({*known, *moved, *repeated, *parts, *remembered.purged_in(texts)})
    keys = [memo_key("clean", context, text) for text, context in zip(texts, contexts, strict=True)]
    masked = mask_all(texts, contexts, known, _clean(texts, contexts, [bool(memo.get(key)) for key in keys]))
    if parts:
        masked = [_with_parts_named(one, parts) for one in masked]
    secrets = [secret for one in masked for secret in one.secrets]
    counts = Counter(secret.value for secret in secrets if secret.spreads and not secret.personal)
    remembered.keep(repeated | {value for value, count in counts.items() if count > 1}, not store.problems)

    # A hash of text with a secret in it could be used to guess the secret, so the memo gets none.
    values = Masker({secret.value for secret in secrets})
    for at, (key, one) in enumerate(zip(keys, masked, strict=True)):
        in_context = bool(contexts[at]) and values.finds_known(contexts[at])
        if in_context:
            entries[at] = replace(entries[at], context=values(entries[at].context).text)
        if in_context or one.secrets or one.contacts:
            memo.forget(key)
        else:
            memo.put(key, True)

    masker, masked_gaps = Masker(known, secrets), masked[len(entries) :]
    if any(one.secrets for one in masked_gaps):
        hide = cache(lambda heading: masker(heading).text)
        entries = [replace(entry, headings=tuple(map(hide, entry.headings))) for entry in entries]
    return Gated(
        list(zip(entries, masked, strict=False)),
        [Gap(file, line, start, one) for (file, line, start, _), one in zip(gaps, masked_gaps, strict=True)],
        masker,
    )


def _with_parts_named(masked: Masked, parts: set[str]) -> Masked:
    secrets = (replace(secret, kind=KEY_PART) if secret.value in parts else secret for secret in masked.secrets)
    return replace(masked, secrets=tuple(secrets))


def _holds_entries(document: Document) -> bool:
    """False for a file that holds its entries encoded, or is one entry."""
    return all(entry.span != (0, 0) for entry in document.entries[:1])


def masked_file(document: Document, entries: Iterable[tuple[Entry, str]], gaps: Iterable[Gap]) -> str:
    """The file as the history keeps it."""
    ends = {start: start + len(text) for _, start, text in _gaps(document)}
    changed = [(entry.span, text) for entry, text in entries if text != entry.text]
    changed += [((gap.start, ends[gap.start]), gap.masked.text) for gap in gaps if gap.masked.secrets]
    parts, done = [], 0
    for (start, end), text in sorted(changed):
        parts += [document.text[done:start], text]
        done = end
    return "".join(parts) + document.text[done:]
