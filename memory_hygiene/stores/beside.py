"""Adds the files beside memory to a store: instructions, daily notes and the like."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Document, Store
from memory_hygiene.stores.base import EditableHost
from memory_hygiene.stores.files import read_bytes
from memory_hygiene.stores.limits import limit_entries
from memory_hygiene.stores.markdown.folders import real
from memory_hygiene.text.pointer import shortest


def with_beside(host: EditableHost, store: Store, elsewhere: Collection[Path] = ()) -> Store:
    """`elsewhere` are the real paths that another store reports. They are read only if this one loads them."""
    documents, problems, global_file = list(store.documents), list(store.problems), None
    seen = {real(document.path) for document in documents if document.path}
    count = sum(len(document.entries) for document in documents)
    for path, loaded, generated, is_global in host.beside(Path(store.path)):
        if real(path) in seen or (real(path) in elsewhere and not loaded):
            continue
        seen.add(real(path))
        name = path.relative_to(store.root).as_posix() if store.root in path.parents and store.root else shortest(path)
        try:
            if not name.isprintable():
                raise UnreadableError(f"the name of {str(path)!a} is not plain text", "Rename the file.")
            raw = None if os.path.isdir(path) else read_bytes(path)
            blank = Document(name, path, None, "", (), 0, role="beside", loaded=loaded, generated=generated)
            document = host.parse(blank, raw) if raw is not None or is_global else None
        except UnreadableError as error:
            problems.append(str(error))
            continue
        if document:
            documents.append(document)
            count += len(document.entries)
            limit_entries(count, f"{store.path}, with the files beside its memory,")
            global_file = global_file or (name if is_global else None)
    return replace(store, documents=tuple(documents), problems=tuple(problems), global_file=global_file)
