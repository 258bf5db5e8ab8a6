"""Where each secret value stands in a store, so that it is reported once and gets one name."""

from typing import NamedTuple

from memory_hygiene.analysis.gate import Gap
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.secrets.masking import Secret


class Place(NamedTuple):
    holder: Item | Gap
    secret: Secret


def places_by_value(study: Study) -> dict[str, list[Place]]:
    """The places of each credential, the best first: by evidence, then in a loaded entry, then in file order."""
    loaded = {document.name for document in study.store.documents if document.loaded}

    def rank(place: Place) -> tuple[bool, bool, bool]:
        holder, secret = place
        return not secret.strong, secret.copy, not (isinstance(holder, Item) and holder.entry.file in loaded)

    holders: list[Item | Gap] = [*study.items, *study.gaps]
    places = [Place(holder, secret) for holder in holders for secret in holder.masked.secrets if not secret.personal]
    found: dict[str, list[Place]] = {}
    for place in sorted(places, key=rank):
        found.setdefault(place.secret.value, []).append(place)
    return found
