"""Takes a secret that was missed out of everything that the tool has kept."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from memory_hygiene.analysis.gate import PURGED
from memory_hygiene.analysis.remembered import record_of
from memory_hygiene.analysis.study import Study
from memory_hygiene.config import Folders, state_root
from memory_hygiene.context import Run, StoreContext, context_at, find_contexts
from memory_hygiene.destinations.paths import root_of
from memory_hygiene.detect.secrets.known import is_distinctive
from memory_hygiene.detect.secrets.masking import Masker, mask
from memory_hygiene.errors import HygieneError, UnreadableError, UsageError
from memory_hygiene.history.traces import Traces, find_traces
from memory_hygiene.merge.bookkeeping import recover
from memory_hygiene.night.keeping import report_folders, reports_in
from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.folder import INBOX, known_stores
from memory_hygiene.state.ledger import Ledger, Purged
from memory_hygiene.stores import registry
from memory_hygiene.stores.envfile import ENV_FILE
from memory_hygiene.stores.files import read_text

_SHORTEST = 4
_LONGEST_EXCERPT = 400
_LONGEST_PHRASE = 24  # words. A longer value is a whole entry, whose words many a name has
_LONGEST_NAME = 40
_WORD = r"[^\W_]+"
# These hold ids, dates and our own words, which a value such as "2026" must not spoil. All else is scrubbed.
_OWN_FIELDS = frozenset({
    "id", "ids", "at", "day", "kind", "state", "plan", "action", "category", "rules", "produced", "last_audit",
    "first_seen", "changed", "origin", "kept", "returned", "kept_files", "findings", "told", "purged", "guard_seen",
    "to",
})  # fmt: skip

Scrub = Callable[[str], str]


@dataclass(frozen=True, slots=True)
class Purge:
    history: int
    reports: int
    journals: list[str]
    still_in: list[str]  # the live entries that hold the value
    copies: list[str]  # the notes, skills and backups that hold it, which are the owner's to edit
    values: list[str] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Everywhere:
    purged: dict[str, Purge]  # by store
    problems: list[str]
    traces: Traces


def _given(value: str) -> list[str]:
    """A password manager prints the password on the first line, and its notes below."""
    if len(value) < _SHORTEST:
        raise UsageError(f"a value of under {_SHORTEST} characters would shred the history", "Give the whole secret.")
    first = value.splitlines()[0].strip()
    return [value, first] if first != value and len(first) >= _SHORTEST and " " not in first else [value]


def _detected(context: StoreContext, study: Study | None) -> list[str]:
    """What today's detector finds in memory or its history, so that it also goes where it stands bare."""
    texts = {text for _, files in context.history.timeline() for text in files.values()}
    items = study.items if study else []
    masked = [*map(mask, texts), *(item.masked for item in items)]
    values = {secret.value for one in masked for secret in one.secrets if is_distinctive(secret.value)}
    return sorted(values | {item.entry.text for item in items if item.record.get("withheld")})


def _spelled(value: str) -> str:
    """A pattern for the value as a report may have it: Markdown escapes punctuation, and line breaks are folded."""
    return r"\s+".join(r"\\?".join(map(re.escape, word)) for word in value.split())


def _without_ends(text: str, values: list[str]) -> str:
    """An excerpt may begin or end in the middle of a value."""
    pieces = text.split("…")
    for value in (" ".join(value.split()) for value in values):
        sizes = range(min(len(value) - 1, _LONGEST_EXCERPT), _SHORTEST - 1, -1)
        for cut in range(1, len(pieces)):
            before, after = (piece.replace("\\", "") for piece in pieces[cut - 1 : cut + 1])
            if head := next((value[:n] for n in sizes if before.endswith(value[:n].replace("\\", ""))), None):
                pieces[cut - 1] = re.sub(rf"{_spelled(head)}\s*\Z", PURGED, pieces[cut - 1])
            if tail := next((value[-n:] for n in sizes if after.startswith(value[-n:].replace("\\", ""))), None):
                pieces[cut] = re.sub(rf"\A[\s\\]*{_spelled(tail)}", PURGED, pieces[cut])
    return "…".join(pieces)


def _name_scrubber(values: list[str], folders: Folders) -> Scrub:
    """A merge names a note or a skill after the first words of its text, and may cut the last one short."""
    phrases = (re.findall(_WORD, value.casefold()) for value in values)
    words = {word for phrase in phrases if len(phrase) <= _LONGEST_PHRASE for word in phrase if not word.isdigit()}
    parts = words | {word[:size] for word in words for size in range(_SHORTEST, min(len(word), _LONGEST_NAME + 1))}
    chosen = (folders.facts, folders.postmortems, folders.project, "postmortems", "projects", "skills")
    places = "|".join(re.escape(f"{Path(folder).name}/") for folder in chosen if folder)

    def hide(path: re.Match[str]) -> str:
        if sum(len(word) for word in re.findall(_WORD, path[2]) if word in parts) < _SHORTEST:
            return path[0]
        return path[1] + re.sub(_WORD, lambda word: PURGED if word[0] in parts else word[0], path[2])

    return partial(re.compile(rf"({places})([\w\\-]++)(?=\.md|/SKILL)").sub, hide)


def _scrubber(values: list[str], masker: Masker | None, folders: Folders) -> Scrub:
    pattern = re.compile("|".join(sorted(map(_spelled, values), key=len, reverse=True)) or "(?!)")
    in_names = _name_scrubber(values, folders)

    def scrub(text: str) -> str:
        text = pattern.sub(PURGED, in_names(masker(text).text if masker else text))
        return _without_ends(text, values) if "…" in text else text

    return scrub


def _purge_reports(context: StoreContext, scrub: Scrub) -> int:
    changed = 0
    for path in (path for folder in report_folders(context) for path in reports_in(folder)):
        text = path.read_text("utf-8", "replace")
        if (clean := scrub(text)) != text:
            write_private(path, clean.encode())
            changed += 1
    return changed


def _scrubbed(value: Any, scrub: Scrub) -> Any:
    if isinstance(value, dict):
        return {key: item if key in _OWN_FIELDS else _scrubbed(item, scrub) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item, scrub) for item in value]
    return scrub(value) if isinstance(value, str) else value


def _purge_ledger(context: StoreContext, scrub: Scrub, purged: list[Purged], study: Study | None) -> None:
    ledger = Ledger.from_json(_scrubbed(context.ledger().to_json(), scrub))
    ledger.purged += purged
    if study:  # the id of an entry that holds the value changes, now that the value is masked
        ledger.rename({old: new for new, old in study.ledger.former_ids.items()})
    context.cache.judged, context.cache.tokens = _scrubbed(context.cache.judged, scrub), {}
    context.save_cache(ledger)
    context.folder.memo.unlink(missing_ok=True)
    ledger.save(context.folder.ledger)


def _copies(study: Study, values: list[str]) -> list[str]:
    around = [(f"the skill {one.name}", f"{one.description}\n{one.body}") for one in study.surroundings.skills or ()]
    around += [(passage.name, passage.text) for passage in study.surroundings.passages]
    # The audit does not read everything that a merge writes, such as postmortems.
    written = {path for merge in study.ledger.merges for one in merge["decisions"] for path in one["destinations"]}
    memory = {document.path for document in study.store.documents}
    for name in sorted(written - {ENV_FILE}):
        if (path := root_of(study) / Path(name).expanduser()) not in memory:
            with suppress(UnreadableError):
                around.append((name, read_text(path) or ""))
    return list(dict.fromkeys(name for name, text in around if any(value in text for value in values)))


def _study(context: StoreContext, ledger: Ledger) -> Study | None:
    """A store that is gone or damaged still has a history to purge."""
    if context.host.remote or not os.path.lexists(context.path):
        return None
    try:
        store = context.load()
    except UnreadableError as error:
        context.run.tell(f"The live memory was not searched: {error}")
        return None
    return context.study(store, ledger)


def purge(context: StoreContext, value: str | None) -> Purge:
    """By `value` alone if one is given, else by today's detector."""
    given = [] if value is None else _given(value)
    with context.folder.lock(context.settings.lock_timeout):
        if context.journal.interrupted():
            recover(context)
        purged = [record_of(one, os.urandom(16).hex()) for one in given]
        ledger = context.ledger()
        ledger.purged += purged
        study = _study(context, ledger)
        values = given or _detected(context, study)
        scrub = _scrubber(values, None if given else study.masker if study else Masker(), context.settings.destinations)
        history = context.history.rewrite(scrub)
        reports = _purge_reports(context, scrub)
        journals = context.journal.purge(lambda raw: scrub(text := raw.decode("utf-8", "replace")) != text)
        _purge_ledger(context, scrub, purged, study)
        (context.folder.root / INBOX).unlink(missing_ok=True)
    still_in = [item.label for item in study.items if any(one in item.entry.text for one in given)] if study else []
    return Purge(history, reports, journals, still_in, [*map(scrub, _copies(study, values))] if study else [], values)


def _every_context(run: Run) -> list[StoreContext]:
    """The stores of the settings or of this machine, and all that have state, whether or not they still exist."""
    contexts = {context.path: context for context in find_contexts(run, ())[0]}
    for path in known_stores(state_root(run.state_dir)):
        with suppress(HygieneError):
            if path not in contexts and (context := context_at(run, path)).path == path:
                contexts[path] = context
        contexts.setdefault(path, StoreContext(run, registry.host_named("markdown"), path, run.config.settings(path)))
    return list(contexts.values())


def purge_everywhere(run: Run, value: str | None) -> Everywhere:
    """One store that fails does not keep the value in the others."""
    values = [] if value is None else _given(value)
    contexts, purged, problems = _every_context(run), {}, []
    for context in contexts:
        try:
            purged[context.path] = purge(context, value)
        except HygieneError as error:
            problems.append(f"{context.path} was not purged: {error}")
    values += [one for done in purged.values() for one in done.values]
    stores = [Path(context.path) for context in contexts if not context.host.remote]
    traces = find_traces([*registry.agent_folders(), *stores], values, state_root(run.state_dir))
    scrub = _scrubber(values, None, run.config.settings().destinations)
    return Everywhere(purged, problems, Traces([*map(scrub, traces.holding)], [*map(scrub, traces.unsearched)]))
