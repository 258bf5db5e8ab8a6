"""A deadline or a period has passed. Warning.

The merge cuts the clause and keeps it in a handoff note.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_marks, hermes

FLAGGED = (hermes("The grant report is due 2026-10-01."),)
QUIET = (hermes("The grant report is due 2027-10-01."),)


def check(study: Study) -> Iterator[Finding]:
    return from_marks(study, "expired")
