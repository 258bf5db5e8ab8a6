"""Two entries cannot both be true. Warning.

The agent follows whichever it notices. `merge` shows them side by side and asks which is true now.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding, Severity
from memory_hygiene.rules.support import hermes, twin_finding
from memory_hygiene.text.spans import touches

FLAGGED = (hermes("The staging database listens on port 5432.", "The staging database listens on port 6543."),)
QUIET = (hermes("The staging database listens on port 5432.", "The production cache listens on port 6379."),)


def check(study: Study) -> Iterator[Finding]:
    for twins in study.twins:
        drop, keep, overlap = twins.drop, twins.keep, twins.overlap
        if overlap.kind == "contradiction":
            message = f"Contradicts {keep.label}: {overlap.reason.rstrip('.')}."
            spans, others = tuple(overlap.drop_spans), tuple(overlap.keep_spans)
            in_link = any(touches(one, drop.link) for one in spans) or any(touches(one, keep.link) for one in others)
            cut = Cut(spans, Category.CONTRADICTION, message, twin=keep.ref, twin_spans=others)
            cuts = (cut,) if overlap.sure and not in_link else ()
            level: Severity = "warning" if overlap.sure else "note"
            yield twin_finding(drop, keep, "contradiction", level, message, spans=spans, cuts=cuts)
