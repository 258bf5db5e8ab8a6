"""A deadline or a period has passed. Warning.

The merge cuts the clause and keeps it in a handoff note.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Finding
from memory_hygiene.rules.stale import stale_findings
from memory_hygiene.rules.support import hermes

FLAGGED = (hermes("The grant report is due 2026-10-01."),)
QUIET = (hermes("The grant report is due 2027-10-01."),)


def check(study: Study) -> Iterator[Finding]:
    for item in study.editable_items():
        found = (stretch for stretch in item.reading.cuts if stretch.category is Category.EXPIRED)
        yield from stale_findings(study, item, "expired", found)
