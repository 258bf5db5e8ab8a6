"""Decides what leaves together: the whole entry before its sentences, and a sentence before its clauses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_hygiene.detect.stale.signs import Scan, Unit
from memory_hygiene.detect.stale.values import Stretch
from memory_hygiene.detect.stale.verdict import Staleness, Verdict
from memory_hygiene.lang.words import Shape
from memory_hygiene.model import Category, Span
from memory_hygiene.text.patterns import pattern

ANNOUNCES = r"[:：][*_]*+ *+\n"

_REASONS = {
    Category.EVENT: "It reports something that happened",
    Category.STATUS: "It says how things stood on one day",
    Category.PASSING: "It was about one day or week",
    Category.EXPIRED: "Its date has passed",
    Category.VERSION: "It says how things used to be",
}
_HOLDS_A_FACT = frozenset({"address", "present", "acted"})
_REPORTS = frozenset({"finished", "log", "progress", "state", "former"})
_OVER = frozenset({"finished", "log", "progress", "tally", "occasion", "as_of"})
_STUMP = 3  # words
_MAX_REST = 2  # times the length of the report that opens an entry: so much more goes along with it


class Judged(NamedTuple):
    unit: Unit
    verdict: Verdict
    asides: tuple["Judged", ...] = ()

    @property
    def stale(self) -> bool:
        return self.verdict.staleness >= Staleness.DOUBTFUL

    @property
    def kept(self) -> bool:
        """Whether it, or one of its brackets, must stay."""
        return any(one.verdict.staleness is Staleness.RULE for one in (self, *self.asides))


Sentence = Sequence[Judged]


def _opens_with_evidence(clause: Judged) -> bool:
    """Else a fact may stand before the comma."""
    comma = next((word.start for word in clause.unit.words if word.key in (",", "，")), None)
    if comma is None or clause.verdict.category is Category.EXPIRED:
        return comma is None  # the other plans in a list may not have expired
    if any(word.shape is Shape.NUMBER and word.end <= comma for word in clause.unit.words[:4]):
        return True
    return any(hit.span[1] <= comma and hit.kinds & _OVER for hit in clause.unit.hits)


def _is_proven(clauses: Sentence) -> bool:
    """Whether all of this is over, and none of it may be the only record of a fact."""
    leans = any("anaphor" in hit.kinds and hit.first <= 1 for hit in clauses[0].unit.hits)
    return not leans and all(
        clause.verdict.staleness is Staleness.OVER
        and not clause.kept
        and _opens_with_evidence(clause)
        and all(
            _HOLDS_A_FACT.isdisjoint(one.signs) or "struck" in one.signs for one in (clause.unit, *clause.unit.asides)
        )
        for clause in clauses
    )


def _stretch(span: Span, clauses: Sentence, proven: bool = False) -> Stretch:
    verdict = max((clause.verdict for clause in clauses), key=lambda one: one.staleness)
    quoted = ", ".join(f"“{words}”" for words in verdict.evidence[:3])
    reason = f"{_REASONS[verdict.category]} ({quoted})." if quoted else "It reads like a note of the day."
    likely = verdict.staleness >= Staleness.LIKELY or any(when.has_year for one in clauses for when in one.unit.dates)
    return Stretch(span, verdict.category, reason, likely, proven, verdict.day)


def _span(clauses: Sentence) -> Span:
    return clauses[0].unit.start, clauses[-1].unit.end


def _leans_back(sentence: Sentence) -> bool:
    hits = sentence[0].unit.hits
    return bool(hits) and hits[0].first == 0 and "anaphor" in hits[0].kinds


def _goes_whole(sentence: Sentence) -> bool:
    """The rest of a sentence hangs on its first clause, and a title alone is a stump."""
    head, *rest = sentence
    if any(clause.kept for clause in sentence):
        return False
    bare = head.unit.length <= _STUMP and "address" not in head.unit.signs
    return head.stale or (bare and bool(rest) and all(clause.stale for clause in rest))


def _is_remark(aside: Judged) -> bool:
    """Most brackets list or explain. One that reports opens with its verb, or has a date or a figure."""
    signs = aside.verdict.signs
    return (
        aside.stale
        and not signs.keys().isdisjoint(("told", "date", "step", "tally", "count", "progress", "finished"))
        and (sum(word.key == "," for word in aside.unit.words) <= 1 or "date" in signs)
    )


def _within(sentence: Sentence) -> Iterator[Stretch]:
    """The later clauses and the brackets of a sentence that stays."""
    for at, clause in enumerate(sentence):
        following = sentence[at + 1 : at + 2]
        # A first clause gives the sentence its subject, unless a rule follows that stands by itself.
        free = at or (clause.verdict.staleness >= Staleness.LIKELY and following and following[0].kept)
        if clause.stale and free and not clause.kept and not (following and _leans_back(following)):
            yield _stretch(clause.unit.span, [clause])
        else:
            yield from (_stretch(aside.unit.span, [aside]) for aside in clause.asides if _is_remark(aside))


def _has_stale_label(unit: Unit) -> bool:
    return any(hit.span[1] <= unit.label_end and hit.kinds & _REPORTS for hit in unit.hits) or (
        bool(unit.label_end) and "date" in unit.signs and unit.dates[0].span[1] <= unit.label_end
    )


def _is_outcome(story: Sentence) -> bool:
    """Without its "Fixed yesterday.", the fault before it would read as still there."""
    unit = story[0].unit
    return len(story) == 1 and "finished" in unit.signs and unit.length - len(unit.dates) <= _STUMP


def _continues(scan: Scan, story: Sentence, sentence: Sentence) -> bool:
    """Whether a sentence means nothing without the stale one before it."""
    head = sentence[0].unit
    if "\n" in scan.plain[story[-1].unit.end : head.start]:
        return False
    under_label = _has_stale_label(story[0].unit) and not head.label_end
    if any(clause.kept for clause in sentence):
        return under_label and head.signs.get("address") == "code" == story[0].unit.signs.get("address")
    return under_label or _leans_back(sentence)


def _stories(scan: Scan, sentences: Sequence[Sentence], is_hook: bool) -> Iterator[Stretch]:
    at = 0
    while at < len(sentences):
        first, story = at, list(sentences[at])
        at += 1
        if pattern(ANNOUNCES).match(scan.text, story[-1].unit.end):
            continue  # a lead-in goes only with the last line of its list
        if not _goes_whole(story):
            yield from _within(story)
            continue
        while at < len(sentences) and _continues(scan, story, sentences[at]):
            story += sentences[at]
            at += 1
        following = sentences[at] if at < len(sentences) else ()
        if following and _leans_back(following) and following[0].kept:
            continue  # the rule would lose what it is about
        if first and _is_outcome(story) and not _goes_whole(sentences[first - 1]):
            continue
        head, (start, end) = story[0].unit, _span(story)
        if not first and following and head.label_end and not _has_stale_label(head):
            start = len(scan.text) - len(scan.text[head.label_end + 1 :].lstrip("*_ "))
        points_back = any("anaphor" in clause.unit.signs for clause in following)
        # An index line's report goes to its own topic file, so no fact in it is lost.
        logged = is_hook and all(one.verdict.staleness >= Staleness.LIKELY and one.verdict.day for one in story)
        yield _stretch((start, end), story, bool(first) and not points_back and (logged or _is_proven(story)))


def find_cuts(scan: Scan, sentences: Sequence[Sentence], start: int) -> list[Stretch]:
    """`start` is where the hook of an index line begins, and else 0."""
    clauses = [clause for sentence in sentences for clause in sentence]
    if not any(one.stale for clause in clauses for one in (clause, *clause.asides)):
        return []
    cuts = list(_stories(scan, sentences, bool(start)))
    kept = any(clause.kept for clause in clauses)
    leaving = sum(end - begin for (begin, end), *_ in cuts)
    opens = bool(cuts) and cuts[0].span[0] == clauses[0].unit.start
    is_row = scan.text.startswith("|") and scan.text.endswith("|")
    if is_row:
        reports = [clause for clause in clauses if clause.unit.length > 1 or clause.verdict.evidence[1:]]
        whole = any(clause.verdict.staleness >= Staleness.LIKELY for clause in clauses) or opens
        return [_stretch((0, len(scan.text)), clauses, _is_proven(reports or clauses))] if whole and not kept else []
    if kept or not opens or len(scan.text) - start - leaving > _MAX_REST * leaving:
        return cuts
    head = clauses[0]
    is_diary = bool(start) and head.verdict.staleness is Staleness.OVER and head.unit.opens_with_date
    return [_stretch((start, len(scan.text)), clauses, is_diary or _is_proven(clauses))]
