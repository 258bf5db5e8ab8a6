"""A clause reports progress, a count or finished work. Warning.

It was true on one day and misleads on the next. The merge cuts it and keeps it in a handoff note or a postmortem.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_marks, hermes

FLAGGED = (hermes("Currently working on the importer; 14 of 20 tests are passing."),)
QUIET = (hermes("Never deploy while an import is running."),)


def check(study: Study) -> Iterator[Finding]:
    return from_marks(study, "status")
