"""Chooses the text to cut, so that one copy of each thing always stays and a second run finds no more."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memory_hygiene.detect.compare.entails import entails
from memory_hygiene.detect.compare.entry import Entry
from memory_hygiene.detect.compare.leaning import free, goes_on
from memory_hygiene.detect.compare.pieces import Pieces
from memory_hygiene.detect.compare.values import Text
from memory_hygiene.model import Span
from memory_hygiene.text.spans import touches


class Place(NamedTuple):
    text: int
    spans: tuple[Span, ...]


Cut = tuple[tuple[Span, ...], Place]  # what goes, and what stays in its stead
Others = list[tuple[int, Pieces]]


def choose_cuts(entry_at: Callable[[int], Entry], pairs: Iterable[tuple[int, int]]) -> list[tuple[Place, Place]]:
    """Each piece that can go, with the one that stays in its stead."""
    twins: dict[int, list[int]] = {}
    for a, b in pairs:
        twins.setdefault(a, []).append(b)
        twins.setdefault(b, []).append(a)
    entries = {number: entry_at(number) for number in twins}
    left = {number: Pieces(entry.without(entry.source.leaving)) for number, entry in entries.items()}
    merit = {number: (one.entry.source.rank, -number) for number, one in left.items()}
    cuts: dict[int, list[Cut]] = {}
    # A cut changes what its neighbours are about, so what it touched is looked at again.
    waiting = set(twins)
    while waiting:
        current, waiting = sorted(waiting, key=merit.__getitem__), set()
        for find in (_whole, _sentences, _pieces):  # the larger cut first, since it leaves the better text
            # Of two lists that share items, the shorter gives them up.
            for number in sorted(current, key=lambda number: left[number].entry.weight * (find is _pieces)):
                others = [(other, left[other]) for other in sorted(twins[number], key=merit.__getitem__, reverse=True)]
                if found := find(left[number], others):
                    gone = [span for spans, _ in cuts.get(number, ()) for span in spans]
                    cuts.setdefault(number, []).extend((less(spans, gone), keep) for spans, keep in found)
                    left[number] = Pieces(left[number].entry.without([span for spans, _ in found for span in spans]))
                    waiting.update((number, *twins[number]))

    sources = {number: entry.source for number, entry in entries.items()}
    chosen = (
        (Place(number, _words_of(sources[number], spans)), _survivor(keep, sources, cuts))
        for number, found in cuts.items()
        for spans, keep in found
    )
    return [(drop, keep) for drop, keep in chosen if drop.text != keep.text and drop.spans]


def _survivor(place: Place, sources: dict[int, Text], cuts: dict[int, list[Cut]]) -> Place:
    # A keeper was still there when it was chosen, so the chain runs forward in time and ends.
    while True:
        later = [cut for cut in cuts.get(place.text, ()) if any(touches(span, place.spans) for span in cut[0])]
        if not later:
            return place._replace(spans=less(place.spans, sources[place.text].leaving))
        if spans := _words_of(sources[place.text], less(place.spans, (span for cut in later for span in cut[0]))):
            return Place(place.text, spans)
        place = later[-1][1]


def _words_of(source: Text, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """The spans less what leaves anyway, and less the bare punctuation that is then left."""
    return tuple(
        (start, end) for start, end in less(spans, source.leaving) if any(map(str.isalnum, source.text[start:end]))
    )


def less(spans: tuple[Span, ...], holes: Iterable[Span]) -> tuple[Span, ...]:
    for start, end in holes:
        pieces = [piece for left, right in spans for piece in ((left, min(right, start)), (max(left, end), right))]
        spans = tuple((left, right) for left, right in pieces if left < right)
    return spans


def _covered(drop: Pieces, others: Others) -> dict[int, Place]:
    covered: dict[int, Place] = {}
    count = len(drop.entry.sentences)
    for number, keep in others:
        found = drop.said_by(keep)
        steps = [there for there, _ in found.values()]
        if (drop.entry.ordered or keep.entry.ordered) and not (len(steps) == count and steps == sorted(set(steps))):
            continue
        places = {at: Place(number, spans) for at, (_, spans) in found.items()}
        if len(places) == count:
            return places
        covered = places | covered
    return covered


def _whole(drop: Pieces, others: Others) -> list[Cut]:
    sentences = drop.entry.sentences
    covered = _covered(drop, others)
    return [(sentences[at].spans, keep) for at, keep in covered.items()] if len(covered) == len(sentences) else []


def _sentences(drop: Pieces, others: Others) -> list[Cut]:
    """The covered sentences that what stays of their text does not lean on."""
    entry = drop.entry
    covered = _covered(drop, others) if len(entry.sentences) > 1 else {}
    return [(entry.sentences[at].spans, covered[at]) for at in free(entry, covered)]


def _pieces(drop: Pieces, others: Others) -> list[Cut]:
    others = [(number, keep) for number, keep in others if not keep.entry.ordered]
    return [*_items(drop, others)] or [*_asides(drop, others)]


def _items(drop: Pieces, others: Others) -> Iterator[Cut]:
    entry = drop.entry
    for at, sentence in enumerate(entry.sentences):
        near = [(number, keep) for number, keep in others if len(sentence.terms.keys() & keep.entry.terms.keys()) > 1]
        items = drop.items(at) if near else []
        found: list[Cut] = []
        for claim in items:
            said = ((number, keep.saying(entry, at, claim.statement)) for number, keep in near if claim.loose)
            found += [((claim.span,), Place(number, piece.spans)) for number, piece in said if piece][:1]
        pointed_at = at + 1 < len(entry.sentences) and goes_on(entry.sentences[at + 1])
        # A pronoun after it may stand for any item, and one item stays to carry the label or the verb.
        yield from () if pointed_at else found[: max(len(items) - 1, 1)]


def _asides(drop: Pieces, others: Others) -> Iterator[Cut]:
    for claim in drop.asides:
        said = ((number, twin) for number, keep in others for twin in keep.asides[:20])
        twins = (Place(number, (twin.span,)) for number, twin in said if entails(twin.statement, claim.statement))
        if place := next(twins, None):
            yield (claim.span,), place
