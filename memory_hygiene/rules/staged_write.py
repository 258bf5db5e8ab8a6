"""A write that Hermes staged for approval has waited over a week. A warning for the oldest, and notes for the rest.

The agent believes that it has remembered this. Answer it in chat with `/memory pending`.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import hermes

PATIENCE_DAYS = 7

FLAGGED = (
    hermes(
        "Use tabs.", beside={"pending/memory/a.json": '{"created_at": 1796000000}'}, shown="A write staged 25 days ago"
    ),
)
QUIET = (
    hermes(
        "Use tabs.", beside={"pending/memory/a.json": '{"created_at": 1798000000}'}, shown="One staged two days ago"
    ),
)


def check(study: Study) -> Iterator[Finding]:
    ages = (((study.today - day).days, file) for file, day in study.surroundings.staged)
    late = sorted((one for one in ages if one[0] > PATIENCE_DAYS), key=lambda one: (-one[0], one[1]))
    for days, file in late[:1]:
        writes = f"{len(late):,} staged writes have waited up to" if len(late) > 1 else "A staged write has waited"
        yield Finding("staged-write", "warning", file, f"{writes} {days} days for you: say /memory pending in chat.")
    for days, file in late[1:]:
        yield Finding("staged-write", "note", file, f"This write has waited {days} days for your approval.")
