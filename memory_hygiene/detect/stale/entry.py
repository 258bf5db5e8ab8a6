"""From an entry's text to its reading."""

from collections.abc import Iterator
from datetime import date

from memory_hygiene.detect.stale import model, topic
from memory_hygiene.detect.stale.cuts import ANNOUNCES, Judged, Sentence, find_cuts
from memory_hygiene.detect.stale.debris import find_debris
from memory_hygiene.detect.stale.headings import verdict_above
from memory_hygiene.detect.stale.procedures import find_procedure
from memory_hygiene.detect.stale.signs import Scan, Unit
from memory_hygiene.detect.stale.stamps import find_stamps
from memory_hygiene.detect.stale.values import Clause, Nature, Reading, Stretch
from memory_hygiene.detect.stale.verdict import Staleness, Verdict, judge
from memory_hygiene.lang.clauses import leading_link, marker_end
from memory_hygiene.model import Category
from memory_hygiene.text.patterns import pattern
from memory_hygiene.text.spans import SpanSet

_LOCATION = r"`|://|(?<!\w)(?:~|\.\w++)?/[\w.]++/|:\\|\b\d++\.\d++\.\d++\.\d"


def _judged(scan: Scan, unit: Unit, above: Verdict | None) -> Judged:
    language = model.language_of_clause(scan.text[unit.start : unit.end], scan.languages)
    verdict = judge(unit, above, scan.today, model.chance(unit.words, language))
    # A bracket with little but a date is a stamp, or part of its clause's own verdict.
    asides = (aside for aside in unit.asides if not aside.dates or aside.signs.keys() & {"rule", "finished", "step"})
    return Judged(unit, verdict, tuple(_judged(scan, aside, None) for aside in asides))


def judge_sentences(scan: Scan, above: Verdict | None) -> Iterator[Sentence]:
    """A report or a date that opens a sentence holds for the rest of it, and a lead-in for its list."""
    outer = above
    for first, *rest in scan.sentences:
        line = scan.text.rfind("\n", 0, first.start) + 1
        if marker_end(scan.text, line) == line == first.start:
            above = outer  # a list has ended
        last = _judged(scan, rest[-1], above).verdict if rest and rest[-1].asides else None
        head = _judged(scan, first, last if last and last.signs.get("log") == "snapshot" else above)
        lends = above if head.verdict.staleness in (Staleness.LASTING, Staleness.DOUBTFUL) else head.verdict
        if first.length <= 1 and (first.dates or "ahead" in first.signs):
            head = head._replace(verdict=head.verdict._replace(staleness=Staleness.DOUBTFUL))
            lends = head.verdict._replace(staleness=Staleness.OVER)
        yield [head, *(_judged(scan, unit, lends) for unit in rest)]
        if pattern(ANNOUNCES).match(scan.text, (rest[-1] if rest else first).end):
            above = verdict_above((scan.text[first.start : first.end],), scan.today) or outer


def scan_entry(text: str, today: date, headings: tuple[str, ...]) -> tuple[Scan, list[Sentence], int]:
    """Also gives where the hook of an index line begins. Its title, if dated, counts as a heading."""
    title, start = leading_link(text)
    scan = Scan(text, today, start)
    own = [title] * any(map(str.isdigit, title)) + [text.partition("\n")[0]] * text.startswith("#")
    above = verdict_above((*headings, *own), today)
    return scan, list(judge_sentences(scan, above)), start


def _stale(scan: Scan, sentences: list[Sentence], start: int) -> list[Stretch]:
    """The hook under a title such as "Session 2026-03-02" goes whole. Its topic file takes it, so nothing is lost."""
    title = verdict_above((leading_link(scan.text)[0],), scan.today) if start else None
    clauses = [clause for sentence in sentences for clause in sentence]
    if title and title.staleness is Staleness.OVER and clauses and not any(clause.kept for clause in clauses):
        return [Stretch((start, len(scan.text)), Category.EVENT, "It is the log of one day.", True, True, title.day)]
    return find_cuts(scan, sentences, start)


def _nature(clause: Judged, debris: SpanSet, steps: SpanSet) -> Nature:
    signs = clause.unit.signs
    if debris.holds(clause.unit.start):
        return "stale"
    if "rule" in signs or "preference" in signs:
        return "rule" if "rule" in signs else "preference"
    if steps.holds(clause.unit.start):
        return "procedure"
    if clause.verdict.staleness >= Staleness.LIKELY:
        return "stale"
    return "rule" if "order" in signs and "anaphor" not in signs else "fact"


def read(text: str, today: date, headings: tuple[str, ...] = (), code: bool = False) -> Reading:
    """Read masked `text`. `headings` are those above it, outermost first; `code` says that it is a fenced block."""
    scan, sentences, start = scan_entry(text, today, headings)
    judged = [clause for sentence in sentences for clause in sentence]
    cuts: list[Stretch] = []
    if not code:
        procedure = find_procedure(scan)
        for found in ([*find_debris(scan)], [procedure] if procedure else [], _stale(scan, sentences, start)):
            taken = SpanSet(cut.span for cut in cuts)
            cuts += [cut for cut in found if not taken.touches(cut.span)]
        taken = SpanSet(cut.span for cut in cuts)
        staying = (one.unit for one in judged if one.verdict.staleness < Staleness.LIKELY)
        cuts += [stamp for unit in staying for stamp in find_stamps(scan, unit) if not taken.touches(stamp.span)]
    debris = SpanSet(cut.span for cut in cuts if cut.likely and cut.category is Category.DEBRIS)
    steps = SpanSet(cut.span for cut in cuts if cut.likely and cut.category is Category.PROCEDURE)
    clauses = [Clause(one.unit.span, text[slice(*one.unit.span)], _nature(one, debris, steps)) for one in judged]
    lasting = [one.unit for one, clause in zip(judged, clauses, strict=True) if clause.lasting]
    about = topic.about(lasting)
    if start:
        clauses.insert(0, Clause((0, end := len(text[:start].rstrip(" :—–-"))), text[:end], "fact"))
    dates = tuple(when.span for when in scan.dates)
    is_reference = any(pattern(_LOCATION).search(clause.text) for clause in clauses if clause.lasting)
    return Reading(tuple(clauses), tuple(sorted(cuts)), dates, topic.questions(lasting, about), about, is_reference)
