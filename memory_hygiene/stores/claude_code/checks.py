"""What goes wrong between an index and its topic files."""

import os
from collections.abc import Iterator
from pathlib import Path

from memory_hygiene.model import Document, Finding, Severity, Store
from memory_hygiene.stores.claude_code.index import MAX_LINES, MAX_UNITS, Measure
from memory_hygiene.stores.claude_code.links import links, mentions
from memory_hygiene.stores.markdown.folders import real
from memory_hygiene.stores.markdown.loading import cut_off

_NEAR = 0.9
_LONG = 150
_TOO_LONG = 200


def lost_lines(index: Document, measured: Measure) -> Iterator[Finding]:
    lines, size, lost, comments = measured
    cause = (
        f"Claude Code loads {MAX_LINES} lines or {MAX_UNITS:,} characters, "
        f"and the index has {lines:,} lines and {size:,} characters"
    )
    return cut_off(index, lost, (entry for entry in index.entries if entry.span not in comments), cause)


def few_lines_left(index: Document, measured: Measure) -> Iterator[Finding]:
    """The size rule sees only characters, and short lines reach the other limit first."""
    if (
        index.line_limit
        and _NEAR * MAX_LINES <= measured.lines <= MAX_LINES
        and index.size < _NEAR * (index.limit or MAX_UNITS)
    ):
        message = f"Nearly full: {measured.lines} of the {MAX_LINES} lines that Claude Code loads."
        yield Finding("near-ceiling", "warning", index.name, message)


def long_lines(index: Document) -> Iterator[Finding]:
    lines = index.text.split("\n")
    for entry in index.entries:
        if entry.kind == "index" and (length := len(lines[entry.line - 1].rstrip())) >= _LONG:
            severity: Severity = (
                "warning" if length >= _TOO_LONG and 2 * index.size >= (index.limit or MAX_UNITS) else "note"
            )
            message = f"{length:,} characters. Keep an index line under {_LONG}, and its detail in the topic file."
            yield Finding("entry-length", severity, index.name, message, entry.number, entry.line)


def dead_links(index: Document, measured: Measure, root: Path) -> Iterator[Finding]:
    for entry in index.entries:
        is_prose = entry.kind != "code" and entry.span not in measured.comments
        if is_prose and not all(os.path.exists(root / name) for name in links(entry.text, root)):
            message = "It links a topic file that does not exist."
            yield Finding("dead-link", "warning", index.name, message, entry.number, entry.line)


def orphans(store: Store, index: Document, root: Path) -> Iterator[Finding]:
    listed = {real(root / name) for name in mentions(index.text, root)}  # a symlink gives a file two names
    topics = [document for document in store.documents if document.role == "topic"]
    unlisted = {topic.name for topic in topics if real(root / topic.name) not in listed}
    nearby = {name for topic in topics if topic.name not in unlisted for name in mentions(topic.text, root)} & unlisted
    for topic in topics:
        if topic.name in nearby:
            yield Finding("orphan", "note", topic.name, "It is not in the index; only another topic file leads to it.")
        elif topic.name in unlisted:
            message = "It is not in the index, so the agent is never told of it. Link it there, or delete it."
            yield Finding("orphan", "warning", topic.name, message)
