"""Who wrote a memory. Its versions are the only record of that."""

from collections.abc import Iterable
from contextlib import suppress

from memory_hygiene.extras import ServiceError
from memory_hygiene.model import Store
from memory_hygiene.stores.anthropic.api import Api, JsonObject, connect, is_id
from memory_hygiene.stores.anthropic.scan import PREFIX

ONE_BY_ONE = 100  # past this many memories, listing all the store's versions takes fewer calls
MAX_FAILURES = 3
MAX_EARLIER = 2
_ACTORS = {
    "session_actor": ("session", "session_id"),
    "api_actor": ("API key", "api_key_id"),
    "user_actor": ("user", "user_id"),
    "service_account_actor": ("service account", "service_account_id"),
}
_UNKNOWN = "an unrecorded writer"


def _actor(version: JsonObject) -> str:
    actor = version.get("created_by")
    if isinstance(actor, dict):
        noun, field = _ACTORS.get(str(actor.get("type")), ("", ""))
        if is_id(actor.get(field)):
            return f"{noun} {actor[field]}"
    return _UNKNOWN


def _phrase(actors: list[str]) -> str:
    """The last writer may only have touched what an earlier one planted, so both are named."""
    last, *earlier = dict.fromkeys(actors)
    if not earlier:
        return last
    more = f" and {len(earlier) - MAX_EARLIER} more" if len(earlier) > MAX_EARLIER else ""
    return f"{last} (earlier: {', '.join(earlier[:MAX_EARLIER])}{more})"


def _collect(api: Api, store_id: str, actors: dict[str, list[str]]) -> None:
    failures = 0
    for filters in [{"memory_id": key} for key in actors] if len(actors) <= ONE_BY_ONE else [{}]:
        try:
            for version in api.versions(store_id, **filters):
                key = str(version.get("memory_id"))
                if key in actors and version.get("operation") != "deleted":
                    actors[key].append(_actor(version))
        except ServiceError:
            failures += 1
            if failures == MAX_FAILURES:
                return


def writers(store: Store, names: Iterable[str]) -> dict[str, str]:
    """A short phrase for each of these memories whose writer is on record, by name."""
    wanted = set(names)
    named = {e.key: e.file for one in store.documents if one.name in wanted for e in one.entries if e.key}
    actors: dict[str, list[str]] = {key: [] for key in named}
    if actors:
        with suppress(ServiceError), connect() as api:
            _collect(api, store.path.removeprefix(PREFIX), actors)
    return {named[key]: _phrase(found) for key, found in actors.items() if set(found) - {_UNKNOWN}}
