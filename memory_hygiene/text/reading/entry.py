"""From an entry's text to its reading."""

from collections.abc import Iterator
from datetime import date

from memory_hygiene.text import trim
from memory_hygiene.text.clauses import pattern
from memory_hygiene.text.reading import topic
from memory_hygiene.text.reading.context import weigh
from memory_hygiene.text.reading.cuts import find_cuts
from memory_hygiene.text.reading.headings import frame_of
from memory_hygiene.text.reading.marks import find_marks
from memory_hygiene.text.reading.procedures import find_procedure
from memory_hygiene.text.reading.shapes import mark_leftovers
from memory_hygiene.text.reading.signs import HINT, LIKELY, SILENT, Scan, Unit, Verdict
from memory_hygiene.text.reading.stamps import find_stamps, find_version_tags
from memory_hygiene.text.reading.values import Clause, Cut, Mark, Reading
from memory_hygiene.text.reading.verdict import judge

_STEPS = "These are steps to follow, which a skill can hold until they are needed."


def _every(units: list[Unit]) -> Iterator[Unit]:
    for unit in units:
        yield unit
        for _, held in unit.asides:
            yield from held


def _clauses(text: str, units: list[Unit]) -> list[Clause]:
    """Units that agree and hang together by a comma or colon are one clause. A bracket that differs is its own."""
    found: list[Clause] = []
    for unit in units:
        nature, _, evidence, _ = unit.verdict if unit.lean != HINT else Verdict("fact", SILENT)
        start, reached = unit.start, unit.start
        last = found[-1] if found and unit.joint in ("comma", "colon") else None
        agree = last and (last.nature == nature or (last.lasting and unit.lean < LIKELY))
        if last and agree and not text[last.span[1] : start].strip(" ,，:：*_"):
            found.pop()
            nature = last.nature if last.standing or nature == "fact" else nature
            start, evidence = last.span[0], tuple(dict.fromkeys(last.evidence + evidence))[:6]
        for span, held in unit.asides:
            if any((one.lean >= LIKELY) != (unit.lean >= LIKELY) for one in held):
                end = start + len(text[start : span[0]].rstrip())
                found += [Clause((start, end), "", nature, evidence)] if end > start else []
                found += _clauses(text, held)
                reached = span[1]
                start = unit.end - len(text[reached : unit.end].lstrip())
        if start < unit.end:
            found.append(Clause((start, unit.end), "", nature, evidence))
    return found


def _apart(cuts: list[Cut]) -> list[Cut]:
    """The cuts in order. Of two that overlap, a sure one stays, else the one that takes in the other."""
    kept: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: (cut.span[0], -cut.span[1], cut.category != "stamp")):
        if not kept or cut.span[0] >= kept[-1].span[1]:
            kept.append(cut)
        elif cut.sure and not kept[-1].sure:
            kept[-1] = cut
    return kept


def _whole_row(scan: Scan, cuts: list[Cut]) -> list[Cut]:
    """A table row is cut whole or not at all."""
    stale = next((cut for cut in cuts if cut.category != "stamp"), None)
    if not stale:
        return []
    sure = stale.sure and all(unit.lean >= SILENT for unit in scan.units)
    return [stale._replace(span=(0, len(scan.text)), sure=sure)]


def _cuts(scan: Scan) -> list[Cut]:
    cuts = find_cuts(scan) if any(unit.lean >= LIKELY for unit in _every(scan.units)) else []
    cuts = _apart([*cuts, *(find_stamps(scan) if scan.dates else ()), *find_version_tags(scan)])
    if "backward" in scan.kinds:
        cuts = [cut._replace(sure=False, likely=False) if cut.day else cut for cut in cuts]
    if scan.text.startswith("|") and scan.text.endswith("|"):
        return _whole_row(scan, cuts)
    if link := pattern(r"\[[^\[\]\n]*+\]\([^()\n]*+\)").match(scan.text):
        hook = next((unit.start for unit in scan.units if unit.start >= link.end()), len(scan.text))
        cuts = [cut._replace(span=(max(hook, cut.span[0]), cut.span[1])) for cut in cuts if cut.span[1] > hook]
    return cuts


def final_cuts(text: str, cuts: tuple[Cut, ...], today: date, headings: tuple[str, ...] = ()) -> tuple[Cut, ...]:
    """The cuts of a reading, none of them sure if making them would lay more text open to cutting.

    That text owed its sense to what was cut, and the next morning would recommend losing it.
    """
    sure = [cut.span for cut in cuts if cut.sure]
    left = trim.cut(text, sure) if sure else ""
    if left and any(cut.sure for cut in read(left, today, headings).cuts):
        return tuple(cut._replace(sure=False) for cut in cuts)
    return cuts


def read(
    text: str, today: date, headings: tuple[str, ...] = (), history_words: tuple[str, ...] = (), code: bool = False
) -> Reading:
    """Read masked `text`. `headings` is its Markdown heading path; `code` says that it is a fenced block."""
    scan = Scan(text, today)
    cuts: list[Cut] = []
    procedure = None
    if not code:
        for unit in _every(scan.units):
            unit.verdict = judge(unit, today)
        procedure = find_procedure(scan)
        mark_leftovers(scan)
        weigh(text, scan.units, frame_of(headings, today))
        cuts = _cuts(scan)
    marks = find_marks(scan, cuts, history_words)
    if procedure:
        marks.append(Mark("procedure", *procedure, _STEPS))
    lasting = [unit for unit in _every(scan.units) if unit.lean < LIKELY]
    about = topic.about(lasting)
    return Reading(
        tuple(
            Clause(span, text[span[0] : span[1]], nature, evidence)
            for span, _, nature, evidence in _clauses(text, scan.units)
        ),
        tuple(sorted(marks, key=lambda mark: (mark.span, mark.rule))),
        tuple(cuts),
        topic.questions(lasting, about),
        about,
        topic.subject(scan),
    )
