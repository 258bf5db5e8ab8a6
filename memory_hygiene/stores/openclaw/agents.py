"""OpenClaw's JSON5 settings: its agents, their workspaces and their budgets."""

import math
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.files import read_text
from memory_hygiene.stores.markdown.folders import names_in, real
from memory_hygiene.stores.structured import dig, parse_json

SETTINGS = "openclaw.json"
_MAX_JSON5 = 1 << 18  # its parser is slow


class Agent(NamedTuple):
    workspace: Path
    file_budget: int | None = None
    total_budget: int | None = None


def _path(value: object, beside: Path = Path()) -> Path | None:
    usable = isinstance(value, str) and value.strip() and "\0" not in value
    return real(beside / os.path.expanduser(os.path.expandvars(str(value).strip()))) if usable else None


def _settings_files() -> dict[Path, Path]:
    """Each settings file that OpenClaw may use on this machine, with its state folder. The one in use is first."""
    home = Path(os.path.expanduser("~"))
    profile = os.environ.get("OPENCLAW_PROFILE", "").strip()
    default = ".openclaw" if profile in ("", "default") else f".openclaw-{profile}"
    active = _path(os.environ.get("OPENCLAW_STATE_DIR")) or real(home / default)
    files = {_path(os.environ.get("OPENCLAW_CONFIG_PATH")) or active / SETTINGS: active}
    for name in names_in(home):
        if name == ".openclaw" or name.startswith(".openclaw-"):
            files.setdefault(real(home / name) / SETTINGS, real(home / name))
    return files


@lru_cache(maxsize=8)
def _parse(text: str, file: Path) -> Any:
    try:
        return parse_json(text, file)
    except UnreadableError:
        if len(text) > _MAX_JSON5:
            raise
    import json5

    try:
        return json5.loads(text)
    except (ValueError, RecursionError):
        raise UnreadableError(f"{file} is not valid JSON5", "Correct it; `openclaw doctor` shows where.") from None


def _budget(key: str, *tables: object) -> int | None:
    value = next((dig(table, key) for table in tables if dig(table, key) is not None), None)
    return int(value) if type(value) in (int, float) and value is not None and 1 <= value < math.inf else None


def _agents(settings: Any, state: Path, chosen: Path | None) -> Iterator[Agent]:
    """The configured agents, then the defaults. `chosen` is the workspace that the environment names."""
    defaults, entries, older = (dig(settings, "agents", key) for key in ("defaults", "entries", "list"))
    tables = list(entries.items()) if isinstance(entries, dict) else []
    tables += [(dig(table, "id"), table) for table in older] if isinstance(older, list) else []
    shared = _path(dig(defaults, "workspace"), state)
    main = shared or chosen or real(state / "workspace")
    for name, table in [*tables, ("main", None)]:
        workspace = _path(dig(table, "workspace"), state)
        if workspace is None:
            own = _path(f"{shared}/{name}" if shared else f"{state}/workspace-{name}")
            is_main = name == "main" or dig(table, "default") is True or len(tables) == 1
            workspace = own if own and (not is_main or (table is not None and os.path.isdir(own))) else main
        budgets = (_budget(key, table, defaults) for key in ("bootstrapMaxChars", "bootstrapTotalMaxChars"))
        yield Agent(workspace, *budgets)


def installations(near: Path | None = None) -> Iterator[tuple[Path, list[Agent], UnreadableError | None]]:
    """Each state folder, its agents with the defaults last, and what kept its settings from being read."""
    files = _settings_files()
    if near and os.path.lexists(near / SETTINGS):
        files.setdefault(near / SETTINGS, near)
    chosen = _path(os.environ.get("OPENCLAW_WORKSPACE_DIR"))
    for file, state in files.items():
        try:
            settings, failure = _parse(read_text(file) or "{}", file), None
        except UnreadableError as error:
            settings, failure = None, error
        agents = list(_agents(settings, state, chosen))
        others = [state / name for name in names_in(state) if name.partition("-")[0] == "workspace"]
        # A workspace that no agent names still lives by the defaults beside it.
        agents += [agents[-1]._replace(workspace=real(one)) for one in [*others, *filter(None, [chosen])]]
        yield state, agents, failure
        chosen = None  # it goes with the settings in use


def agent_of(workspace: Path, problems: list[str]) -> Agent:
    """The agent that works here. Settings of its own that cannot be read add to `problems`."""
    fallback = Agent(workspace)
    for state, agents, failure in installations(workspace.parent):
        own = next((agent for agent in agents if agent.workspace == workspace), None)
        if failure and (own or state == workspace.parent):
            problems.append(f"OpenClaw's default limits were assumed: {failure}")
        if own:
            return own
        if state == workspace.parent:
            fallback = agents[-1]._replace(workspace=workspace)
    return fallback
