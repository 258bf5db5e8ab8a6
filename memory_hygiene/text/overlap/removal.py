"""Chooses the sentences to cut, so that one copy of each always stays and a second run finds no more."""

from collections.abc import Callable, Iterable

from memory_hygiene.model import Span
from memory_hygiene.text.overlap.entails import entails
from memory_hygiene.text.overlap.entry import DENIED, Entry
from memory_hygiene.text.overlap.lists import repeated_items
from memory_hygiene.text.overlap.pair import matches

Place = tuple[int, tuple[Span, ...]]  # a text, and the clauses of one of its sentences


def choose_cuts(entry_at: Callable[[int], Entry], pairs: Iterable[tuple[int, int]]) -> dict[Place, Place]:
    """Each sentence that can go, with the one that stays in its stead."""
    twins: dict[int, list[int]] = {}
    for a, b in pairs:
        twins.setdefault(a, []).append(b)
        twins.setdefault(b, []).append(a)
    left = {number: entry_at(number) for number in twins}
    merit = {number: (entry.source.rank, -number) for number, entry in left.items()}
    order = sorted(twins, key=merit.__getitem__)
    cuts: dict[Place, Place] = {}
    # A cut changes what its neighbours are about, so what it touched is looked at again.
    waiting = set(order)
    while waiting:
        current = [number for number in order if number in waiting]
        waiting = set()
        for whole in (True, False):  # a text that can go entirely goes before any other is cut into
            for number in current:
                entry = left[number]
                others = [(other, left[other]) for other in sorted(twins[number], key=merit.__getitem__, reverse=True)]
                covered = _covered(entry, others)
                going = (
                    sorted(covered) if len(covered) == len(entry.sentences) else [] if whole else _free(entry, covered)
                )
                if going:
                    cuts.update({(number, entry.sentences[at].spans): covered[at] for at in going})
                    left[number] = entry.without(set(entry.spans(going)))
                    waiting.update((number, *twins[number]))
    items = _item_cuts(left, twins)
    gone: dict[int, list[Span]] = {}
    for number, spans in items:
        gone.setdefault(number, []).extend(spans)
    survivors = {place: _survivor(place, some) for some in (cuts, items) for place in some}
    return {
        place: (keep, less(spans, gone.get(keep, []))) for place, (keep, spans) in survivors.items() if keep != place[0]
    }


def less(spans: tuple[Span, ...], holes: list[Span]) -> tuple[Span, ...]:
    for start, end in holes:
        pieces = [piece for left, right in spans for piece in ((left, min(right, start)), (max(left, end), right))]
        spans = tuple((left, right) for left, right in pieces if left < right)
    return spans


def _survivor(place: Place, cuts: dict[Place, Place]) -> Place:
    # A keeper was still there when it was chosen, so the chain runs forward in time and ends.
    while place in cuts:
        place = cuts[place]
    return place


def _covered(entry: Entry, others: list[tuple[int, Entry]]) -> dict[int, Place]:
    covered: dict[int, Place] = {}
    for number, other in others:
        found: dict[int, int] = {}
        for match in matches(entry, other):
            if match.a not in found and stands_for(other, match.b, entry, match.a):
                found[match.a] = match.b
        steps = [found[at] for at in sorted(found)]
        if (entry.ordered or other.ordered) and not (
            len(steps) == len(entry.sentences) and steps == sorted(set(steps))
        ):
            continue
        places = {at: (number, other.sentences[there].spans) for at, there in found.items()}
        if len(places) == len(entry.sentences):
            return places
        covered = places | covered
    return covered


def stands_for(keep: Entry, there: int, drop: Entry, here: int) -> bool:
    """Whether a sentence of `keep`, read where it stands, says all that a sentence of `drop` says where it stands."""
    theirs, ours = keep.sentences[there], drop.sentences[here]
    if not entails(theirs, ours) or not drop.is_about(keep.topic(there)):
        return False
    general = ours.is_rule and "refer" not in ours.kinds and DENIED not in drop.topic(here)
    if not ours.personal and ours.words[0].kind in ("wish", "user", "light", "not") and _names_someone(drop, here):
        general = False  # its subject is left out, and may be the one named before
    if not (keep.is_about(drop.topic(here)) or (general and not keep.topic(there))):
        return False
    if (
        "refer" in ours.kinds
        and here
        and not (there and keep.sentences[there - 1].exacts >= drop.sentences[here - 1].exacts)
    ):
        return False
    if ours.weight < 2 and len(drop.sentences) > 1 and not (general or keep.terms.keys() >= drop.terms.keys()):
        return False
    # Under a heading of its own a rule says less, and a fact says more.
    narrower = keep.scope - drop.scope - drop.terms.keys()
    wider = drop.scope - keep.scope - keep.terms.keys()
    return not (narrower if general else wider)


def _names_someone(entry: Entry, at: int) -> bool:
    opening = entry.sentences[at].words[0]
    return (opening.kind in ("wish", "user") or opening.low.endswith("s")) and any(entry.topic(at).values())


def _item_cuts(left: dict[int, Entry], twins: dict[int, list[int]]) -> dict[Place, Place]:
    """The items that a list shares with a fuller one. A list only gets shorter, so the fuller one stays the fuller."""
    cuts: dict[Place, Place] = {}
    for number, others in twins.items():
        drop = left[number]
        for other in others:
            keep = left[other]
            for match in matches(drop, keep) if keep.scope == drop.scope else ():
                if (drop.sentences[match.a].weight, -number) > (keep.sentences[match.b].weight, -other):
                    continue
                if drop.is_about(keep.topic(match.b)) and keep.is_about(drop.topic(match.a)):
                    for span, twin in repeated_items(drop, match.a, keep, match.b):
                        cuts.setdefault((number, (span,)), (other, (twin,)))
    return cuts


def _free(entry: Entry, covered: dict[int, Place]) -> list[int]:
    """The covered sentences that what stays of their text does not lean on."""
    going: list[int] = []
    following = None  # the next sentence that stays
    for at in reversed(range(len(entry.sentences))):
        sentence = entry.sentences[at]
        if at in covered and (following is None or not _leans_on(entry, following, at)):
            going.append(at)
        elif sentence.words:
            following = at
    return going


def _leans_on(entry: Entry, following: int, at: int) -> bool:
    sentence, later = entry.sentences[at], entry.sentences[following]
    if (at == 0 and entry.start) or "refer" in later.kinds or later.words[0].kind in ("mark", "why", "after", "and"):
        return True
    if later.words[0].kind == "user" and not later.personal and not sentence.personal:
        return True  # "she", of someone whom the sentence names
    subject = sentence.subject()
    if at == 0:
        return bool(subject)
    return any(firm and key not in entry.sentences[0].terms and key not in later.terms for key, firm in subject.items())
