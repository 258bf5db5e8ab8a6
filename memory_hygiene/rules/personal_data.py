"""An entry holds a card number, an IBAN or a national id. Warning.

The value is masked everywhere. An e-mail or street address, a phone number or a birth date is a note, and is not
masked.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.secrets.masking import described
from memory_hygiene.model import Category, Cut, Finding
from memory_hygiene.rules.support import hermes

FLAGGED = (hermes("Pays with card " + "4539 " + "1488 0343 6467.", shown="A card number whose check digit is right"),)
QUIET = (hermes("The parcel number is 4539 1488 0343 6468."),)


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        if numbers := [secret for secret in item.masked.secrets if secret.personal]:
            message = f"Holds {described(numbers)}, which the model's provider can read. The agent rarely needs it."
            spans = tuple(number.span for number in numbers)
            cut = Cut(item.clauses_at(spans), Category.PERSONAL, message)
            yield item.finding("personal-data", "warning", message, spans=spans, cuts=(cut,))
        if contacts := item.masked.contacts:
            message = f"Holds personal details: {', '.join(dict.fromkeys(contact.kind for contact in contacts))}."
            yield item.finding("personal-data", "note", message, spans=tuple(contact.span for contact in contacts))
    for gap in study.gaps:
        for secret in gap.masked.secrets:
            if secret.personal:
                message = f"Holds {described([secret])}. It stands outside any entry, so remove it by hand."
                line = gap.line_of(secret.span[0])
                yield Finding("personal-data", "warning", gap.file, message, line=line, subject=secret.kind)
