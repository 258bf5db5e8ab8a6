"""An entry or a clause says what another says, in either file and in any words. Warning.

The more specific wording stays. Texts that differ in a negation, number, name or heading are never duplicates.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_twins, hermes

FLAGGED = (hermes("Prefers short answers without emoji.", user="The user prefers short answers, without emoji."),)
QUIET = (hermes("Use tabs in Makefiles.", "Do not use tabs in Makefiles."),)


def check(study: Study) -> Iterator[Finding]:
    return from_twins(study, "duplicate", "Repeats")
