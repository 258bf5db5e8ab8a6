"""OpenClaw's JSON5 settings: its agents, their workspaces and their budgets."""

import math
import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.files import read_text
from memory_hygiene.stores.markdown.folders import names_in, real
from memory_hygiene.stores.structured import dig, parse_json
from memory_hygiene.stores.version import Version, parse_version

SETTINGS = "openclaw.json"
DATABASE = "state/openclaw.sqlite"
_OLD_SETTINGS = "clawdbot.json"
_MAX_JSON5 = 1 << 18  # its parser is slow


class Agent(NamedTuple):
    workspace: Path
    file_budget: int | None = None
    total_budget: int | None = None
    state: Path | None = None  # the state folder of its installation
    version: Version = ()  # of the OpenClaw that last wrote the settings
    injected: bool = True
    dreams: bool = True
    memory_plugin: str = "memory-core"
    faults: tuple[str, ...] = ()  # settings of the wrong type

    @property
    def is_older(self) -> bool:
        """From before the trust record and the fixed budget of USER.md."""
        return bool(self.version) and self.version < (2026, 8)


def _home() -> Path:
    return Path(os.path.expanduser(os.environ.get("OPENCLAW_HOME", "").strip() or "~"))


def _path(value: object, beside: Path = Path()) -> Path | None:
    if not (isinstance(value, str) and value.strip() and "\0" not in value):
        return None
    path = os.path.expandvars(value.strip())
    return real(_home() / path[2:] if path.partition("/")[0] == "~" else beside / path)


def _settings_in(state: Path) -> Path:
    return next((state / name for name in (SETTINGS, _OLD_SETTINGS) if os.path.lexists(state / name)), state / SETTINGS)


def _settings_files() -> dict[Path, Path]:
    """Each settings file that OpenClaw may use on this machine, with its state folder. The one in use is first."""
    home, profile = _home(), os.environ.get("OPENCLAW_PROFILE", "").strip()
    names = names_in(home)
    default = ".clawdbot" if ".clawdbot" in names and ".openclaw" not in names else ".openclaw"
    default = default if profile in ("", "default") else f".openclaw-{profile}"
    active = _path(os.environ.get("OPENCLAW_STATE_DIR")) or real(home / default)
    files = {_path(os.environ.get("OPENCLAW_CONFIG_PATH")) or _settings_in(active): active}
    for name in names:
        if name == ".openclaw" or name.startswith(".openclaw-"):
            files.setdefault(_settings_in(real(home / name)), real(home / name))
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


def _is_budget(value: Any) -> bool:
    return type(value) in (int, float) and 1 <= value < math.inf


_EXPECTED: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "bootstrapMaxChars": ("a number above 0", _is_budget),
    "bootstrapTotalMaxChars": ("a number above 0", _is_budget),
    "contextInjection": ("always, continuation-skip or never", ("always", "continuation-skip", "never").__contains__),
    "workspace": ("a path", lambda value: isinstance(value, str)),
    "enabled": ("true or false", lambda value: isinstance(value, bool)),
    "memory": ("a plugin's name", lambda value: isinstance(value, str)),
}


def _agent(workspace: Path, state: Path, settings: Any, table: Any) -> Agent:
    faults = []

    def setting(key: str, *tables: object) -> Any:
        value = next((dig(one, key) for one in tables if dig(one, key) is not None), None)
        if isinstance(value, str) and re.fullmatch(r"[0-9]{1,15}", digits := os.path.expandvars(value)):
            value = int(digits) if key.endswith("Chars") else value
        expected, is_valid = _EXPECTED[key]
        if value is None or is_valid(value):
            return value
        faults.append(f"`{key}` in OpenClaw's settings in {state} has a wrong value. Make it {expected}.")
        return None

    tables, plugins = (table, dig(settings, "agents", "defaults")), dig(settings, "plugins")
    core, denied = dig(plugins, "entries", "memory-core"), dig(plugins, "deny")
    plugin = setting("memory", dig(plugins, "slots")) or "memory-core"
    core_is_off = setting("enabled", core) is False or (isinstance(denied, list) and plugin in denied)
    if setting("enabled", plugins) is False or (plugin == "memory-core" and core_is_off):
        plugin = "none"
    setting("workspace", *tables)
    each, total = (setting(key, *tables) for key in ("bootstrapMaxChars", "bootstrapTotalMaxChars"))
    return Agent(
        workspace,
        each and int(each),
        total and int(total),
        state,
        parse_version(dig(settings, "meta", "lastTouchedVersion")),
        injected=setting("contextInjection", *tables) != "never",
        dreams=plugin == "memory-core" and setting("enabled", dig(core, "config", "dreaming")) is not False,
        memory_plugin=plugin,
        faults=tuple(faults),
    )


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
        yield _agent(workspace, state, settings, table)


def installations(near: Path | None = None) -> Iterator[tuple[Path, list[Agent], UnreadableError | None]]:
    """Each state folder, its agents with the defaults last, and what kept its settings from being read."""
    files = _settings_files()
    if near and any(map(os.path.lexists, (_settings_in(near), near / DATABASE))):
        files.setdefault(_settings_in(near), near)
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
            problems += own.faults
            return own
        if state == workspace.parent:
            fallback = agents[-1]._replace(workspace=workspace)
    return fallback
