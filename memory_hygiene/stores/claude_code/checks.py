"""What goes wrong between an index and its topic files."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePath

from memory_hygiene.model import Document, Finding, Severity, Store
from memory_hygiene.stores.claude_code.fitting import SUB_INDEX
from memory_hygiene.stores.claude_code.index import MAX_LINES, MAX_UNITS, Measure, measure
from memory_hygiene.stores.claude_code.links import leading_link, links, mentions, named_topics
from memory_hygiene.stores.markdown.folders import is_locked, real
from memory_hygiene.stores.markdown.loading import cut_off
from memory_hygiene.text.pointer import shortest

_NEAR = 0.9
_LONG = 150
_TOO_LONG = 200
_NAME = re.compile(r"(?m)^name: *+(.++)")
_FRONTMATTER_CHARS = 500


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


def _lists(store: Store, index: Document, root: Path) -> list[Document]:
    """The index, and the sub-indexes that it leads to: files that are mostly index lines."""
    topics = {document.name: document for document in store.documents if document.role == "topic"}
    found = [index]
    for document in found:
        for topic in filter(None, (topics.pop(name, None) for name in sorted(mentions(document.text, root)))):
            lines = sum(one.kind == "item" and bool(leading_link(one.text, root)) for one in topic.entries)
            if topic.name == SUB_INDEX or 2 * lines > len(topic.entries):
                found.append(topic)
    return found


def dead_links(store: Store, index: Document, root: Path, project: Path | None) -> Iterator[Finding]:
    @cache
    def titles() -> set[str]:
        """A [[link]] may give the `name` in a topic's frontmatter, or a file name with other marks between words."""
        names = [PurePath(one.name).stem for one in store.documents if one.raw is not None]
        names += [name for one in store.documents for name in _NAME.findall(one.text[:_FRONTMATTER_CHARS])]
        return set(map(_plain, names))

    def is_there(name: str) -> bool:
        in_project = project is not None and os.path.exists(project / name)
        return in_project or os.path.exists(root / name) or _plain(PurePath(name).stem) in titles()

    comments = measure(index).comments
    for document in filter(None, (index, store.document(SUB_INDEX))):
        for entry in document.entries:
            if entry.kind == "code" or (document is index and entry.span in comments):
                continue
            dead = [sure for name, sure in named_topics(entry.text, root) if not is_there(name)]
            if any(dead) or not all(os.path.exists(root / name) for name in links(entry.text, root)):
                message = "It points to a topic file that does not exist."
                yield Finding("dead-link", "warning", document.name, message, entry.number, entry.line)
            elif dead:
                message = "It names a Markdown file that is not in the memory folder. It may mean one of the project's."
                yield Finding("dead-link", "note", document.name, message, entry.number, entry.line)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]++", "", name).casefold()


def stranded(index: Document, project: Path | None) -> Iterator[Finding]:
    """Memory goes by its project's path, so a project that is renamed or moved starts again with none."""
    if not project or os.path.lexists(project) or is_locked(project) or not index.entries:
        return
    message = (
        f"Its project {shortest(project)} is gone, so no session loads this memory. If the project was renamed or "
        "moved, open it once, and move these files to its new memory folder. If it was deleted, delete this folder."
    )
    # With the folder above it gone too, a disk may only be unplugged.
    yield Finding("stranded", "warning" if os.path.isdir(project.parent) else "note", index.name, message)


def orphans(store: Store, index: Document, root: Path) -> Iterator[Finding]:
    named = mentions("\n".join(one.text for one in _lists(store, index, root)), root)
    listed = {real(root / name) for name in named}  # a symlink gives a file two names
    topics = [document for document in store.documents if document.role == "topic" and document.raw is not None]
    unlisted = {topic.name for topic in topics if real(root / topic.name) not in listed}
    nearby = {name for topic in topics if topic.name not in unlisted for name in mentions(topic.text, root)} & unlisted
    for topic in topics:
        if topic.name in nearby:
            yield Finding("orphan", "note", topic.name, "It is not in the index; only another topic file leads to it.")
        elif topic.name in unlisted:
            message = "It is not in the index, so the agent is never told of it. Link it there, or delete it."
            yield Finding("orphan", "warning", topic.name, message)
