"""From an entry's text to its reading."""

from datetime import date
from functools import partial
from operator import attrgetter

from memory_hygiene.detect.stale import topic
from memory_hygiene.detect.stale.context import weigh
from memory_hygiene.detect.stale.cues import VERSION
from memory_hygiene.detect.stale.cuts import find_cuts
from memory_hygiene.detect.stale.decision import decide
from memory_hygiene.detect.stale.groups import with_asides
from memory_hygiene.detect.stale.headings import frame_of, shelters
from memory_hygiene.detect.stale.marks import find_marks
from memory_hygiene.detect.stale.procedures import find_procedure
from memory_hygiene.detect.stale.shapes import mark_leftovers
from memory_hygiene.detect.stale.signs import HINT, LIKELY, SILENT, Scan, Unit, Verdict
from memory_hygiene.detect.stale.stamps import find_stamps, find_version_tags
from memory_hygiene.detect.stale.values import LASTING, STANDING, Clause, Cut, Mark, Reading
from memory_hygiene.detect.stale.verdict import judge
from memory_hygiene.lang import trim
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_MAX_CLAUSE = 2000  # characters; keeps an endless list linear
_STEPS = "These are steps to follow, which a skill can hold until they are needed."


def _split_at_brackets(text: str, unit: Unit, clause: Clause) -> list[Clause]:
    """A bracket that is stale in a lasting clause, or the reverse, is a clause of its own."""
    found, start = [], clause.span[0]
    for (opens, closes), held in unit.asides:
        if any((one.lean >= LIKELY) != (unit.lean >= LIKELY) for one in held):
            said = text[start:opens].rstrip()
            found += [clause._replace(span=(start, start + len(said)), text=said)] if said else []
            found += _clauses(text, held)
            start = unit.end - len(text[closes : unit.end].lstrip())
    return found + [clause._replace(span=(start, unit.end), text=text[start : unit.end])] * (start < unit.end)


def _clauses(text: str, units: list[Unit]) -> list[Clause]:
    """Units that agree and hang together by a comma or colon are one clause."""
    found: list[Clause] = []
    for unit in units:
        nature, lean, evidence, _ = unit.verdict
        if lean == HINT:
            nature, evidence = "fact", ()
        start = unit.start
        if found and unit.joint in ("comma", "colon"):
            (begins, ends), _, before, signs = found[-1]
            agree = before == nature or (before in LASTING and lean < LIKELY)
            if agree and ends - begins < _MAX_CLAUSE and not text[ends:start].strip(" ,，:：*_"):
                found.pop()
                start, nature = begins, before if before in STANDING or nature == "fact" else nature
                evidence = tuple(dict.fromkeys(signs + evidence))[:6] if evidence else signs
        clause = Clause((start, unit.end), text[start : unit.end], nature, evidence)
        found += _split_at_brackets(text, unit, clause) if unit.asides else (clause,)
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
    sure = any(cut.sure for cut in cuts) and all(unit.lean >= SILENT for unit in scan.units)
    return [stale._replace(span=(0, len(scan.text)), sure=sure)]


def _cuts(scan: Scan, stale: bool) -> list[Cut]:
    cuts = _apart(
        [*(find_cuts(scan) if stale else ()), *(find_stamps(scan) if scan.dates else ()), *find_version_tags(scan)]
    )
    if "backward" in scan.kinds:
        cuts = [cut._replace(sure=False, likely=False) if cut.day else cut for cut in cuts]
    if scan.text.startswith("|") and scan.text.endswith("|"):
        return _whole_row(scan, cuts)
    if link := pattern(r"\[[^\[\]\n]*+\]\([^()\n]*+\)").match(scan.text):
        hook = next((unit.start for unit in scan.units if unit.start >= link.end()), len(scan.text))
        cuts = [cut._replace(span=(max(hook, cut.span[0]), cut.span[1])) for cut in cuts if cut.span[1] > hook]
    return cuts


def _further(text: str, cuts: tuple[Cut, ...], today: date, headings: tuple[str, ...]) -> str:
    """What a second reading would cut for sure, in small letters."""
    sure = [cut.span for cut in cuts if cut.sure]
    left = trim.cut(text, sure) if sure else ""
    return (
        "\n".join(left[slice(*cut.span)] for cut in read(left, today, headings).cuts if cut.sure).lower()
        if left
        else ""
    )


def final_cuts(text: str, cuts: tuple[Cut, ...], today: date, headings: tuple[str, ...] = ()) -> tuple[Cut, ...]:
    """The cuts of a reading, settled so that the next morning finds nothing more to recommend.

    A likely cut that would be sure by then is sure now. If the cuts would lay any other text open, none is sure:
    that text owed its sense to what was cut.
    """
    further = _further(text, cuts, today, headings)
    if not further:
        return cuts
    wider = tuple(
        cut._replace(sure=True) if cut.likely and text[slice(*cut.span)].lower() in further else cut for cut in cuts
    )
    if wider != cuts and not _further(text, wider, today, headings):
        return wider
    return tuple(cut._replace(sure=False) for cut in cuts)


def parse(scan: Scan, frame: Verdict | None) -> tuple[Span, bool] | None:
    """Give each unit the grammar's verdict, under its heading's `frame`. Returns what `find_procedure` found."""
    units = with_asides(scan.units)
    for unit in units:
        unit.verdict = unit.own = judge(unit, scan.today)
    procedure = find_procedure(scan)
    mark_leftovers(scan)
    if frame or any(unit.label or unit.lean >= HINT for unit in units):
        weigh(scan.text, scan.units, frame)
    return procedure


def read(
    text: str, today: date, headings: tuple[str, ...] = (), history_words: tuple[str, ...] = (), code: bool = False
) -> Reading:
    """Read masked `text`. `headings` is its Markdown heading path; `code` says that it is a fenced block."""
    scan = Scan(text, today)
    units = with_asides(scan.units)
    procedure = None
    if not code:
        frame = frame_of(headings, today) if headings else None
        procedure = parse(scan, frame)
        decide(scan, frame is not None, bool(headings) and shelters(headings, today))
    lasting = [unit for unit in units if unit.lean < LIKELY]
    stale = len(lasting) < len(units)
    cuts = _cuts(scan, stale) if not code and (stale or scan.dates or VERSION in scan.kinds) else []
    marks = find_marks(scan, cuts, history_words)
    if procedure:
        marks.append(Mark("procedure", *procedure, _STEPS))
    marks.sort(key=attrgetter("span", "rule"))
    about = topic.about(lasting)
    subject = partial(topic.subject, text, today, lasting[0].start if lasting else 0)
    clauses = tuple(_clauses(text, scan.units))
    return Reading(clauses, tuple(marks), tuple(cuts), topic.questions(lasting, about), about, subject)
