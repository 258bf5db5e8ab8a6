"""Text that a template or an import left behind. Warning.

It says nothing about anyone. The merge keeps it in the history alone.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_marks, hermes

FLAGGED = (hermes("_(Add your notes here as you learn them.)_"),)
QUIET = (hermes("Add new notes to the team wiki."),)


def check(study: Study) -> Iterator[Finding]:
    return from_marks(study, "debris")
