"""A skill of a few dozen tokens only states a rule. Warning.

The agent loads a skill when it looks relevant, so an "always" rule there is mostly unseen. `merge` offers to fold it
into memory and remove its folder. Only a local skill with no support files and no cron job counts.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import hermes, skill
from memory_hygiene.text.inert import one_line

FLAGGED = (
    hermes(
        "Use tabs.",
        beside=skill("units", "Always use metric units."),
        shown="A skill that says only “Always use metric units.”",
    ),
)
QUIET = (
    hermes(
        "Use tabs.",
        beside=skill("units", "1. Read the table.\n2. Convert it.\n3. Save it."),
        shown="A skill with steps",
    ),
)


def check(study: Study) -> Iterator[Finding]:
    for tiny in study.tiny_skills:
        message = f"The skill {tiny.skill.name} only states a rule, which belongs in memory."
        yield Finding("tiny-skill", "warning", tiny.file, message, excerpt=one_line(tiny.text), subject=tiny.id)
