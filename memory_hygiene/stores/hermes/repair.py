"""What is wrong with the form of a memory file, and its entries once that is mended."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from memory_hygiene.model import Category, Cut, Document, Edit, Finding
from memory_hygiene.stores.hermes import format
from memory_hygiene.stores.hermes.home import LAST_STRICT
from memory_hygiene.stores.version import Version, dotted

_LINE_NUMBER = re.compile(r"^[ \t]*+(\d{1,6})\|(?:[ \t]*+\d{1,6}\|)*+", re.MULTILINE)  # as `read_file` prints them
_LONG_ENTRY = 400


def has_bom(raw: bytes | None) -> bool:
    return (raw or b"").startswith(codecs.BOM_UTF8)


def _without_line_numbers(texts: list[str]) -> list[str]:
    """Pasted lines open their entry and count up. A table of ports or prices does not."""
    numbers = [int(one) for text in texts if _LINE_NUMBER.match(text) for one in _LINE_NUMBER.findall(text)]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    if 2 * sum(step in (1, 2) for step in steps) <= len(steps):
        return texts
    bare = format.DELIMITER.join(_LINE_NUMBER.sub("", text) if _LINE_NUMBER.match(text) else text for text in texts)
    return [bare[start:end] for start, end in format.spans(bare)]


def repaired(texts: list[str], limit: int) -> list[str]:
    texts = _without_line_numbers(texts)
    if len(texts) != 1 or len(texts[0]) <= _LONG_ENTRY or "\n" not in texts[0]:
        return texts
    from memory_hygiene.stores.hermes.split import split  # the Markdown parser is slow to import

    parts = split(texts[0], limit)
    return parts if len(parts) > (1 if len(texts[0]) > limit else 2) else texts


def edited(document: Document, edits: Sequence[Edit]) -> list[str]:
    """The file's entries after these edits, one of which may ask for the repair. New entries are no part of that."""
    if not any(edit.entry is None and edit.text is None for edit in edits):
        return format.edited(document.entries, edits)
    old = format.edited(document.entries, [edit for edit in edits if edit.entry])
    return repaired(old, document.limit or document.size) + format.edited(document.entries, edits)[len(old) :]


def _finding(document: Document, fault: str, repair: str = "") -> Finding:
    reason = repair or "Rewrite the file in its host's own form. No entry changes."
    cut = Cut((), Category.REPAIR, reason, proven=True)
    return Finding("malformed", "warning", document.name, f"{fault} The merge can repair it.", line=1, cuts=(cut,))


def _of_older_releases(document: Document, fault: str, version: Version) -> Finding:
    if version > LAST_STRICT:
        finding = _finding(document, f"{fault} in {dotted(LAST_STRICT)}; your {dotted(version)} may not mind.")
        return replace(finding, severity="note")
    return _finding(document, f"{fault}." if version else f"{fault} in {dotted(LAST_STRICT)}; later ones may not mind.")


def form_finding(document: Document, version: Version) -> Finding | None:
    texts, limit = [entry.text for entry in document.entries], document.limit or document.size
    if _without_line_numbers(texts) != texts:
        fault = "Lines start with the numbers of a file listing, such as 1|, which were pasted in with the text."
        return _finding(document, fault, "Take out the pasted line numbers. No word changes.")
    if (parts := repaired(texts, limit)) != texts:
        fault = "It has no § line, so Hermes takes it for one entry, which the agent can only replace whole."
        finding = _finding(document, fault, f"Split the file into {len(parts)} entries. No word changes.")
        if len(format.DELIMITER.join(parts)) > max(limit, document.size):
            return replace(finding, message=f"{fault} Shorten it, and a merge can split it.", cuts=())
        return finding
    if format.trips_drift_guard(document.text):
        fault = "Stray space or an empty entry beside a § line: Hermes refuses every replace and remove here"
        return _of_older_releases(document, fault, version)
    if format.as_hermes_splits(document.text) != texts:
        return _finding(document, "A § line that Hermes does not take as a delimiter: it reads it as part of an entry.")
    if has_bom(document.raw):
        fault = "The file starts with a byte order mark, which Hermes reads as part of the first entry"
        return _of_older_releases(document, fault, version)
    return None
