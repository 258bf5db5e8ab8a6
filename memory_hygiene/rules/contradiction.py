"""Two entries cannot both be true. Warning.

The agent follows whichever it notices. `merge` shows them side by side and asks which is true now.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_twins, hermes

FLAGGED = (hermes("The staging database listens on port 5432.", "The staging database listens on port 6543."),)
QUIET = (hermes("The staging database listens on port 5432.", "The production cache listens on port 6379."),)


def check(study: Study) -> Iterator[Finding]:
    return from_twins(study, "contradiction", "Contradicts")
