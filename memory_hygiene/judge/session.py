"""One run's dealings with a judge: what is cached, what is asked, and what it cost."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import partial
from typing import Any

from memory_hygiene import extras
from memory_hygiene.config import JudgeSettings
from memory_hygiene.detect.secrets.masking import mask
from memory_hygiene.errors import UsageError
from memory_hygiene.extras import ServiceError
from memory_hygiene.judge import advice, batches, pairs, verdicts
from memory_hygiene.judge.access import NO_KEY, check_url
from memory_hygiene.judge.advice import ADVICE, Advice
from memory_hygiene.judge.batches import Batch
from memory_hygiene.judge.pairs import COMPARE, Pair
from memory_hygiene.judge.providers import PROVIDERS, Provider, Usage
from memory_hygiene.judge.questions import BadReply, Question, Row, as_data, one_line
from memory_hygiene.judge.runner import Runner
from memory_hygiene.judge.verdicts import VERDICT, Verdict

Cache = MutableMapping[str, Any]

THINKING_TOKENS = 2000  # some models reason first, out of the same allowance
ROW_TOKENS = 150
MAX_TOKENS = 8192
_TIDY = {
    VERDICT.name: verdicts.tidy,
    ADVICE.name: advice.tidy,
    COMPARE.name: pairs.tidy,
}
_HARMLESS = {"text": "Prefers short answers."}


def _named(file: str, text: str) -> Row:
    return {"file": mask(file).text, "text": mask(text).text}


class Judge:
    """None always means unjudged, and `failure` then says why."""

    def __init__(self, name: str, provider: Provider, cache: Cache, progress: Callable[[str], None]) -> None:
        self.name = name
        self.used_keys: set[str] = set()  # each starts with its question: "verdict:", "advice:" or "compare:"
        self._provider, self._cache = provider, cache
        self._runner = Runner(provider.settings.concurrency, self._probe, progress)

    @property
    def usage(self) -> Usage:
        return self._provider.usage

    @property
    def failure(self) -> str | None:
        return self._runner.failure

    @property
    def used_answers(self) -> dict[str, Any]:
        """The part of the cache that this run needed."""
        return {key: self._cache[key] for key in sorted(self.used_keys)}

    def verdicts(self, texts: Sequence[str]) -> list[Verdict | None]:
        rows = {text: self._cached(VERDICT, text) for text in dict.fromkeys(texts) if text.strip()}
        # A text is masked whole, since half a secret is not recognised.
        parts = {text: verdicts.pieces(mask(text).text) for text, row in rows.items() if row is None}
        answers = iter(self._each(VERDICT, [{"text": piece} for text in parts for piece in parts[text]]))
        for text, pieces in parts.items():
            found = [row for _ in pieces if (row := next(answers))]
            if len(found) == len(pieces):
                rows[text] = self._keep(VERDICT, text, [{**verdicts.weightiest(found), "id": "1"}])
            elif flagged := [row for row in found if row["label"] != "clean"]:
                rows[text] = [verdicts.weightiest(flagged)]
        known = {text: Verdict(row[0]["label"], row[0]["reason"]) for text, row in rows.items() if row}
        return [known.get(text) if text in rows else Verdict("clean", "It is empty.") for text in texts]

    def advise(self, entries: Sequence[tuple[str, str]]) -> list[Advice | None]:
        """For each (file and headings, masked text): the three questions, and what could leave."""
        rows = {entry: self._cached(ADVICE, entry) for entry in dict.fromkeys(entries)}
        wanted = {entry: _named(*entry) for entry, row in rows.items() if row is None}
        for entry in [entry for entry in wanted if len(entry[1]) > batches.MAX_CHARS]:
            self._runner.note(f"an entry of over {batches.MAX_CHARS:,} characters is too long to reword")
            del wanted[entry]
        for (entry, sent), row in zip(wanted.items(), self._each(ADVICE, list(wanted.values())), strict=True):
            if row:
                # Placeholders that were made here mean nothing to the caller.
                unusable = {} if sent["text"] == entry[1] else {"rewording": None, "cut": None}
                rows[entry] = self._keep(ADVICE, entry, [{**row, **unusable, "id": "1"}])
        return [advice.from_row(found[0]) if (found := rows[entry]) else None for entry in entries]

    def compare(self, entries: Sequence[tuple[str, str]]) -> list[Pair] | None:
        """Repeats and contradictions among one store's entries. With `failure` set, some may be missing."""
        sent = [_named(*entry) for entry in entries]
        windows = batches.windows({position: entry["text"] for position, entry in enumerate(sent)})
        answered: dict[Batch, list[Row]] = {}
        wanted: dict[Batch, None] = {}
        for window in windows:
            answered |= (cached := self._cached_windows(window, sent))
            if window not in cached:
                # Once a window has been split, only its unanswered parts are asked again.
                parts = batches.smaller_windows(window) if cached else [window]
                wanted |= dict.fromkeys(part for part in parts if part not in cached)
        whole = set(windows)
        fresh = self._run(COMPARE, sent, list(wanted), lambda one: batches.smaller_windows(one) if one in whole else [])
        for window, rows in fresh.items():
            answered[window] = self._keep(COMPARE, [sent[position] for position in window], rows)
        if windows and not answered:
            return None
        found: dict[tuple[int, int], Pair] = {}
        for window in sorted(answered):
            for row in answered[window]:
                pair = pairs.from_row(row, window)
                if any(sent[side]["text"] != entries[side][1] for side in (pair.first, pair.second)):
                    pair = pairs.from_row({**row, "merged": None}, window)
                found.setdefault((pair.first, pair.second), pair)
        return [found[sides] for sides in sorted(found)]

    def _cached_windows(self, window: Batch, sent: Sequence[Row]) -> dict[Batch, list[Row]]:
        found = {}
        for one in (window, *batches.smaller_windows(window)):
            if (rows := self._cached(COMPARE, [sent[position] for position in one], len(one))) is not None:
                found[one] = rows
                if one == window:
                    break
        return found

    def _cached(self, question: Question, subject: object, count: int = 1) -> list[Row] | None:
        key = question.key(self.name, subject)
        try:
            rows = question.check(self._cache.get(key), count)
        except BadReply:  # absent, or damaged
            return None
        self.used_keys.add(key)
        return rows

    def _keep(self, question: Question, subject: object, rows: list[Row]) -> list[Row]:
        key = question.key(self.name, subject)
        self._cache[key] = rows
        self.used_keys.add(key)
        return rows

    def _each(self, question: Question, entries: Sequence[Row]) -> list[Row | None]:
        first = batches.in_order({position: entry["text"] for position, entry in enumerate(entries)})
        answers = self._run(question, entries, first, batches.halves)
        rows = {position: row for batch in answers for position, row in zip(batch, answers[batch], strict=True)}
        return [rows.get(position) for position in range(len(entries))]

    def _run(
        self, question: Question, entries: Sequence[Row], first: Sequence[Batch], split: Callable[[Batch], list[Batch]]
    ) -> Mapping[Batch, list[Row]]:
        if not first:
            return {}
        try:
            self._provider.open()
        except ServiceError as error:
            self._runner.stop(self._explain(error))
        return self._runner.run(first, partial(self._ask, question, entries), split)

    def _ask(self, question: Question, entries: Sequence[Row], batch: Batch) -> list[Row]:
        chosen = [entries[position] for position in batch]
        data = as_data(chosen)
        allowance = THINKING_TOKENS + ROW_TOKENS * len(batch) + (0 if question is VERDICT else len(data))
        schema = question.schema(len(batch), self._provider.bounds_arrays)
        reply = self._provider.complete(question.prompt, data, schema, min(allowance, MAX_TOKENS))
        return _TIDY[question.name](question.read(reply, len(batch)), chosen)

    def _probe(self) -> str | None:
        try:
            self._ask(VERDICT, [_HARMLESS], (0,))
        except ServiceError as error:
            return self._explain(error)
        except BadReply as error:
            return f"{error}, even for one short entry. Try another model"
        return None

    def _explain(self, error: ServiceError) -> str:
        """Only for a call that held no memory, because the server's own words are passed on."""
        key = getattr(self._provider.client, "api_key", None)
        if error.status == 401:
            variable = "" if key == NO_KEY else f"{self._provider.name.upper()}_API_KEY, or "
            return f"{error}. Set {variable}api_key_file under [judge] in the settings"
        detail = error.detail.replace(key, "[key]") if key and key != NO_KEY else error.detail
        return f"{error}: {one_line(detail)}" if detail.strip() else str(error)


def connect(
    spec: str, settings: JudgeSettings, cache: Cache, progress: Callable[[str], None] = lambda _: None
) -> Judge:
    """The judge that "anthropic:MODEL" or "openai:MODEL" names. Nothing is imported or sent yet."""
    provider, _, model = spec.partition(":")
    if provider not in PROVIDERS or not model.strip() or not model.isprintable():
        raise UsageError("that is not the name of a judge", "Write --judge anthropic:MODEL or --judge openai:MODEL")
    check_url(settings.base_url)
    extras.require(provider)
    return Judge(spec, PROVIDERS[provider](model, settings), cache, progress)
