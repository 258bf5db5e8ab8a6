"""Ties a store to its settings and its state. Every workflow starts here."""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memory_hygiene.analysis.across import Peer
from memory_hygiene.analysis.build import silent, study_store
from memory_hygiene.analysis.guarding import note_events
from memory_hygiene.analysis.parsed import recall_entries
from memory_hygiene.analysis.study import Study
from memory_hygiene.config import Config, Settings, state_root
from memory_hygiene.errors import HygieneError, UnreadableError, UsageError
from memory_hygiene.model import Store
from memory_hygiene.report.words import short_path
from memory_hygiene.state.cache import Cache
from memory_hygiene.state.folder import StateFolder, known_stores
from memory_hygiene.state.guard_log import read_events
from memory_hygiene.state.history import History
from memory_hygiene.state.journal import Journal
from memory_hygiene.state.ledger import CACHE_FIELDS, JournalMeta, Ledger
from memory_hygiene.state.memo import Memo
from memory_hygiene.state.moved import best_match, gone_stores
from memory_hygiene.stores import registry
from memory_hygiene.stores.base import EditableHost, Host
from memory_hygiene.stores.beside import with_beside
from memory_hygiene.stores.markdown.folders import real
from memory_hygiene.text.tokens import Tokenizer, get_tokenizer

if TYPE_CHECKING:
    from memory_hygiene.judge import Judge


@dataclass(frozen=True, slots=True)
class Run:
    """What one command was told."""

    config: Config = field(default_factory=Config)
    state_dir: Path | None = None
    now: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    judge: str | None = None
    tell: Callable[[str], None] = silent  # a message for the user
    progress: Callable[[str], None] = silent
    tokenizer: Tokenizer = field(default_factory=get_tokenizer)

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def options(self) -> str:
        """What the next command must repeat to find the same state and the same ceilings."""
        config = self.config
        given = {key: str(config.flags[key]) for key in ("host", "memory_limit", "user_limit") if key in config.flags}
        given |= {"config": str(config.file)} if config.named else {}
        given |= {"state_dir": str(state_root(self.state_dir))} if self.state_dir else {}
        return "".join(f" --{key.replace('_', '-')} {quoted(value)}" for key, value in given.items())


def moment(value: str | date | None) -> datetime:
    """A day means its first second in UTC."""
    try:
        given = datetime.now(UTC) if value is None else datetime.fromisoformat(str(value))
        if not 1970 < given.year < 3000:
            raise ValueError
    except ValueError:
        raise UsageError(f"{value!r} is not a date", "Write --now YYYY-MM-DD.") from None
    return (given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)).replace(microsecond=0)


def quoted(path: str) -> str:
    """A path as one would type it."""
    short = short_path(path)
    return f"~/{shlex.quote(short[2:])}" if short.startswith("~/") else shlex.quote(short)


class StoreContext:
    def __init__(self, run: Run, host: Host, path: str, settings: Settings, named: bool = True) -> None:
        self.run, self.host, self.path, self.settings = run, host, path, settings
        self.named = named  # false for a store that was only found
        self.folder = StateFolder(state_root(run.state_dir), path)
        self.history, self.journal = History(self.folder), Journal(self.folder, JournalMeta)
        self.judge: Judge | None = None
        self.company: Company | None = None
        self.elsewhere: set[Path] = set()  # the files beside it that another store of this run reports

    @property
    def options(self) -> str:
        return self.run.options

    @property
    def arguments(self) -> str:
        return quoted(self.path) + self.options

    @property
    def editable(self) -> EditableHost:
        if not isinstance(self.host, EditableHost):
            raise UsageError(f"{self.path} can be audited but not changed", "Make the changes in the store itself.")
        return self.host

    def without_judge(self) -> "StoreContext":
        return StoreContext(replace(self.run, judge=None), self.host, self.path, self.settings, self.named)

    def with_default_judge(self) -> "StoreContext":
        """For `plan` and `merge`. The night asks no model unless its own command line names one."""
        name = self.run.judge or self.settings.judge.default
        context = copy(self)
        context.run = replace(self.run, judge=None if name == "none" else name)
        return context

    def connect_judge(self) -> "Judge | None":
        if self.run.judge and not self.judge:
            from memory_hygiene.judge import connect

            settings, answers = self.settings.judge, self.cache.judged
            self.judge = connect(self.run.judge, settings, answers, self.run.progress, self.host.name)
        return self.judge

    def ledger(self) -> Ledger:
        return Ledger.load(self.folder.ledger)

    @cached_property
    def cache(self) -> Cache:
        return Cache.load(self.folder)

    @cached_property
    def memo(self) -> Memo:
        return Memo(self.folder.memo)

    def save_cache(self, ledger: Ledger) -> None:
        """The caller holds the state lock, and saves the ledger next."""
        self.cache.save(self.folder.cache)
        for name in CACHE_FIELDS:
            ledger.unknown.pop(name, None)

    def load(self) -> Store:
        with suppress(HygieneError):  # a damaged history is reported where it matters
            recall_entries(self.host, self.history.latest(), self.memo)
        store = self.host.load(Path(self.path), self.settings)
        return with_beside(self.host, store, self.elsewhere) if isinstance(self.host, EditableHost) else store

    def study(self, store: Store, ledger: Ledger, judged: bool = False) -> Study:
        if judged:
            self.connect_judge()
        interrupted = self.journal.interrupted()
        # Half a merge is no basis for telling what the agent dropped.
        previous = {} if interrupted else self.history.latest()
        judge = self.judge if judged else None
        today, progress = self.run.today, self.run.progress
        study = study_store(self.host, store, self.settings, today, ledger, self.memo, previous, judge, progress)
        study.interrupted, study.arguments = interrupted.id if interrupted else None, self.arguments
        study.elsewhere = {
            one.name for one in store.documents if one.role == "beside" and real(Path(str(one.path))) in self.elsewhere
        }
        if events := read_events(self.folder.root):
            note_events(study, events)
        return study


@dataclass(slots=True)
class Company:
    """The stores of one run."""

    contexts: list[StoreContext]
    peers: dict[str, Peer] | None = None  # by path, once they have been compared


def context_at(run: Run, path: str, host_name: str | None = None) -> StoreContext:
    if remote := registry.remote_host(path):
        return StoreContext(run, remote, path, run.config.settings(f"{remote.name}:", path))
    typed = os.path.realpath(os.path.expanduser(path)) if "\0" not in path else path
    host, store = registry.locate(path, host_name or run.config.settings(typed).host)
    # The settings may name the store by its home, its folder or one of its files.
    names = [name for name in run.config.stores if name in (typed, str(store)) or _is_part(name, store, host)]
    return StoreContext(run, host, str(store), run.config.settings(*names))


def _is_part(name: str, store: Path, host: Host) -> bool:
    return Path(name).is_relative_to(store) and os.path.exists(name) and host.detect(Path(name)) == store


def _emptied(run: Run) -> Iterator[StoreContext]:
    """A store that was wiped may no longer be found, and that loss most of all must be told."""
    settings = run.config.settings()
    for known in known_stores(state_root(run.state_dir)):
        if host := registry.host_of_emptied(Path(known), settings.host):
            yield StoreContext(run, host, known, settings, named=False)


def _tell_moves(run: Run, contexts: list[StoreContext]) -> None:
    """State goes by a store's path, so a store that was moved starts with none."""
    with suppress(HygieneError, OSError):  # the command itself says what is wrong
        fresh = [one for one in contexts if not one.folder.exists() or (one.named and not one.folder.journal.exists())]
        gone = gone_stores(state_root(run.state_dir)) if fresh else []
        for context in fresh if gone else ():
            own = context.host.in_prompt(Path(context.path), context.settings) if not context.host.remote else []
            if former := best_match(gone, [document.text for document in own]):
                run.tell(
                    f"{quoted(context.path)} seems to have been moved from {former.store}, and its history goes by "
                    f"that path. Read it with `git -C {quoted(str(former.history))} log -p`. To undo a merge from "
                    "that time, or to have its KEEPs and pins again, move the store back."
                )


def _together(run: Run, contexts: list[StoreContext]) -> list[StoreContext]:
    """A file that several stores load is reported by one: the store that is that file, or else the first."""
    owners = {real(Path(context.path)): context for context in contexts}
    company = Company(contexts)
    for context in sorted(contexts, key=lambda one: one.host.is_project(Path(one.path))) if len(contexts) > 1 else ():
        context.company = company
        files = (real(file.path) for file in context.host.beside(Path(context.path)))
        context.elsewhere = {file for file in files if owners.setdefault(file, context) is not context}
    _tell_moves(run, contexts)
    return contexts


def find_contexts(run: Run, paths: Sequence[str]) -> tuple[list[StoreContext], list[str]]:
    """The named stores, else the configured ones, else this machine's; and what went wrong on the way."""
    contexts: dict[str, StoreContext] = {}
    problems: list[str] = []
    for path in (one for named in paths or run.config.stores for one in registry.stores_in(named)):
        try:
            context = context_at(run, path)
            contexts.setdefault(context.path, context)
        except HygieneError as error:
            problems.append(str(error))
    if not paths and not run.config.stores:
        for host, found in registry.discover(run.config.settings().host, problems):
            contexts[str(found)] = StoreContext(run, host, str(found), run.config.settings(), named=False)
        contexts = {**contexts, **{one.path: one for one in _emptied(run) if one.path not in contexts}}
        if not contexts and not problems:
            problems.append("found no agent's memory on this machine. Give the path of a store.")
    return _together(run, list(contexts.values())), problems


def editable_contexts(run: Run, path: str | None) -> list[StoreContext]:
    """The candidates for a command that works on one store."""
    if path is not None:
        return _together(run, [context_at(run, one) for one in registry.stores_in(path)])
    contexts, problems = find_contexts(run, ())
    contexts = [context for context in contexts if isinstance(context.host, EditableHost)]
    if not contexts:
        raise UnreadableError(problems[0] if problems else "no configured store can be merged. Give a path.")
    # An owner with one memory means that one, and not instructions that no merge has touched.
    likely = [one for one in contexts if one.host.has_memory(Path(one.path)) or one.folder.journal.exists()]
    return likely if len(likely) == 1 else contexts


def one_context(run: Run, path: str | None) -> StoreContext:
    contexts = editable_contexts(run, path)
    if len(contexts) > 1:
        raise UsageError(
            f"there are {len(contexts)} stores", f"Name one: {', '.join(one.path for one in contexts[:5])}"
        )
    return contexts[0]
