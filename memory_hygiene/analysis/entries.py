"""Runs the detectors on each masked entry, unless the memo has their answer."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from memory_hygiene.analysis.item import headings_of, read_entry, skim
from memory_hygiene.analysis.parallel import each
from memory_hygiene.detect import poison
from memory_hygiene.detect.stale import Clause, Reading, Stretch
from memory_hygiene.lang import dates
from memory_hygiene.lang.clauses import leading_link
from memory_hygiene.model import Category, Entry, Questions, Span
from memory_hygiene.state.memo import Memo, memo_key

Depth = Literal["unread", "skimmed", "read"]
Row = Sequence[Any]  # what the memo holds of an entry: offsets and reasons, but not its text


class Job(NamedTuple):
    entry: Entry
    text: str  # masked
    depth: Depth


class Analysis(NamedTuple):
    reading: Reading
    threats: tuple[poison.Threat, ...]
    routing: Span | None


def _row(job: Job, today: date) -> Row:
    entry, text, depth = job
    reading = read_entry(entry, text, today) if depth == "read" else skim(text) if depth == "skimmed" else Reading()
    above = "\n".join([*headings_of(entry), leading_link(text)[0]]).strip() if depth == "read" else ""
    dated = reading.dates or (above and dates.find(above, today))
    questions = reading.questions
    return [
        today.isoformat() if dated else None,  # a date is judged anew each day
        [[*clause.span, clause.nature] for clause in reading.clauses],
        [[*cut.span, *cut[1:-1], cut.day and cut.day.isoformat()] for cut in reading.cuts],
        reading.dates,
        [questions.needed_at_start, questions.prevents_mistake, questions.lasting],
        reading.about,
        reading.is_reference,
        poison.scan(text),
        poison.routes_tool(text),
    ]


def _threats(rows: Row) -> tuple[poison.Threat, ...]:
    return tuple(poison.Threat(rule, severity, tuple(span), reason) for rule, severity, span, reason in rows)


def _analysis(row: Row, text: str) -> Analysis:
    _, clauses, cuts, days, questions, about, is_reference, threats, routing = row
    reading = Reading(
        tuple([Clause((start, end), text[start:end], nature) for start, end, nature in clauses]),
        tuple(
            Stretch((start, end), Category(category), reason, likely, proven, day and date.fromisoformat(day))
            for start, end, category, reason, likely, proven, day in cuts
        ),
        tuple(map(tuple, days)),
        Questions(*questions),
        about,
        is_reference,
    )
    return Analysis(reading, _threats(threats), routing and tuple(routing))


def analyse(jobs: Sequence[Job], today: date, memo: Memo) -> Iterator[Analysis]:
    keys = [memo_key(job.depth, job.entry.kind, headings_of(job.entry), job.text) for job in jobs]
    rows = [row if row and row[0] in (None, today.isoformat()) else None for row in map(memo.get, keys)]
    fresh = each(lambda job: _row(job, today), [job for job, row in zip(jobs, rows, strict=True) if not row])
    for job, key, row in zip(jobs, keys, rows, strict=True):
        memo.put(key, row := row or next(fresh))
        yield _analysis(row, job.text)


def threats_in(text: str, memo: Memo) -> tuple[poison.Threat, ...]:
    """For masked text that is no entry."""
    return _threats(memo.remembered(lambda: poison.scan(text), "threats", text))
