"""What an entry is about, and the three questions of the morning merge."""

from collections.abc import Sequence

from memory_hygiene.detect.stale.signs import Unit
from memory_hygiene.detect.stale.values import About
from memory_hygiene.detect.stale.verdict import STANDING
from memory_hygiene.model import Questions

_PERSONAL = frozenset({"user", "preference", "life"})


def about(lasting: Sequence[Unit]) -> About | None:
    """Whether an entry describes the user or their surroundings, when all its signs agree."""
    signs = {kind for unit in lasting for kind in unit.signs}
    if signs.isdisjoint(("world", "address")):
        opening = lasting[0].hits[0] if lasting and lasting[0].hits else None
        opens_on_user = opening is not None and opening.first <= 1 and not _PERSONAL.isdisjoint(opening.kinds)
        return "user" if opens_on_user and signs & {"preference", "life"} else None
    return "world" if signs >= {"world", "address"} and signs.isdisjoint((*_PERSONAL, "rule", "order")) else None


def questions(lasting: Sequence[Unit], topic: About | None) -> Questions:
    signs = {kind for unit in lasting for kind in unit.signs}
    standing = not signs.isdisjoint((*STANDING, "order"))
    return Questions(
        standing or topic == "user", standing or not signs.isdisjoint(("decision", "guard")), bool(lasting)
    )
