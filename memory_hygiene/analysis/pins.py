"""Matches the owner's pins with today's entries."""

import os

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.state.ledger import Pin


def pin_of(study: Study, item: Item) -> Pin:
    document = study.store.document(item.entry.file)
    path = os.path.realpath(document.path) if document and document.path else ""
    return Pin(id=item.id, file=item.entry.file, path=path, text=item.text)


def _holder(study: Study, pin: Pin) -> Item | None:
    """A new heading, or a move to another file that is loaded, changes an entry's id but not its words."""
    own = (one for one in study.items if one.text == pin["text"] and one.entry.file not in study.scanned)
    same = (one for one in own if one.entry.file == pin["file"] or one.entry.loaded)
    return study.by_id.get(pin["id"]) or next(same, None)


def follow_pins(study: Study) -> None:
    pins = {}
    for pin in study.ledger.pins:
        if item := _holder(study, pin):
            item.pinned, pin = True, pin_of(study, item)
        pins[pin["id"]] = pin
    study.ledger.pins = list(pins.values())


def broken_pins(study: Study) -> list[Pin]:
    """Not those whose file could not be read, nor those whose new wording the agent has yet to write."""
    if study.interrupted or study.store.problems:
        return []
    awaited = {key for merge in study.ledger.merges if merge["state"] == "waiting" for key in merge["produced"]}
    return [pin for pin in study.ledger.pins if pin["id"] not in study.by_id and pin["id"] not in awaited]
