"""Finds secrets and personal data. Use it through `memory_hygiene.detect.secrets.masking`."""

from memory_hygiene.detect.secrets.accounts import uncued
from memory_hygiene.detect.secrets.cued import find_cued, hit
from memory_hygiene.detect.secrets.cues import find_cues
from memory_hygiene.detect.secrets.hits import Hit, apart_from
from memory_hygiene.detect.secrets.layout import find_in_layout
from memory_hygiene.detect.secrets.personal import find_personal
from memory_hygiene.detect.secrets.syntax import find_in_syntax, find_private_keys
from memory_hygiene.detect.secrets.vendors import find_vendor_keys
from memory_hygiene.detect.secrets.view import View


def find_secrets(view: View, context: str) -> list[Hit]:
    """Every hit, the surest detector's first. They may overlap."""
    cues = find_cues(view)
    placed = find_in_syntax(view)
    guessed = find_cued(view, cues) + find_in_layout(view, cues, context)
    guessed += [hit(span, "password") for span in uncued(view.text)]
    if placed and guessed:  # the syntax knows better where such a value begins and ends
        guessed = apart_from(guessed, placed)
    return find_private_keys(view) + find_vendor_keys(view) + find_personal(view) + placed + guessed
