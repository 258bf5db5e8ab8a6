"""Asks a judge which stores disagree in other words."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from memory_hygiene.analysis.across import Holder, Peer, note_disagreement
from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item
from memory_hygiene.judge import Judge, batches
from memory_hygiene.judge.questions import ID, TEXT, Question

DISAGREE = Question("disagree", "pairs", {"first": ID, "first_value": TEXT, "second": ID, "second_value": TEXT})
_HALF_A_CALL = (batches.WHOLE[0] // 2, batches.WHOLE[1] // 2)
_MOST_HALVES = 6  # every two of them are one call


def _candidates(peers: Sequence[Peer]) -> list[tuple[Peer, Item]]:
    """Rules and preferences first, and of a project nothing else."""
    found = [
        (peer, item)
        for peer in peers
        for item in peer.items
        if item.stands_in(item.whole) or not peer.is_project
        if not any(one.item_id == item.id for one in peer.disagreements)
    ]
    return sorted(found, key=lambda pair: (pair[0].is_project, not pair[1].stands_in(pair[1].whole)))


def _holder(peer: Peer, item: Item, value: str) -> Iterator[Holder]:
    """Nothing unless the model has quoted the entry."""
    if value and item.text.count(value) == 1:
        span = (start := item.text.index(value), start + len(value))
        yield Holder(peer, item, value.casefold(), span, item.clauses_at((span,))[0])


def ask_disagreements(judge: Judge, peers: Sequence[Peer]) -> str | None:
    """Returns why the stores could not be compared, if they could not."""
    entries = _candidates(peers) if not all(peer.is_project for peer in peers) else []
    halves = batches.in_order([len(item.text) for _, item in entries], _HALF_A_CALL)
    topics = set()
    for one, other in combinations(halves[:_MOST_HALVES] if len(halves) > 1 else [*halves, ()], 2):
        asked = [entries[at] for at in (*one, *other)]
        if len({peer for peer, _ in asked}) < 2 or all(peer.is_project for peer, _ in asked):
            continue
        for row in judge.ask(DISAGREE, [{"store": str(peers.index(peer)), "text": item.text} for peer, item in asked]):
            sides = [one for key in ("first", "second") for one in _holder(*asked[row[key]], row[f"{key}_value"])]
            if (topic := digest(*sorted(side.item.id for side in sides))) not in topics:
                topics.add(topic)
                note_disagreement(topic, sides)
    if judge.failure:
        return f"the judge did not compare the stores: {judge.failure}"
    judge.forget_unused(DISAGREE.name)
    return None
