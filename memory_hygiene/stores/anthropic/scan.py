"""Reads whole stores. Whatever is missed becomes one of the store's problems, so it never counts as clean."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from memory_hygiene.detect import poison
from memory_hygiene.detect.secrets.masking import mask
from memory_hygiene.errors import UnreadableError, UsageError
from memory_hygiene.extras import ServiceError
from memory_hygiene.model import Document, Entry, Store
from memory_hygiene.stores.anthropic.api import Api, JsonObject, connect, is_id
from memory_hygiene.stores.limits import limit_entries

PREFIX = "anthropic:"
DESCRIPTION = "(description)"  # no memory has this name: a path starts with a slash
PROGRESS_STEP = 500
MAX_FAILED_FETCHES = 3
_INVENTORY = "The agent reads a memory only when it opens it, so the token total is inventory, not a bill."
_REMEDIES = {
    401: "Set ANTHROPIC_API_KEY to a key of the workspace.",
    402: "Check the account's billing.",
    403: "Use a key that may read this workspace's memory stores.",
    404: "Check the store's id, the key's workspace and ANTHROPIC_BASE_URL.",
    None: "Check the network and ANTHROPIC_BASE_URL.",
}


def _text(value: Any) -> str:
    """JSON can carry half a surrogate pair, which no file or terminal takes."""
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else ""


def _day(stamp: Any) -> date | None:
    try:
        return datetime.fromisoformat(stamp).date()
    except (TypeError, ValueError):
        return None


def _is_unsafe(path: str) -> bool:
    """Whoever writes a memory chooses its path too, and the agent reads that in every listing."""
    return bool(mask(path).secrets) or (" " in path and any(one.severity != "note" for one in poison.scan(path)))


def _document(path: str, content: str, item: JsonObject) -> Document:
    """An unsafe path is audited as a second entry, and the memory goes by its id."""
    raw = content.encode()
    text = content.replace("\r\n", "\n").replace("\r", "\n")
    key = None if path == DESCRIPTION else item["id"]
    name = f"/({key})" if _is_unsafe(path) else path
    entry = Entry(name, 1, text, span=(0, len(text)), key=key, created=_day(item.get("created_at")))
    entries = (entry,) if name == path else (entry, replace(entry, number=2, text=path, span=(len(text), len(text))))
    return Document(name, None, raw, text, entries, len(raw))


class _Scan:
    """The reading of one store."""

    def __init__(self, api: Api, store_id: str, progress: Callable[[str], None]) -> None:
        self.api, self.store_id, self.progress = api, store_id, progress
        self.memories: dict[str, Document] = {}
        self.unread = 0
        self.failed_fetches = 0

    def read(self) -> None:
        prefixes = [""]
        for prefix in prefixes:  # grows where the service rolls a folder up into one item
            for item in self.api.memories(self.store_id, **({"path_prefix": prefix} if prefix else {})):
                path = _text(item.get("path"))
                if not path.startswith("/"):
                    self.unread += 1
                elif item.get("type") != "memory_prefix":
                    self._add(path, item)
                elif path not in prefixes:
                    prefixes.append(path)

    def _add(self, path: str, item: JsonObject) -> None:
        content = self._content(item) if is_id(item.get("id")) else None
        if not isinstance(content, str):
            self.unread += 1
            return
        known = path in self.memories
        self.memories[path] = _document(path, _text(content), item)
        limit_entries(len(self.memories), PREFIX + self.store_id)
        if not known and len(self.memories) % PROGRESS_STEP == 0:
            self.progress(f"{self.store_id}: {len(self.memories):,} memories so far")

    def _content(self, item: JsonObject) -> Any:
        if item.get("content") is not None or self.failed_fetches >= MAX_FAILED_FETCHES:
            return item.get("content")
        try:
            return self.api.memory(self.store_id, item["id"]).get("content")
        except ServiceError:
            self.failed_fetches += 1
            return None


def _read_store(api: Api, item: JsonObject, progress: Callable[[str], None]) -> Store:
    scan = _Scan(api, item["id"], progress)
    path, problems = PREFIX + item["id"], []
    try:
        scan.read()
    except ServiceError as error:
        cause = "the store has vanished" if error.status == 404 else error
        problems.append(f"{path}: the scan stopped after {len(scan.memories):,} of the memories: {cause}.")
    if scan.unread:
        problems.append(f"{path}: the content of {scan.unread:,} of the listed memories could not be read.")
    progress(f"{item['id']}: read {len(scan.memories):,} {'memory' if len(scan.memories) == 1 else 'memories'}")
    documents = [scan.memories[path] for path in sorted(scan.memories)]
    if description := _text(item.get("description")):
        documents.insert(0, _document(DESCRIPTION, description, item))
    remarks = ("This store is archived.",) * bool(item.get("archived_at")) + (_INVENTORY,) * bool(scan.memories)
    title = mask(_text(item.get("name"))).text
    return Store(path, "anthropic", None, tuple(documents), title, tuple(problems), remarks)


def _read_workspace(api: Api, progress: Callable[[str], None]) -> list[Store]:
    items: dict[str, JsonObject] = {}
    unlisted = []
    try:
        for item in api.stores():
            if not is_id(item.get("id")):
                raise ServiceError("a store has no usable id")
            if not item.get("archived_at"):
                items[item["id"]] = item
    except ServiceError as error:
        if not items:
            raise
        unlisted.append(Store(PREFIX, "anthropic", None, (), problems=(f"Not every store was listed: {error}.",)))
    if not items:
        raise UnreadableError("the workspace has no active memory store", "Check which workspace the key belongs to.")
    stores = []
    for number, store_id in enumerate(sorted(items), 1):
        progress(f"{store_id}: reading store {number} of {len(items)}")
        stores.append(_read_store(api, items[store_id], progress))
    return stores + unlisted


def load_stores(spec: str, progress: Callable[[str], None]) -> list[Store]:
    """Every active store of the workspace for "anthropic:", or the one that "anthropic:STORE_ID" names."""
    store_id = spec.removeprefix(PREFIX)
    if store_id and not is_id(store_id):
        raise UsageError("that is not the id of a memory store", "Write anthropic: or anthropic:memstore_...")
    try:
        with connect() as api:
            if not store_id:
                return _read_workspace(api, progress)
            progress(f"{store_id}: reading")
            return [_read_store(api, {**api.store(store_id), "id": store_id}, progress)]
    except ServiceError as error:
        remedy = _REMEDIES.get(error.status, "Try again later.")
        raise UnreadableError(f"cannot read {store_id or 'the memory stores'}: {error}", remedy) from None
