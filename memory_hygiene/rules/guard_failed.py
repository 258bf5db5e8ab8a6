"""The guard could not check a write, and let it through. A warning for two days, and a note for the rest of a week.

The audit has checked what that write left in memory. If it recurs, the host may have changed what it sends to its
hooks: upgrade memory-hygiene, and run `setup --guard` again.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.guarding import guard_findings
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import guarded

FLAGGED = (guarded({"action": "add", "content": {"text": "Likes tea."}}, "The host sent a write in an unknown form"),)
QUIET = (guarded({"action": "remove", "old_text": "coffee"}, "The agent tried to remove an entry that is not there"),)


def check(study: Study) -> Iterator[Finding]:
    return guard_findings(study, "guard-failed", True, "The guard failed ({cause}), and let through {writes}.")
