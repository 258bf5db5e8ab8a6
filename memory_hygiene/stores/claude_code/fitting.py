"""Brings an index within what Claude Code loads and loses nothing: blank lines go, then lines move to a sub-index."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import PurePath

from memory_hygiene.errors import RefusedError
from memory_hygiene.model import Document, Edit, Entry
from memory_hygiene.stores.claude_code.index import MAX_LINES, MAX_UNITS, measure
from memory_hygiene.stores.files import decode, line_end
from memory_hygiene.stores.markdown.blocks import Block, scan, terminated
from memory_hygiene.stores.markdown.entries import Dialect, read_entries
from memory_hygiene.stores.markdown.rewrite import require_text, rewrite
from memory_hygiene.stores.markdown.splice import Splice, splice_bytes
from memory_hygiene.stores.markdown.wording import addition
from memory_hygiene.text.inert import one_line

SUB_INDEX = "index-more.md"
_POINTER = f"[More memories]({SUB_INDEX}) — look there for what is not listed here"
_SUBJECT_CHARS = 70
_FILL = 0.95  # once lines have to move, some room is left for the next memories

Parse = Callable[[Document, bytes | None], Document]


def _can_touch(above: Block, below: Block, text: str) -> bool:
    """Whether the two read the same with no blank line between them."""
    hashed = [block.kind == "heading" and text.startswith("#", block.start) for block in (above, below)]
    bullets = all(block.kind == "item" and text[block.start] in "-*+" for block in (above, below))
    return above.kind not in ("html", "frontmatter") and (any(hashed) or bullets)


def _meaning(raw: bytes) -> list[tuple[object, ...]]:
    return [(one.text, one.kind, one.headings) for one in read_entries("", decode(raw)[0], Dialect())]


def without_blank_lines(raw: bytes) -> bytes:
    text = terminated(decode(raw)[0])
    gaps = (Splice(one.end + (not _can_touch(one, other, text)), other.start) for one, other in pairwise(scan(text)))
    tight = splice_bytes(raw, [gap for gap in gaps if gap.start < gap.end and text[gap.start - 1] == "\n"])
    return tight if _meaning(tight) == _meaning(raw) else raw


def _pointer(moved: Sequence[Entry]) -> str:
    subjects = (entry.headings[-1] if len(entry.headings) > 1 else PurePath(entry.link or "").stem for entry in moved)
    named = one_line(", ".join(dict.fromkeys(filter(None, subjects))), _SUBJECT_CHARS)
    return f"{_POINTER}, such as {named}" if named else _POINTER


def _sub_index(sub_index: Document, moved: Sequence[Entry], texts: dict[int, str]) -> bytes:
    """Each line keeps the headings that it stood under."""
    require_text(sub_index)
    parts = []
    for headings, entries in groupby(moved, lambda entry: entry.headings):
        lines = (addition(texts.get(entry.number, entry.text), "- ") for entry in entries)
        parts.append(f"\n## {' > '.join(headings) or 'Notes'}\n{''.join(lines)}")
    old = sub_index.raw or b"# More memories\n"
    added = "\n" * (not old.endswith((b"\n", b"\r"))) + "".join(parts)
    return old + added.replace("\n", line_end(old)).encode()


def fitted(
    parse: Parse, index: Document, sub_index: Document | None, edits: Sequence[Edit]
) -> Iterator[tuple[str, bytes | None]]:
    """The new bytes of the index, and of the sub-index if it needs one. `edits` are those of the whole batch."""
    own = [edit for edit in edits if edit.file == index.name]
    texts = {edit.entry: edit.text or "" for edit in own if edit.entry}
    filled = {edit.file for edit in edits if edit.entry is None and edit.text}  # these need their line in sight
    spare = [index.entries[number - 1] for edit in own for number in edit.spare if texts.get(number, True)]
    spare = [entry for entry in spare if sub_index and entry.link not in (*filled, SUB_INDEX)]

    def moved(count: int) -> list[Entry]:
        return sorted(spare[:count], key=lambda entry: entry.number)

    def without(count: int) -> bytes:
        gone = {entry.number for entry in spare[:count]}
        changes = [edit for edit in own if edit.entry not in gone] + [Edit(index.name, one, None) for one in gone]
        if gone and not any(entry.link == SUB_INDEX and texts.get(entry.number, True) for entry in index.entries):
            changes.append(Edit(index.name, None, _pointer(moved(count))))
        return without_blank_lines(rewrite(index, changes, Dialect()) or b"")

    def fits(count: int, fill: float = 1) -> bool:
        lines, size, _, _ = measure(parse(index, without(count)))
        return lines <= MAX_LINES * fill and size <= MAX_UNITS * fill

    count = 0 if fits(0) else bisect_left(range(len(spare)), True, key=lambda count: fits(count, _FILL))
    if not fits(count):
        raise RefusedError(f"{index.name} would still be cut off", "Shorten it by hand.")
    yield index.name, without(count)
    if count and sub_index:
        yield SUB_INDEX, _sub_index(sub_index, moved(count), texts)
