"""A write that Hermes staged for approval has waited over a week. Note.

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
    for file, day in study.surroundings.staged:
        if (waited := (study.today - day).days) > PATIENCE_DAYS:
            yield Finding("staged-write", "note", file, f"This write has waited {waited} days for your approval.")
