"""Building Markdown stores, and carrying out edits as an agent would."""

import json
from pathlib import Path

from memory_hygiene.config import Settings
from memory_hygiene.model import Edit, Store
from memory_hygiene.stores.markdown.host import MarkdownHost, unread
from memory_hygiene.stores.registry import discover

PLAIN = MarkdownHost()


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def load(host, root, files, **settings):
    return host.load(host.detect(write(root, files), forced=True), Settings(**settings))


def discovered(host):
    return [path for _, path in discover(host.name)]


def store_of(content, host=PLAIN, role="memory"):
    """A store of one MEMORY.md that is not on disk."""
    raw = content.encode() if isinstance(content, str) else content
    root = Path("/store")
    return Store(str(root), host.name, root, (host.parse(unread(root, "MEMORY.md", role), raw),))


def entries(content, host=PLAIN):
    return store_of(content, host).documents[0].entries


def texts(content, host=PLAIN):
    return [entry.text for entry in entries(content, host)]


def edits_of(changes):
    return [Edit("MEMORY.md", number, text) for number, text in changes]


def edited(content, *changes, host=PLAIN, role="memory"):
    return host.render(store_of(content, host, role), edits_of(changes))["MEMORY.md"].decode()


def carry_out(store, instructions):
    """Each document's bytes after an edit tool has followed the instructions."""
    names = {str(document.path): document.name for document in store.documents}
    files = {document.name: document.raw for document in store.documents}
    for step in json.loads(instructions)["edits"]:
        name = names[step["path"]]
        assert (files[name] is None) == (step["action"] == "create")
        if step["action"] == "replace":
            text = files[name].decode()
            assert step["find"].strip()
            assert 0 <= text.find(step["find"]) == text.rfind(step["find"])
            files[name] = text.replace(step["find"], step["replace"]).encode()
        else:
            files[name] = None if step["action"] == "delete" else step["content"].encode()
    return files
