"""Pins and unpins entries, and carries a pin over to the wording that its owner approved."""

from collections.abc import Mapping

from memory_hygiene.analysis.gate import WITHHELD
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.pins import pin_of
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.detect.compare import closest
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge import bookkeeping
from memory_hygiene.night.keeping import save_snapshot
from memory_hygiene.state.ledger import PinChanges


def pin_entry(context: StoreContext, entry_id: str) -> Item:
    """Takes the state lock. It saves a snapshot too, so that the history has the entry to restore."""
    with bookkeeping.changing(context):
        study = context.study(context.load(), context.ledger())
        item = study.by_id.get(entry_id)
        if item is None:
            raise RefusedError("that entry has changed in the meantime", "Pin it again.")
        if item.text == WITHHELD:
            raise RefusedError(f"{item.label} is withheld as sensitive, so no copy of it may be kept")
        if item.entry.file in study.scanned:
            raise RefusedError(f"{item.label} is beside memory, and has no history here", "Pin it in that file itself.")
        if not item.pinned:
            study.ledger.pins.append(pin_of(study, item))
        save_snapshot(context, study)
    return item


def unpin(context: StoreContext, entry_id: str) -> None:
    with bookkeeping.changing(context):
        study = context.study(context.load(), context.ledger())
        study.ledger.pins = [pin for pin in study.ledger.pins if pin["id"] != entry_id]
        save_snapshot(context, study)


def _written_as(before: Study, after: Study, text: str) -> Item | None:
    """The host may have put a heading before the text, or numbered its secrets anew."""
    new = [item for item in after.items if item.id not in before.by_id]
    if exact := next((item for item in (*new, *after.items) if item.text == text), None):
        return exact
    twin = closest(text, [item.text for item in new])
    return new[twin[0]] if twin else None


def carried_pins(before: Study, after: Study, wordings: Mapping[str, str | None]) -> PinChanges:
    """`wordings` has, by id, what each changed entry is to say. A pin ends with an entry that is to say nothing."""
    ended = [pin for pin in before.ledger.pins if pin["id"] in wordings]
    heirs = (_written_as(before, after, text) for pin in ended if (text := wordings[pin["id"]]))
    return PinChanges(ended=ended, begun=[pin_of(after, heir) for heir in heirs if heir])
