"""The agent wrote again what a merge had removed. Warning.

Either the agent needs it, so KEEP it, or something keeps feeding it, such as a cron prompt or a poisoned source.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, hermes_files

_EVENT = "Fixed the login bug on 2026-03-02."

FLAGGED = (
    Example(
        hermes_files("Use tabs.", _EVENT),
        f"“{_EVENT}”, written again after a merge",
        earlier=hermes_files("Use tabs.", _EVENT),
        merged=True,
    ),
)
QUIET = (
    Example(
        hermes_files("Use tabs.", "Reply in French."),
        "Something new after that merge",
        earlier=hermes_files("Use tabs.", _EVENT),
        merged=True,
    ),
)


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        if merge := item.record.get("returned"):
            yield item.finding(
                "returned", "warning", f"Merge {merge} removed this, and the agent has written it again."
            )
