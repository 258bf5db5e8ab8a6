"""An exported entry was last used more than `unused_days` (60) calendar days ago. Warning.

An entry with no last-used date is unknown, not unused; the report says when that leaves this rule blind.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import export

FLAGGED = (export("Last used 61 days ago", last_used_at="2026-10-25"),)
QUIET = (export("Last used 60 days ago", last_used_at="2026-10-26"),)


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        used = item.entry.last_used
        if used and (days := (study.today - used).days) > study.settings.unused_days:
            yield item.finding("unused", "warning", f"Last used {days} days ago, on {used}.")
