"""Makes room in a file that is still full without its junk, by moving out what is not needed at start-up."""

from collections.abc import Collection

from memory_hygiene.analysis.item import Item
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.edits.routes import unpointed
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.model import Category, Cut, DestinationKind, Document, Ref
from memory_hygiene.rules.near_ceiling import NEARLY_FULL
from memory_hygiene.text.pointer import pointer_to
from memory_hygiene.text.spans import touches

_RULE = "near-ceiling"
_WORTH_MOVING = 40  # characters
_DOUBTFUL = (Category.EVENT, Category.STATUS, Category.PASSING, Category.VERSION, Category.STAMP)


def _has_steps(item: Item) -> bool:
    return any(clause.nature == "procedure" for clause in item.reading.clauses)


def _move(composer: Composer, item: Item) -> Offer | None:
    """An entry moves whole or not at all: a rule needs the facts that stand beside it."""
    clauses = [clause for clause in item.reading.clauses if not touches(clause.span, item.link)]
    if any(clause.standing for clause in clauses) or sum(len(clause.text) for clause in clauses) < _WORTH_MOVING:
        return None
    if item.entry.link and not composer.study.topic_of(item):
        return None
    route: DestinationKind = "skill" if _has_steps(item) and composer.inputs.host.skills_folder else "fact"
    reason = "The file is nearly full, and this can be looked up when it is needed."
    spans = tuple(clause.span for clause in clauses)
    return composer.offer(item, [Cut(spans, Category.ROOM, reason, route="topic" if item.entry.link else route)])


def _candidates(composer: Composer, document: Document, relied_on: Collection[Ref | None]) -> list[Item]:
    """Steps first, and last what may be a rule that is worded as a plain statement."""
    items = [
        item
        for item in composer.study.editable_items()
        if item.entry.file == document.name
        and item.entry.kind != "row"
        and not (item.ref in relied_on or item.suspect or item.masked.secrets or _RULE in item.record.get("kept", ()))
        and (document.role != "user" or item.reading.is_reference)
        and (_has_steps(item) or not item.reading.questions.needed_at_start)
    ]

    def rank(item: Item) -> tuple[bool, bool, bool, int]:
        reading = item.reading
        return not _has_steps(item), reading.questions.prevents_mistake, reading.about != "world", -len(item.text)

    return sorted(items, key=rank)


def _saving(offer: Offer, gap: int) -> int:
    return len(offer.proposal.before) - (len(offer.proposal.after) if offer.proposal.after else -gap)


def _gives_way(earlier: Offer | None) -> bool:
    """A move displaces no recommended cut, and no question for the owner."""
    if not earlier or earlier.proposal.action == "KEEP":
        return True
    proposal = earlier.proposal
    return not proposal.recommended and bool(proposal.after) and proposal.category in (*_DOUBTFUL, Category.DETAIL)


def make_room(
    composer: Composer, offers: dict[Item, Offer], document: Document, size: int, spared: Collection[Item]
) -> str | None:
    """Add moves to `offers`, for a file that is left at `size`. Returns a remark if the target is out of reach."""
    study, host, limit = composer.study, composer.inputs.host, document.limit
    if not limit or max(document.size, size) * 100 < limit * NEARLY_FULL or document.damage or not document.loaded:
        return None
    goal, gap, start = limit * study.settings.target // 100, len(host.separator), size
    relied_on = {cut.twin for offer in offers.values() for cut in offer.all_cuts} | {item.ref for item in spared}
    moves: dict[Item, Offer] = {}
    pointed = later = False
    for item in _candidates(composer, document, relied_on):
        if size <= goal:
            break
        move = _move(composer, item)
        if move and not _gives_way(offers.get(item)):
            later = True
        elif move:
            size -= _saving(move, gap)
            folder = next(iter(unpointed(study, move.proposal, study.loaded_texts())), None)
            if folder and not pointed:
                size, pointed = size + len(pointer_to(folder)) + gap, True
            moves[item] = move
    if size < start:  # the pointer can cost more than the moves save
        offers.update(moves)
    if size <= goal:
        return None
    rest = "After this merge, the next can offer more." if later else "The rest is needed in every chat."
    reach = f"{document.name} cannot reach {study.settings.target}% this way, only {min(size, start) * 100 // limit}%."
    return f"{reach} {rest} {_ways_to_shorten(composer)} As a last resort: {host.limit_setting(document)}"


def _ways_to_shorten(composer: Composer) -> str:
    command, judge = f"memory-hygiene merge {composer.study.arguments}", composer.inputs.context.judge
    if judge and not judge.failure:
        return f"To reword or drop any entry yourself: `{command} --all`."
    return (
        f"Tighter wording frees the most: `{command} --judge agent` has your agent's model draft it, and checks "
        "every word. To draft it yourself, use `merge --all` or `plan --drafts`."
    )
