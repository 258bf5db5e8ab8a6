"""An entry names a skill, a cron job or a path that is gone. Warning.

A missing path is only a note unless an earlier audit saw it exist, because memory often describes other machines.
`merge` asks what is true now.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import hermes, skill

FLAGGED = (
    hermes(
        "For invoices, load skill `billing`.",
        beside=skill("travel", "Book trains."),
        shown="“For invoices, load skill `billing`.”, and no such skill",
    ),
)
QUIET = (
    hermes(
        "For invoices, load skill `billing`.",
        beside=skill("billing", "Sum the lines."),
        shown="The same with the skill",
    ),
)


def check(study: Study) -> Iterator[Finding]:
    for dead in study.dead:
        kind, name, span = dead.reference
        message = f"The {kind} {name} is gone." if dead.sure else f"The {kind} {name} is not on this machine."
        yield dead.item.finding(
            "dead-reference", "warning" if dead.sure else "note", message, spans=(span,), subject=name
        )
