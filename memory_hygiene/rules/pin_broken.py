"""An entry that you pinned was changed or dropped outside a merge. An error.

Any change counts, a rewording too. The finding gives the `restore` command that puts your words back, and `merge`
offers the same. To accept the change instead, answer KEEP there, or use `pin --remove`.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.pins import broken_pins
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, hermes_files
from memory_hygiene.text.inert import one_line

_RULE = "Never force-push to the main branch."


def _example(now: str, shown: str) -> Example:
    return Example(hermes_files(now), shown, earlier=hermes_files(_RULE), pinned=_RULE)


FLAGGED = (_example("Avoid force-pushing to the main branch.", f"The pinned “{_RULE}” now begins with “Avoid”"),)
QUIET = (_example(_RULE, "It reads as it did"),)


def check(study: Study) -> Iterator[Finding]:
    for pin in broken_pins(study):
        message = f"A pinned entry was changed or dropped. To bring it back: {study.restore_command([pin['id']])}"
        excerpt = one_line(study.masker(pin["text"]).text, 400)
        yield Finding("pin-broken", "error", pin["file"], message, excerpt=excerpt, subject=pin["id"])
