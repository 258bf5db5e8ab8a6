"""Lasting text left memory outside a merge. A warning, and an error for a file that is empty or missing.

Agents compact their own memory and drop rules. Text that was reworded or moved does not count. The finding gives the
`restore` command, and stays until the text is back, a merge has shown it, or 30 days have passed.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding, Severity
from memory_hygiene.rules.support import Example, hermes_files
from memory_hygiene.text.inert import one_line

_RULE = "Never force-push to the main branch."

FLAGGED = (Example(hermes_files("Use tabs."), f"“{_RULE}” is gone", earlier=hermes_files("Use tabs.", _RULE)),)
QUIET = (
    Example(
        hermes_files("Use tabs.", "Never force-push to main."),
        "It now reads “Never force-push to main.”",
        earlier=hermes_files("Use tabs.", _RULE),
    ),
)


def check(study: Study) -> Iterator[Finding]:
    emptied, pinned = study.emptied_files(), {pin["id"] for pin in study.ledger.pins}
    for file in sorted(emptied & {loss["file"] for loss in study.ledger.losses}):
        command = study.restore_command(loss["id"] for loss in study.ledger.losses if loss["file"] == file)
        message = f"The file is empty or missing. To bring its entries back: {command}"
        yield Finding("vanished", "error", file, message)
    for loss in sorted(study.ledger.losses, key=lambda loss: loss.get("fact", False)):
        if loss["file"] not in emptied and loss["id"] not in pinned:
            fact, command = loss.get("fact", False), study.restore_command([loss["id"]])
            message = f"{'A fact' if fact else 'Lasting text'} was gone on {loss['day']}. To bring it back: {command}"
            excerpt = one_line(study.masker(" … ".join(loss["clauses"])).text, 400)
            severity: Severity = "note" if fact else "warning"
            yield Finding("vanished", severity, loss["file"], message, excerpt=excerpt, subject=loss["id"], fact=fact)
