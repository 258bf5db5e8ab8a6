"""Finds secrets and personal data. Use it through `memory_hygiene.detect.secrets.masking`."""

from memory_hygiene.detect.secrets.accounts import find_pairs, find_unannounced
from memory_hygiene.detect.secrets.hits import Hit, apart_from
from memory_hygiene.detect.secrets.layout import find_in_layout
from memory_hygiene.detect.secrets.personal import find_personal
from memory_hygiene.detect.secrets.prose import find_in_prose
from memory_hygiene.detect.secrets.syntax import find_in_syntax, find_private_keys
from memory_hygiene.detect.secrets.vendors import find_vendor_keys
from memory_hygiene.detect.secrets.view import View


def find_secrets(view: View, context: str) -> list[Hit]:
    """Every hit, the surest detector's first. They may overlap."""
    found = find_in_syntax(view)
    # Of two readings of one place, the earlier knows better where the value begins and ends.
    for hits in (find_pairs(view), find_in_prose(view) + find_in_layout(view, context), find_unannounced(view.text)):
        found += apart_from(hits, found) if found else hits
    return find_private_keys(view) + find_vendor_keys(view) + find_personal(view) + found
