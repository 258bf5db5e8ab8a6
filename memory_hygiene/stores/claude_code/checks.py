"""What goes wrong between an index and its topic files."""

import os
from collections.abc import Iterator
from pathlib import Path

from memory_hygiene.model import Document, Finding, Severity, Store
from memory_hygiene.stores.claude_code.index import MAX_LINES, MAX_UNITS, measure
from memory_hygiene.stores.claude_code.links import links, mentions
from memory_hygiene.stores.markdown.loading import cut_off

_LONG = 150
_TOO_LONG = 200


def lost_lines(index: Document) -> Iterator[Finding]:
    lines, size, lost, comments = measure(index)
    cause = (
        f"Claude Code loads {MAX_LINES} lines or {MAX_UNITS:,} characters, "
        f"and the index has {lines:,} lines and {size:,} characters"
    )
    return cut_off(index, lost, (entry for entry in index.entries if entry.span not in comments), cause)


def long_lines(index: Document) -> Iterator[Finding]:
    lines = index.text.split("\n")
    for entry in index.entries:
        if entry.kind == "index" and (length := len(lines[entry.line - 1].rstrip())) >= _LONG:
            severity: Severity = "warning" if length >= _TOO_LONG else "note"
            message = f"index line of {length} characters: keep it under {_LONG}, with the detail in its topic file"
            yield Finding("entry-length", severity, index.name, message, entry.number, entry.line)


def dead_links(index: Document, root: Path) -> Iterator[Finding]:
    comments = measure(index).comments
    for entry in index.entries:
        is_prose = entry.kind != "code" and entry.span not in comments
        if is_prose and not all(os.path.exists(root / name) for name in links(entry.text, root)):
            message = "links a topic file that does not exist"
            yield Finding("dead-link", "warning", index.name, message, entry.number, entry.line)


def orphans(store: Store, index: Document, root: Path) -> Iterator[Finding]:
    listed = mentions(index.text, root)
    topics = [document for document in store.documents if document.role == "topic"]
    nearby = {name for topic in topics if topic.name in listed for name in mentions(topic.text, root)} - listed
    for topic in topics:
        if topic.name in nearby:
            yield Finding("orphan", "note", topic.name, "is not in the index; only another topic file leads to it")
        elif topic.name not in listed:
            yield Finding("orphan", "warning", topic.name, "is not in the index, so the agent is never told of it")
