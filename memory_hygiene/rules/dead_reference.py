"""An entry names a skill, a cron job or a path that is gone. Warning.

A missing path is only a note unless an earlier audit saw it exist, because memory often describes other machines.
`merge` asks what is true now.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.drift import exists
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding, Severity
from memory_hygiene.rules.support import hermes, skill
from memory_hygiene.text.references import references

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
    for item in study.editable_items() if study.host else ():
        for reference in (one for one in references(item.text) if exists(study, one) is False):
            kind, name, span = reference
            gone = kind != "path" or reference.key in study.ledger.references
            message = f"The {kind} {name} is gone." if gone else f"The {kind} {name} is not on this machine."
            cuts = (Cut(item.clauses_at((span,)), Category.DRIFT, message),) if gone else ()
            level: Severity = "warning" if gone else "note"
            yield item.finding("dead-reference", level, message, spans=(span,), subject=name, cuts=cuts)
