"""Anthropic's memory-store API, as documented: the read side only."""

import hashlib
from itertools import count

from tests.servers.base import KEY, Reply, Server, error

BETAS = {"agent-memory-2026-07-22", "managed-agents-2026-04-01"}
STAMP = "2026-11-02T09:30:00Z"
SESSION = {"type": "session_actor", "session_id": "sesn_01"}


class MemoryStoreServer(Server):
    def __init__(self):
        super().__init__()
        self.stores, self.memories, self.versions = {}, {}, {}
        self.page_sizes = None  # an iterator: the most that each page holds, to make short and empty ones
        self.rolled_up = set()  # folders that a listing gives as one prefix item
        self._serial = count(1)

    @property
    def env(self):
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def add_store(self, memories=(), name="Notes", description="", archived=False):
        """`memories` maps paths to contents. Returns the store's id."""
        store_id = f"memstore_{next(self._serial):06}"
        self.stores[store_id] = {
            "type": "memory_store",
            "id": store_id,
            "name": name,
            "description": description,
            "metadata": {},
            "created_at": STAMP,
            "updated_at": STAMP,
            "archived_at": STAMP if archived else None,
        }
        self.memories[store_id], self.versions[store_id] = {}, []
        for path, content in dict(memories).items():
            self.write(store_id, path, content)
        return store_id

    def write(self, store_id, path, content, by=SESSION):
        serial, old = next(self._serial), self.memories[store_id].get(path)
        raw = content.encode("utf-8", "replace")
        memory_id = old["id"] if old else f"mem_{serial:06}"
        shared = {
            "memory_store_id": store_id,
            "path": path,
            "content": content,
            "content_sha256": hashlib.sha256(raw).hexdigest(),
            "content_size_bytes": len(raw),
            "created_at": STAMP,
        }
        memory = {"type": "memory", "id": memory_id, "memory_version_id": f"memver_{serial:06}", "updated_at": STAMP}
        version = {"type": "memory_version", "id": f"memver_{serial:06}", "memory_id": memory_id, "created_by": by}
        self.memories[store_id][path] = shared | memory
        self.versions[store_id].append(shared | version | {"operation": "modified" if old else "created"})

    def answer(self, request):
        betas = BETAS & set(request.headers.get("anthropic-beta", "").replace(" ", "").split(","))
        if len(betas) != 1 or "anthropic-version" not in request.headers:
            return error(400, "Send a version and exactly one of the memory betas.")
        if request.method != "GET":
            return error(405)
        query = request.query
        match request.path.strip("/").split("/"):
            case ["v1", "memory_stores"]:
                everything = query.get("include_archived") == "true"
                return self._page([one for one in self.stores.values() if everything or not one["archived_at"]], query)
            case ["v1", "memory_stores", store_id, *rest] if store_id in self.stores:
                return self._in_store(store_id, rest, query)
        return error(404)

    def _in_store(self, store_id, rest, query):
        match rest:
            case []:
                return Reply(self.stores[store_id])
            case ["memories"]:
                prefix = query.get("path_prefix", "/")
                return self._page(self._listing(store_id, prefix), query) if prefix.endswith("/") else error(400)
            case ["memories", memory_id]:
                found = [one for one in self.memories[store_id].values() if one["id"] == memory_id]
                return Reply(_view(found[0], query.get("view", "full"))) if found else error(404)
            case ["memory_versions"]:
                versions = reversed(self.versions[store_id])
                return self._page(
                    [one for one in versions if query.get("memory_id") in (None, one["memory_id"])], query
                )
        return error(404)

    def _listing(self, store_id, prefix):
        if prefix == "/" and not self.rolled_up:
            return list(self.memories[store_id].values())
        folders = tuple(sorted(one for one in self.rolled_up if one.startswith(prefix) and one != prefix))
        inside = [one for path, one in self.memories[store_id].items() if path.startswith(prefix)]
        rolled = [{"type": "memory_prefix", "path": folder} for folder in folders]
        return rolled + [one for one in inside if not one["path"].startswith(folders)]

    def _page(self, items, query):
        limit, view = int(query.get("limit", 20)), query.get("view", "basic")
        if not 1 <= limit <= (20 if view == "full" else 100):
            return error(400, "limit is out of range")
        start = int(query.get("page", "page_0_0").split("_")[1])
        end = start + (min(limit, next(self.page_sizes)) if self.page_sizes else limit)
        cursor = f"page_{end}_{next(self._serial)}" if end < len(items) else None
        return Reply({"data": [_view(item, view) for item in items[start:end]], "next_page": cursor})


def _view(item, view):
    return item | {"content": None} if view != "full" and "content" in item else item
