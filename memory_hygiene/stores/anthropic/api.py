"""The few read-only calls that a scan makes. Replies are checked here, because the SDK takes them on trust."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from memory_hygiene import extras
from memory_hygiene.extras import ServiceError

JsonObject = dict[str, Any]

ATTEMPTS = 4
TIMEOUT = 30
MAX_IDLE_PAGES = 1000
PAGE = 100
FULL_PAGE = 20  # the most that the service allows with view=full
_MALFORMED = "the server's reply is not in the documented form"


def is_id(value: object) -> bool:
    """Whether this is safe in a URL, a file name and a report."""
    return isinstance(value, str) and re.fullmatch(r"[A-Za-z0-9_-]{1,128}", value) is not None


class Api:
    """Every method raises ServiceError."""

    def __init__(self, sdk: Any, client: Any) -> None:
        self._sdk = sdk
        self._stores = client.beta.memory_stores

    def stores(self) -> Iterator[JsonObject]:
        return self._pages(self._stores.with_raw_response.list, limit=PAGE)

    def store(self, store_id: str) -> JsonObject:
        return self._get(self._stores.with_raw_response.retrieve, store_id)

    def memories(self, store_id: str, **filters: str) -> Iterator[JsonObject]:
        listing = self._stores.memories.with_raw_response.list
        return self._pages(listing, store_id, view="full", limit=FULL_PAGE, **filters)

    def memory(self, store_id: str, memory_id: str) -> JsonObject:
        retrieve = self._stores.memories.with_raw_response.retrieve
        return self._get(retrieve, memory_id, memory_store_id=store_id, view="full")

    def versions(self, store_id: str, **filters: str) -> Iterator[JsonObject]:
        """Newest first, without their content."""
        return self._pages(self._stores.memory_versions.with_raw_response.list, store_id, limit=PAGE, **filters)

    def _get(self, method: Callable[..., Any], *ids: str, **query: Any) -> JsonObject:
        reply = extras.call(self._sdk, lambda: method(*ids, **query), ATTEMPTS)
        if not isinstance(reply, dict):
            raise ServiceError(_MALFORMED)
        return reply

    def _pages(self, method: Callable[..., Any], *ids: str, **query: Any) -> Iterator[JsonObject]:
        """Each item once. Only a null cursor ends a listing: a page may be short or empty."""
        cursors: set[str] = set()
        seen: set[str] = set()
        idle = 0
        while True:
            page = self._get(method, *ids, **query)
            items, cursor = page.get("data"), page.get("next_page")
            if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
                raise ServiceError(_MALFORMED)
            idle += 1
            for item in items:
                identity = repr((item.get("id"), item.get("path"), item.get("memory_version_id")))
                if identity not in seen:
                    seen.add(identity)
                    idle = 0
                    yield item
            if cursor is None:
                return
            if not isinstance(cursor, str) or not cursor:
                raise ServiceError(_MALFORMED)
            if cursor in cursors or idle >= MAX_IDLE_PAGES:
                raise ServiceError("the server's pages never end")
            cursors.add(cursor)
            query["page"] = cursor


@contextmanager
def connect() -> Iterator[Api]:
    """The key and the base URL come from the SDK's usual variables."""
    sdk = extras.import_extra("anthropic")
    with extras.anthropic_client(sdk, timeout=TIMEOUT) as client:
        yield Api(sdk, client)
