"""An entry holds a date. A warning where the date marks history, else a note.

A dated decision loses the date and keeps the rule. A date that is the fact, such as a birthday, a deadline ahead or
an API version, stays.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_marks, hermes

FLAGGED = (hermes("Always squash before merging (decided 2026-03-02)."),)
QUIET = (hermes("Use fixed-width fonts in tables; you may shorten the headers."),)


def check(study: Study) -> Iterator[Finding]:
    return from_marks(study, "date-stamp")
