"""An entry holds a word such as fixed, shipped, migrated or v2. A warning where it tells history, else a note.

The words are fixed, shipped, v1., v2., vN, postmortem, pytest, migrated, rolled out, launched, deprecated, rebuilt,
replaced, upgraded, audit and version, and those in `history_words`.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_marks, hermes

FLAGGED = (hermes("Migrated the wiki to the new server last week."),)
QUIET = (hermes("Prefers short answers."),)


def check(study: Study) -> Iterator[Finding]:
    return from_marks(study, "history-word")
