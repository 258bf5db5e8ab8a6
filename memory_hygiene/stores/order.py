"""The order in which the files of one store are changed."""

from collections.abc import Iterable

from memory_hygiene.model import Document, Edit
from memory_hygiene.text.pointer import is_pointer


def gainers_first(documents: Iterable[Document], edits: Iterable[Edit]) -> list[Document]:
    """Text that moves between two files is then never in neither. A new pointer is no such text."""
    gaining = {edit.file for edit in edits if edit.entry is None and edit.text and not is_pointer(edit.text)}
    return sorted(documents, key=lambda document: document.name not in gaining)
