"""Settings: built-in defaults, under a TOML file, under its table for one store, under the flags."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from memory_hygiene.errors import UsageError
from memory_hygiene.hosts import LOCAL_HOSTS, is_remote
from memory_hygiene.model import GROUP_OF, SEVERITIES
from memory_hygiene.resources import APP as APP
from memory_hygiene.resources import STATE_VARIABLE as STATE_VARIABLE
from memory_hygiene.resources import state_root as state_root

CONFIG_VARIABLE = "MEMORY_HYGIENE_CONFIG"
MAX_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class Folders:
    """Where moved text goes: relative to the store's root, or absolute."""

    facts: str = "facts"
    handoff: str = "notes"
    postmortems: str | None = None
    project: str | None = None


@dataclass(frozen=True, slots=True)
class ExportFields:
    """How to read a JSON export. Each field is a dotted path; `preset` names a known shape."""

    preset: str | None = None
    entries: str | None = None
    id: str | None = None
    text: str | None = None
    source: str | None = None
    created_at: str | None = None
    last_used_at: str | None = None


@dataclass(frozen=True, slots=True)
class JudgeSettings:
    """How to reach a judge. `--judge` switches one on, and so does `default` for `plan` and `merge`."""

    base_url: str | None = None
    api_key_file: str | None = None
    concurrency: int = 4
    timeout: float = 300
    default: str | None = None


@dataclass(frozen=True, slots=True)
class Settings:
    memory_limit: int | None = None
    user_limit: int | None = None
    max_entries: int = 5
    max_entry_chars: int = 400
    history_words: tuple[str, ...] = ()
    target: int = 80
    price_per_mtok: float | None = None
    calls_per_day: int | None = None
    unused_days: int = 60
    trusted_sources: tuple[str, ...] = ("user_message", "internal_doc", "agent_reflection")
    keep_reports_days: int = 90
    keep_journal_days: int = 30
    lock_timeout: float = 10
    report_dir: str | None = None
    user_file: str | None = None  # the real path of a file that is the user file, whatever its name
    host: str | None = None
    severity: Mapping[str, str] = field(default_factory=dict)
    destinations: Folders = Folders()
    export: ExportFields = ExportFields()
    judge: JudgeSettings = JudgeSettings()


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


Check = tuple[str, Callable[[Any], bool]]
_COUNT: Check = ("a whole number above 0", lambda value: type(value) is int and value > 0)
_NUMBER: Check = ("a number, 0 or more", _is_number)
_TEXT: Check = ("a string that is not empty", _is_text)
_WORDS: Check = ("a list of strings", lambda value: isinstance(value, list) and all(map(_is_text, value)))
_LEVEL: Check = ("error, warning, note or off", lambda value: value in (*SEVERITIES, "off"))
_KEYS: dict[str, Check] = {
    **dict.fromkeys(("memory_limit", "user_limit", "max_entries", "max_entry_chars", "calls_per_day"), _COUNT),
    **dict.fromkeys(("unused_days", "keep_reports_days", "keep_journal_days"), _COUNT),
    "history_words": _WORDS,
    "trusted_sources": _WORDS,
    "target": ("a percentage from 1 to 100", lambda value: type(value) is int and 0 < value <= 100),
    "price_per_mtok": _NUMBER,
    "lock_timeout": _NUMBER,
    "report_dir": _TEXT,
    "user_file": _TEXT,
    "host": (f"one of {', '.join(LOCAL_HOSTS)}", lambda value: value in LOCAL_HOSTS),
}
_TABLES: dict[str, dict[str, Check]] = {
    "severity": dict.fromkeys(GROUP_OF, _LEVEL),
    "destinations": dict.fromkeys(Folders.__slots__, _TEXT),
    "export": dict.fromkeys(ExportFields.__slots__, _TEXT),
    "judge": {"base_url": _TEXT, "api_key_file": _TEXT, "concurrency": _COUNT, "timeout": _NUMBER, "default": _TEXT},
}


def _check(values: Mapping[str, Any], keys: Mapping[str, Check], where: str, tables: bool = False) -> None:
    for key, value in values.items():
        if tables and key in _TABLES:
            if not isinstance(value, dict):
                raise UsageError(f"{where}: {key} must be a table", f"Write it as [{key}].")
            _check(value, _TABLES[key], f"{where} [{key}]")
        elif key not in keys:
            from difflib import get_close_matches

            close = get_close_matches(key, [*keys, *(_TABLES if tables else ())], 1)
            remedy = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(keys)}."
            raise UsageError(f"{where}: unknown key {key!r}", remedy)
        elif not keys[key][1](value):
            raise UsageError(f"{where}: {key} has a value that cannot be used", f"Make it {keys[key][0]}.")


def _overlay(settings: Settings, values: Mapping[str, Any]) -> Settings:
    changes: dict[str, Any] = {}
    for key, value in values.items():
        if key == "severity":
            changes[key] = {**settings.severity, **value}
        elif key in _TABLES:
            changes[key] = replace(getattr(settings, key), **value)
        else:
            changes[key] = tuple(value) if isinstance(value, list) else value
    return replace(settings, **changes)


@dataclass(frozen=True, slots=True)
class Config:
    """One settings file, and the flags that override it."""

    file: Path | None = None
    shared: Mapping[str, Any] = field(default_factory=dict)
    stores: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by absolute path, or anthropic:ID
    flags: Mapping[str, Any] = field(default_factory=dict)
    named: bool = False  # whether the file was given, and would not be found by itself

    def settings(self, *names: str) -> Settings:
        """The settings of the store that goes by any of these names."""
        settings = Settings()
        for values in (self.shared, *(self.stores.get(name, {}) for name in names), self.flags):
            settings = _overlay(settings, values)
        return settings


def _read_toml(file: Path) -> dict[str, Any]:
    import tomllib

    try:
        if not file.is_file() or file.stat().st_size > MAX_BYTES:
            raise UsageError(f"{file} is not a settings file", "Give --config a TOML file of at most 1 MiB.")
        raw = file.read_bytes()
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}", "Check its permissions.") from None
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not UTF-8 at byte {error.start}", "Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not valid TOML: {error}", "Correct that line.") from None


def _beside(file: Path, path: str) -> str:
    """Paths in a settings file mean the same from any working folder, cron's included."""
    return path if is_remote(path) else os.path.realpath(file.parent / os.path.expanduser(path))


def _table(values: dict[str, Any], file: Path, where: str) -> dict[str, Any]:
    _check(values, _KEYS, where, tables=True)
    for key in values.keys() & {"report_dir", "user_file"}:
        values[key] = _beside(file, values[key])
    if "api_key_file" in values.get("judge", {}):
        values["judge"]["api_key_file"] = _beside(file, values["judge"]["api_key_file"])
    return values


def load_config(file: Path | None = None, **flags: Any) -> Config:
    """Read `file`, else $MEMORY_HYGIENE_CONFIG, else the platform's settings file if there is one."""
    flags = {key: value for key, value in flags.items() if value is not None}
    _check(flags, _KEYS, "command line", tables=True)
    named = file is not None
    if file is None and os.environ.get(CONFIG_VARIABLE):
        file = Path(os.environ[CONFIG_VARIABLE])
    if file is None:
        from platformdirs import user_config_path

        file = user_config_path(APP) / "config.toml"
        if not os.path.exists(file):
            return Config(flags=flags)
    file = Path(os.path.abspath(os.path.expanduser(file)))
    values = _read_toml(file)
    tables = values.pop("stores", [])
    if not isinstance(tables, list) or not all(isinstance(one, dict) and _is_text(one.get("path")) for one in tables):
        raise UsageError(f"{file}: each store needs a path", 'Write [[stores]] and under it path = "~/.hermes".')
    stores = {}
    for table in tables:
        path = _beside(file, table.pop("path"))
        stores[path] = _table(table, file, f"{file} [[stores]]")
    return Config(file, _table(values, file, str(file)), stores, flags, named)
