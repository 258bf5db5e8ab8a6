"""Which schedulers a command is about."""

import os
from collections.abc import Sequence
from pathlib import Path

from memory_hygiene.config import Config
from memory_hygiene.errors import UsageError
from memory_hygiene.hosts import is_remote
from memory_hygiene.schedule.base import Scheduler
from memory_hygiene.schedule.cron import Cron
from memory_hygiene.schedule.hermes import Hermes
from memory_hygiene.schedule.systemd import Systemd
from memory_hygiene.stores import registry
from memory_hygiene.stores.hermes.home import MEMORIES, find_store, homes


def _homes_among(paths: Sequence[str]) -> list[Path]:
    stores = (find_store(Path(path).expanduser(), False) for path in paths if not is_remote(path))
    return [store for store in stores if store and os.path.isdir(store / MEMORIES)]


def _usual_homes(config: Config) -> list[Path]:
    chosen = os.environ.get("HERMES_HOME", "").strip()
    named = [Path(chosen).expanduser().resolve()] if chosen and os.path.isdir(os.path.expanduser(chosen)) else []
    return list(dict.fromkeys([*named, *_homes_among(list(config.stores)), *homes()]))


def for_install(name: str, paths: Sequence[str], config: Config, deliver: str | None) -> Scheduler:
    """A Hermes job goes into the first home among the stores, or else this machine's."""
    if name != Hermes.name:
        if deliver:
            raise UsageError("only Hermes can deliver to a chat", "Add --with hermes, or leave --deliver out.")
        return Cron() if name == Cron.name else Systemd()
    found = _homes_among(paths) or _usual_homes(config)
    if not found:
        raise UsageError("found no Hermes home to run the job", "Name one as PATH, or set HERMES_HOME.")
    return Hermes(found[0], deliver)


def existing(name: str | None, path: str | None, config: Config) -> list[Scheduler]:
    """Every place where a job may be. `path` names a Hermes home that would not be found."""
    found = _usual_homes(config) if path is None else _homes_among([str(registry.locate(path)[1])])
    return [one for one in (Cron(), Systemd(), *map(Hermes, found)) if name in (None, one.name)]
