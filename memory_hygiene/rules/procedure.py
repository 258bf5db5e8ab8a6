"""An entry spells out steps. Warning.

Steps are needed only when the task comes up, which is what a skill is for. The merge extends a matching local skill
or makes a new one.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_marks, hermes

FLAGGED = (hermes("To release the app: 1) bump the number, 2) build the wheel, 3) upload it, 4) tag the commit."),)
QUIET = (hermes("Release only from the main branch."),)


def check(study: Study) -> Iterator[Finding]:
    return from_marks(study, "procedure")
