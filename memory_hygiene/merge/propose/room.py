"""Makes room in a file that is still full without its junk, by moving out what is not needed at start-up."""

import re
from collections.abc import Collection

from memory_hygiene.analysis.item import Item
from memory_hygiene.merge.edits.offer import Offer, Part
from memory_hygiene.merge.edits.routes import unpointed
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.merge.propose.reasons import link_of
from memory_hygiene.model import GROUP_OF, DestinationKind, Document, Span
from memory_hygiene.rules.near_ceiling import NEARLY_FULL
from memory_hygiene.text.pointer import pointer_to
from memory_hygiene.text.spans import touches

_RULE = "near-ceiling"
_WORTH_MOVING = 40  # characters
_ADDRESS = r"(?<!\S)[~.]?/\w|://|\b\d+\.\d+\.\d+\.\d+\b"
# A rule may be worded as a plain statement: of who must agree, of what is off limits, or of what breaks.
_GUARDING = (
    r"(?i)\b(?:sign-?off|approv\w+|permission|consent|hands off|reading only|read-only for|"
    r"breaks|crashes|corrupts|destroys|wipes|locks|takes \w+ \w* ?down|data loss|irreversible)\b"
)


def _has_steps(item: Item) -> bool:
    return any(clause.nature == "procedure" for clause in item.reading.clauses)


def _may_guard(item: Item) -> bool:
    """Such an entry is offered last, and its move is never recommended."""
    return not _has_steps(item) and (item.reading.questions.prevents_mistake or bool(re.search(_GUARDING, item.text)))


def _movable(item: Item, leaving: list[Span]) -> tuple[Span, ...]:
    """An entry moves whole or not at all: a rule needs the facts that stand beside it."""
    clauses = [clause for clause in item.reading.clauses if not touches(clause.span, [*leaving, *link_of(item)])]
    if any(clause.standing for clause in clauses) or sum(len(clause.text) for clause in clauses) < _WORTH_MOVING:
        return ()
    return tuple(clause.span for clause in clauses)


def _move(composer: Composer, item: Item, earlier: Offer | None) -> Offer | None:
    study = composer.study
    parts = list(earlier.parts[0]) if earlier and earlier.proposal.recommended else []
    spans = _movable(item, [span for part in parts for span in part.spans])
    if not spans or (item.entry.link and not study.topic_of(item)):
        return None
    route: DestinationKind = (
        "topic" if item.entry.link else "skill" if _has_steps(item) and composer.inputs.host.skills_folder else "fact"
    )
    reason = "The file is nearly full, and this can be looked up when it is needed."
    return composer.offer(item, [*parts, Part(spans, "room", _RULE, True, reason, route)])


def _candidates(composer: Composer, document: Document, relied_on: Collection[Item]) -> list[Item]:
    items = [
        item
        for item in composer.study.editable_items()
        if item.entry.file == document.name
        and item.entry.kind != "row"
        and not (item in relied_on or item.suspect or item.masked.secrets or _RULE in item.record.get("kept", ()))
        and item.reading.about != "user"
        and (document.role != "user" or item.reading.about == "world" or re.search(_ADDRESS, item.text))
    ]
    items = [item for item in items if _has_steps(item) or not item.reading.questions.needed_at_start]
    return sorted(
        items, key=lambda item: (_may_guard(item), not _has_steps(item), item.reading.about != "world", -len(item.text))
    )


def _details(offers: dict[Item, Offer], document: Document) -> list[tuple[Item, Offer]]:
    """The offers to shorten an index line into its topic file, which lose nothing. The longest line comes first."""
    own = [
        pair
        for pair in offers.items()
        if (pair[1].proposal.file, pair[1].proposal.category) == (document.name, "detail")
    ]
    plain = [(item, offer) for item, offer in own if not item.stands_in(offer.parts[0][0].spans)]
    return sorted(plain, key=lambda pair: -len(pair[0].text))


def _saving(offer: Offer | None, gap: int) -> int:
    if not offer or not offer.proposal.recommended:
        return 0
    return len(offer.proposal.before) - (len(offer.proposal.after) if offer.proposal.after else -gap)


def _gives_way(earlier: Offer | None, needed: bool) -> bool:
    """A move that is only suggested displaces no recommended cut, and no move displaces a question for the owner."""
    if not earlier or earlier.proposal.action == "KEEP":
        return True
    if earlier.proposal.recommended:
        return needed
    doubtful_cut = all(GROUP_OF[part.rule] == "stale" and part.category != "drift" for part in earlier.all_parts)
    return doubtful_cut and (needed or bool(earlier.proposal.after))


def make_room(composer: Composer, offers: dict[Item, Offer], document: Document, size: int) -> str | None:
    """Add moves to `offers`, for a file that is left at `size`. Returns a remark if the target is out of reach."""
    study, host, limit = composer.study, composer.inputs.host, document.limit
    if not limit or document.size * 100 < limit * NEARLY_FULL or document.damage or not document.loaded:
        return None
    goal, gap, start = limit * study.settings.target // 100, len(host.separator), size
    relied_on = {part.twin for offer in offers.values() for part in offer.all_parts if part.twin}
    moves: dict[Item, Offer] = {}
    pointed = later = False
    for item, detail in _details(offers, document):
        if size > goal:
            moves[item] = detail.changed(recommended=size > limit)
            size -= _saving(detail.changed(recommended=True), gap)
    for item in _candidates(composer, document, {*relied_on, *moves}):
        if size <= goal:
            break
        earlier, needed = offers.get(item), size > limit and not _may_guard(item)
        move = _move(composer, item, earlier)
        if move and not _gives_way(earlier, needed):
            later = True
        elif move:
            size -= _saving(move, gap) - _saving(earlier, gap)
            folder = next(iter(unpointed(study, move.proposal, study.loaded_texts())), None)
            if folder and not pointed:
                size, pointed = size + len(pointer_to(folder)) + gap, True
            moves[item] = move if needed else move.changed(recommended=False)
    if size < start:  # the pointer can cost more than the moves save
        offers.update(moves)
    if size <= goal:
        return None
    rest = (
        "After this merge, the next can offer more." if later else "The rest is rules, preferences and start-up facts."
    )
    reach = f"{document.name} cannot reach {study.settings.target}% by moves, only {min(size, start) * 100 // limit}%."
    return f"{reach} {rest} {host.limit_setting(document)}"
