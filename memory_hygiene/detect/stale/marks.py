"""What the night's report points at: every date and history word, and every cut."""

import re
from bisect import bisect_right
from functools import cache

from memory_hygiene.detect.stale.signs import Scan
from memory_hygiene.detect.stale.values import Cut, Mark, MarkRule
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

HISTORY_WORDS = (
    "fixed", "shipped", "postmortem", "pytest", "migrated", "rolled out", "launched", "deprecated", "rebuilt",
    "replaced", "upgraded", "audit", "version",
)  # fmt: skip
_VERSION = r"v(?<![a-z0-9]v)\d++(?:\.\d++)*+"
_RULE_OF: dict[str, MarkRule] = {"debris": "debris", "expired": "expired", "stamp": "date-stamp"}


@cache
def _spellings(extra: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys((*HISTORY_WORDS, *(word.lower().strip() for word in extra)))))


def _history_words(lowered: str, extra: tuple[str, ...]) -> list[Span]:
    sources = [
        rf"(?<![a-z]){re.escape(word)}(?:s|ed|ing)?(?![a-z])" if word.isascii() else re.escape(word)
        for word in filter(lowered.__contains__, _spellings(extra))
    ]
    return [match.span() for source in (*sources, _VERSION) for match in pattern(source).finditer(lowered)]


def find_marks(scan: Scan, cuts: list[Cut], extra: tuple[str, ...]) -> list[Mark]:
    words = _history_words(scan.text.replace("İ", "I").lower(), extra)
    if not (words or cuts or scan.dates):
        return []
    starts = [cut.span[0] for cut in cuts]
    keyworded: set[Cut] = set()
    marks = []

    def mark(rule: MarkRule, span: Span, innocent: str) -> None:
        index = bisect_right(starts, span[0]) - 1
        cut = cuts[index] if index >= 0 and span[0] < cuts[index].span[1] else None
        if cut and cut.category in ("event", "version", "stamp") and cut not in keyworded:
            keyworded.add(cut)
            span = (cut.span[0], max(span[1], cut.span[1]))
        marks.append(Mark(rule, span, bool(cut and (cut.sure or cut.likely)), cut.reason if cut else innocent))

    for when in scan.dates:
        ahead = when.last >= scan.today and when.certain
        mark(
            "date-stamp", when.span, "This date is still ahead." if ahead else "This date seems to be part of the fact."
        )
    for span in words:
        mark("history-word", span, "This word does not seem to tell history here.")
    marks += [
        Mark(_RULE_OF.get(cut.category, "status"), cut.span, cut.sure or cut.likely, cut.reason)
        for cut in cuts
        if cut not in keyworded
    ]
    return marks
