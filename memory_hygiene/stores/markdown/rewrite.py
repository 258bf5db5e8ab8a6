"""Edits to bytes. The result is parsed again, and every block that was not edited must read as before."""

from collections.abc import Mapping, Sequence

from memory_hygiene.errors import RefusedError
from memory_hygiene.model import Document, Edit
from memory_hygiene.stores.files import decode
from memory_hygiene.stores.markdown.blocks import Block, terminated
from memory_hygiene.stores.markdown.entries import Dialect
from memory_hygiene.stores.markdown.placement import insertion, title_index
from memory_hygiene.stores.markdown.removal import partings, removals, with_emptied
from memory_hygiene.stores.markdown.splice import Splice, mover, narrowed, splice_bytes
from memory_hygiene.stores.markdown.wording import replacement, tidy


def require_text(document: Document) -> None:
    if document.damage:
        raise RefusedError(f"{document.name} is not UTF-8 text, so it cannot be edited", "Convert it to UTF-8 first.")


class _Draft:
    """One state of a file."""

    def __init__(self, document: Document, raw: bytes, dialect: Dialect) -> None:
        self.name, self.topic = document.name, document.role == "topic"
        self.raw, self.dialect = raw, dialect
        decoded = decode(raw)[0]
        self.text, self.blocks = terminated(decoded), dialect.blocks(decoded)

    def changed(self, texts: Mapping[int, str], keep_title: bool) -> bytes:
        """With these entries replaced, or removed where the text is empty."""
        entries = [index for index, block in enumerate(self.blocks) if block.entry_kind]
        new = {entries[number - 1]: text for number, text in texts.items()}
        title = title_index(self.text, self.blocks, self.topic) if keep_title else None
        gone = with_emptied(self.text, self.blocks, {index for index, text in new.items() if not text}, title)
        splices = [*removals(self.text, self.blocks, gone), *partings(self.text, self.blocks, gone)]
        for index in new.keys() - gone:
            block = self.blocks[index]
            splices.append(narrowed(self.text, *block.span, replacement(self.text, block, new[index])))
        return self._checked(splices, gone | new.keys())

    def extended(self, text: str) -> bytes:
        return self._checked([insertion(self.text, self.blocks, text, self.topic)], set())

    def _checked(self, splices: list[Splice], touched: set[int]) -> bytes:
        """Blocks that have run together are parted by a blank line, or failing that by a rule. Else refuse."""
        kept = {index: block for index, block in enumerate(self.blocks) if index not in touched}
        for _ in range(4):
            splices.sort()
            raw = splice_bytes(self.raw, splices)
            text, move = decode(raw)[0], mover(splices)
            blocks = self.dialect.blocks(text)
            found = {(_form(block), block.start, block.span[1]) for block in blocks}
            broken = [
                index
                for index, block in kept.items()
                if (_form(block), move(block.start), move(block.span[1] - 1) + 1) not in found
            ]
            if not broken and _headings(blocks) == _headings(list(kept.values())):
                return raw
            ends = {move(kept[index].end - 1) + 1: kept[index].end for index in broken if index + 1 in touched}
            starts = {move(kept[index].start): kept[index].start for index in broken if index - 1 in touched}
            blanks = [Splice(old, old, "\n") for new, old in (ends | starts).items() if _is_tight(text, new)]
            # An indented block joins a list or indented code above it, across any number of blank lines.
            splices += blanks or [Splice(old, old, "---\n\n") for old in starts.values() if self.text[old] in " \t"]
        line = self.text.count("\n", 0, kept[broken[0]].start if broken else splices[0].start) + 1
        cause = f"the edit would change how the Markdown around line {line} of {self.name} is read"
        raise RefusedError(cause, "Reword the new text, or edit that place by hand.")


def _form(block: Block) -> str:
    """Whether a paragraph is a label depends on what follows it."""
    return "text" if block.kind == "label" else block.kind


def _headings(blocks: Sequence[Block]) -> int:
    return sum(block.kind == "heading" for block in blocks)


def _is_tight(text: str, at: int) -> bool:
    """Whether no blank line touches this start of a line."""
    return at < len(text) and text[at] != "\n" and text[max(at - 2, 0) : at] not in ("\n", "\n\n")


def rewrite(document: Document, edits: Sequence[Edit], dialect: Dialect) -> bytes | None:
    """The bytes of one document after its edits."""
    require_text(document)
    texts: dict[int, str] = {}
    added = []
    for edit in edits:
        text = tidy(edit.text or "")
        if edit.entry is None:
            added += [text] if text else []
        elif not 0 < edit.entry <= len(document.entries) or texts.setdefault(edit.entry, text) != text:
            cause = f"entry {edit.entry} of {document.name} is not there, or has two different edits"
            raise RefusedError(cause, "Make a new plan.")
    raw = document.raw
    if texts:
        raw = _Draft(document, raw or b"", dialect).changed(texts, keep_title=bool(added))
    for text in added:
        raw = _Draft(document, raw or b"", dialect).extended(text)
    return raw
