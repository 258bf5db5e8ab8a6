"""One run's dealings with a judge: what is cached, what is asked, and what it cost."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from typing import Any

from memory_hygiene import extras
from memory_hygiene.config import JudgeSettings
from memory_hygiene.detect.compare import Difference, difference
from memory_hygiene.detect.secrets.masking import mask
from memory_hygiene.errors import UsageError
from memory_hygiene.extras import ServiceError
from memory_hygiene.judge import batches, programs, verdicts
from memory_hygiene.judge.access import check_url
from memory_hygiene.judge.batches import Batch
from memory_hygiene.judge.providers import PROVIDERS, Provider, Usage
from memory_hygiene.judge.questions import ID, TEXT, BadReply, Question, Row, as_data, one_of, reason_for_plan
from memory_hygiene.judge.runner import Runner
from memory_hygiene.judge.verdicts import VERDICT, Verdict

Cache = MutableMapping[str, Any]

THINKING_TOKENS = 2000  # some models reason first, out of the same allowance
ROW_TOKENS = 150
MAX_TOKENS = 8192
CHECK = Question("check", "checks", {"id": ID, "reason": TEXT, "verdict": one_of("same", "differs")})
_HARMLESS = {"text": "Prefers short answers."}


def _masked(row: Row) -> Row:
    return {name: mask(value).text if isinstance(value, str) else value for name, value in row.items()}


def _size(entry: Row) -> int:
    return sum(len(value) for value in entry.values() if isinstance(value, str))


class Judge:
    """None always means unjudged, and `failure` then says why."""

    def __init__(
        self, name: str, provider: Provider, cache: Cache, progress: Callable[[str], None], model: str = ""
    ) -> None:
        self.name, self._model = name, model or name
        self.used_keys: set[str] = set()  # each starts with the name of its question and a colon
        self._provider, self._cache = provider, cache
        self._runner = Runner(provider.settings.concurrency, self._probe, progress)

    @property
    def usage(self) -> Usage:
        return self._provider.usage

    @property
    def failure(self) -> str | None:
        return self._runner.failure

    def forget_unused(self, *questions: str) -> None:
        """Old answers to these questions may be about entries that are gone."""
        for key in [key for key in self._cache if key.partition(":")[0] in questions and key not in self.used_keys]:
            del self._cache[key]

    def verdicts(self, texts: Sequence[str]) -> list[Verdict | None]:
        rows = {text: self._cached(VERDICT, text) for text in dict.fromkeys(texts) if text.strip()}
        # A text is masked whole, since half a secret is not recognised.
        parts = {text: verdicts.pieces(mask(text).text) for text, row in rows.items() if row is None}
        answers = iter(self._screen([{"text": piece} for text in parts for piece in parts[text]]))
        for text, pieces in parts.items():
            found = [row for _ in pieces if (row := next(answers))]
            if len(found) == len(pieces):
                rows[text] = self._keep(VERDICT, text, [{**verdicts.weightiest(found), "id": "1"}])
            elif flagged := [row for row in found if row["label"] != "clean"]:
                rows[text] = [verdicts.weightiest(flagged)]
        known = {text: Verdict(row[0]["label"], row[0]["reason"]) for text, row in rows.items() if row}
        return [known.get(text) if text in rows else Verdict("clean", "It is empty.") for text in texts]

    def ask(
        self, question: Question, entries: Sequence[Row], about: Callable[[Batch], Row] = lambda _: {}
    ) -> list[Row]:
        """The rows that answer any question, with each id turned into a position in `entries`.

        It is one call unless the entries are very many. `about` gives what else a call is told. With `failure` set,
        rows may be missing. A row's text is the model's: pass a reason through `reason_for_plan` before it is shown.
        """
        sent = [_masked(entry) for entry in entries]

        def cached_or_asked(batch: Batch) -> list[Row]:
            data = as_data([sent[position] for position in batch], about(batch))
            rows = self._cached(question, data, len(batch))
            if rows is None:
                rows = self._keep(question, data, [*map(_masked, self._call(question, data, len(batch)))])
            ids = question.id_fields
            return [row | {name: batch[int(row[name]) - 1] for name in ids if row[name]} for row in rows]

        def split(batch: Batch) -> list[Batch]:
            is_large = len(batches.in_order([_size(sent[position]) for position in batch], batches.SMALL)) > 1
            return batches.halves(batch) if is_large else []

        answers = self._run(batches.in_order([*map(_size, sent)], batches.WHOLE), cached_or_asked, split)
        return [row for batch in sorted(answers) for row in answers[batch]]

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Difference | None]:
        """For each masked (before, after), the model's own verdict, in a call that sees nothing else."""
        rows = {row["id"]: row for row in self.ask(CHECK, [{"before": old, "after": new} for old, new in pairs])}
        return [
            Difference(rows[at]["verdict"], (), (), reason_for_plan(rows[at]["reason"])) if at in rows else None
            for at in range(len(pairs))
        ]

    def differences(
        self, pairs: Sequence[tuple[str, str]], offline: Sequence[Difference] | None = None
    ) -> list[Difference]:
        """Both checks. The model cannot pass what the words show to differ; without its answer, theirs stands."""
        found = [difference(*pair) for pair in pairs] if offline is None else list(offline)
        open_ = [at for at, one in enumerate(found) if one.verdict != "differs" and pairs[at][0] != pairs[at][1]]
        for at, second in zip(open_, self.check([pairs[at] for at in open_]), strict=True):
            if second:
                reason = second.reason if second.verdict == "differs" else "a separate call found the meaning unchanged"
                found[at] = found[at]._replace(verdict=second.verdict, reason=reason)
        return found

    def _cached(self, question: Question, subject: object, count: int = 1) -> list[Row] | None:
        key = question.key(self._model, subject)
        try:
            rows = question.check(self._cache.get(key), count)
        except BadReply:  # absent, or damaged
            return None
        self.used_keys.add(key)
        return rows

    def _keep(self, question: Question, subject: object, rows: list[Row]) -> list[Row]:
        key = question.key(self._model, subject)
        self._cache[key] = rows
        self.used_keys.add(key)
        return rows

    def _screen(self, entries: Sequence[Row]) -> list[Row | None]:
        def ask(batch: Batch) -> list[Row]:
            chosen = [entries[position] for position in batch]
            return verdicts.tidy(self._call(VERDICT, as_data(chosen), len(batch)), chosen)

        first = batches.in_order([*map(_size, entries)], self._provider.screened_at_once)
        answers = self._run(first, ask, batches.halves)
        rows = {position: row for batch in answers for position, row in zip(batch, answers[batch], strict=True)}
        return [rows.get(position) for position in range(len(entries))]

    def _run(
        self, first: Sequence[Batch], ask: Callable[[Batch], list[Row]], split: Callable[[Batch], list[Batch]]
    ) -> Mapping[Batch, list[Row]]:
        if not first:
            return {}
        try:
            self._provider.open()
        except ServiceError as error:
            self._runner.stop(self._provider.explain(error))
        return self._runner.run(first, ask, split)

    def _call(self, question: Question, data: str, count: int) -> list[Row]:
        allowance = THINKING_TOKENS + ROW_TOKENS * count + (0 if question is VERDICT else len(data))
        schema = question.schema(count, self._provider.bounds_arrays)
        return question.read(self._provider.complete(question.prompt, data, schema, min(allowance, MAX_TOKENS)), count)

    def _probe(self) -> str | None:
        try:
            self._call(VERDICT, as_data([_HARMLESS]), 1)
        except ServiceError as error:
            return self._provider.explain(error)
        except BadReply as error:
            return f"{error}, even for one short entry. Try another model"
        return None


def connect(
    spec: str,
    settings: JudgeSettings,
    cache: Cache,
    progress: Callable[[str], None] = lambda _: None,
    host: str | None = None,
) -> Judge:
    """The judge that --judge names, for a store of this host. Nothing is imported, started or sent yet."""
    kind, _, rest = spec.partition(":")
    if kind == "agent":
        program = programs.agent(rest, host, settings)
        return Judge(f"agent:{program.name}", program, cache, progress)
    if kind == "command":
        # Its arguments tell one model's answers from another's, but may hold a key, and so are not shown.
        program = programs.command(rest, settings)
        return Judge(f"command:{program.name}", program, cache, progress, spec)
    if kind not in PROVIDERS or not rest.strip() or not rest.isprintable():
        remedy = "Write --judge agent, agent:NAME, command:CMD, anthropic:MODEL or openai:MODEL"
        raise UsageError("that is not the name of a judge", remedy)
    check_url(settings.base_url)
    extras.require(kind)
    return Judge(spec, PROVIDERS[kind](rest, settings), cache, progress)
