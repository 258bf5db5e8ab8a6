"""An entry holds a card number, an IBAN or a national id. Warning.

The value is masked everywhere. An e-mail address or a phone number is a note, and is not masked.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_masks, hermes

FLAGGED = (hermes("Pays with card " + "4539 " + "1488 0343 6467.", shown="A card number whose check digit is right"),)
QUIET = (hermes("The parcel number is 4539 1488 0343 6468."),)


def check(study: Study) -> Iterator[Finding]:
    yield from from_masks(study, "personal-data", "warning", "The agent rarely needs it.", personal=True)
    for item in study.items:
        if contacts := item.masked.contacts:
            message = f"Contact details: {', '.join(dict.fromkeys(contact.kind for contact in contacts))}."
            yield item.finding("personal-data", "note", message, spans=tuple(contact.span for contact in contacts))
