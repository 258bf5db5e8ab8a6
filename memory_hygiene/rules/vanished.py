"""Lasting text left memory outside a merge. A warning for a rule, a note for a fact, an error for an emptied file.

Agents compact their own memory and drop rules and preferences. Text that was reworded or moved does not count, and a
reversed rule does. The finding gives the `restore` command, and `merge` offers a rule back. It stays until the text is
back or you answer KEEP, for at most 30 days, or 7 for a fact.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding, Severity
from memory_hygiene.rules.support import Example, hermes_files
from memory_hygiene.state.ledger import Loss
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


def _finding(study: Study, loss: Loss) -> Finding:
    fact, translated = loss.get("fact", False), loss.get("translated", False)
    told = f"{'A fact' if fact else 'Lasting text'} was gone on {loss['day']}{', or translated' * translated}."
    message = f"{told} To bring it back: {study.restore_command([loss['id']])}"
    excerpt = one_line(study.masker(" … ".join(loss["clauses"])).text, 400)
    severity: Severity = "note" if fact or translated else "warning"
    return Finding("vanished", severity, loss["file"], message, excerpt=excerpt, subject=loss["id"], fact=fact)


def check(study: Study) -> Iterator[Finding]:
    emptied, pinned = study.emptied_files(), {pin["id"] for pin in study.ledger.pins}
    for file in sorted(emptied & {loss["file"] for loss in study.ledger.losses}):
        command = study.restore_command(loss["id"] for loss in study.ledger.losses if loss["file"] == file)
        message = f"The file is empty or missing. To bring its entries back: {command}"
        yield Finding("vanished", "error", file, message)
    for loss in sorted(study.ledger.losses, key=lambda loss: loss.get("fact", False)):
        if loss["file"] not in emptied and loss["id"] not in pinned:
            yield _finding(study, loss)
