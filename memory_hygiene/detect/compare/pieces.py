"""Whether a sentence or a piece of one is said by another text, when each is read where it stands."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memory_hygiene.detect.compare.claims import Claim, asides_of, items_of
from memory_hygiene.detect.compare.compare import difference, likeness
from memory_hygiene.detect.compare.entails import entails, fullness
from memory_hygiene.detect.compare.entry import MOODS, Entry
from memory_hygiene.detect.compare.statement import Statement, is_generic, keys_of
from memory_hygiene.model import Span

_MOST_TRIED = 12  # pieces of one text, for one statement


class Piece(NamedTuple):
    sentence: int
    statement: Statement
    spans: tuple[Span, ...]


class Pieces:
    """All that one text says, each piece found by its terms."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self._items: dict[int, list[Claim]] = {}
        self._said: dict[Pieces, dict[int, tuple[int, tuple[Span, ...]]]] = {}
        self._by_term: dict[str, list[int]] = {}
        for at, sentence in enumerate(entry.sentences):
            for key in sentence.exacts:
                self._by_term.setdefault(key, []).append(at)

    def items(self, at: int) -> list[Claim]:
        if at not in self._items:
            divisible = not self.entry.sentences[at].kinds.isdisjoint(("comma", "and")) or ";" in self.entry.source.text
            self._items[at] = items_of(self.entry, at) if divisible and not self.entry.ordered else []
        return self._items[at]

    @cached_property
    def asides(self) -> list[Claim]:
        return [claim for at in range(len(self.entry.sentences)) for claim in asides_of(self.entry, at)]

    def _near(self, statement: Statement) -> list[int]:
        """The sentences that have at least half of a statement's terms."""
        keys = {word.exact for word in statement.essence}
        some = {at for key in keys for at in self._by_term.get(key, ())[:_MOST_TRIED]}
        return sorted(at for at in some if 2 * len(keys & self.entry.sentences[at].exacts) >= len(keys))[:_MOST_TRIED]

    def _wordings(self, statement: Statement) -> Iterator[Piece]:
        for at in self._near(statement):
            sentence = self.entry.sentences[at]
            items = self.items(at) if sentence.weight > statement.weight else []
            yield from (Piece(at, claim.statement, (claim.span,)) for claim in items if claim.statement is not sentence)
            yield Piece(at, sentence, sentence.spans)

    def said_by(self, keep: "Pieces") -> dict[int, tuple[int, tuple[Span, ...]]]:
        """Each sentence that `keep` says, in one place or item by item, with the sentence and the spans that do."""
        if keep not in self._said:
            said = self._said[keep] = {}
            for at, sentence in enumerate(self.entry.sentences):
                found = [keep.saying(self.entry, at, sentence)]
                if not found[0] and keep._near(sentence) and len(self.items(at)) > 1:
                    found = [keep.saying(self.entry, at, claim.statement) for claim in self.items(at)]
                if len(pieces := [piece for piece in found if piece]) == len(found):
                    said[at] = pieces[0].sentence, tuple(span for piece in pieces for span in piece.spans)
        return self._said[keep]

    def saying(self, drop: Entry, here: int, ours: Statement) -> Piece | None:
        """The piece that says all of `ours`, which is a sentence of `drop` or a piece of it."""
        return next((piece for piece in self._wordings(ours) if _stands_for(self.entry, piece, drop, here, ours)), None)


def _stands_for(keep: Entry, piece: Piece, drop: Entry, here: int, ours: Statement) -> bool:
    theirs, there = piece.statement, piece.sentence
    label = keys_of(ours.label)
    # A rule that nothing limits holds under the other's label and topic too.
    general = (
        ours.is_rule
        and "refer" not in ours.kinds
        and MOODS.isdisjoint(drop.topic(here))
        and not _of_another(drop, here)
    )
    given = keep.topic(there).keys() | keep.scope | (label & keep.terms.keys())
    granted = drop.topic(here).keys() | drop.scope
    if not entails(theirs, ours, given, granted) or not drop.is_about(keep.topic(there)):
        return False
    if fullness(ours) > fullness(theirs) and theirs is keep.sentences[there] and entails(ours, theirs):
        return False  # the other can go instead
    if not (keep.is_about(drop.topic(here)) or (general and not keep.topic(there))):
        return False
    if not _under_label(keep, there, drop, here):
        return False
    following = keep.sentences[there + 1 : there + 2]
    if any(one.words and one.words[-1].kind == "except" for one in following):
        return False
    if here and there and not drop.sentences[here].personal and _open_apart(keep, drop):
        return False
    before = [entry.sentences[at - 1].exacts if at else set() for entry, at in ((keep, there), (drop, here))]
    if "refer" in ours.kinds and not before[0] >= before[1]:
        return False
    alone = len(drop.sentences) == 1 and ours is drop.sentences[0]
    if ours.weight < 2 and not (alone or general or keep.terms.keys() >= drop.terms.keys()):
        return False
    # Under a heading of its own a rule says less, and a fact says more.
    narrower = keep.scope - drop.scope - drop.terms.keys()
    wider = drop.scope - keep.scope - keep.terms.keys()
    return not (narrower if general else wider) and _of_another(keep, there) <= _of_another(drop, here)


def _under_label(keep: Entry, there: int, drop: Entry, here: int) -> bool:
    """Whether the label over the copy that stays reaches the other too. Any word of it may be a name."""
    theirs, ours = keep.label_over(there), drop.label_over(here)
    if len(ours) == len(theirs) > 1 and ours[0].low == theirs[0].low:
        return [word.low for word in ours] == [word.low for word in theirs]
    if keep.sentences[there].label:  # its own label has been compared with the rest of it
        return True
    about = keys_of(ours) | drop.scope | drop.topic(here).keys() | drop.sentences[here].terms.keys()
    return all(word.loose in about or is_generic([word], keep.lexicon) for word in theirs)


def _open_apart(a: Entry, b: Entry) -> bool:
    """Whether two texts open with like sentences about two things, of which each goes on to say its own."""
    x, y = a.sentences[0], b.sentences[0]
    return likeness(x, y) >= 0.5 and difference(x, y) in ("number", "literal", "name", "scope", "date")


def _of_another(entry: Entry, at: int) -> bool:
    """Whether its subject is left out, and may be the one named before."""
    sentence = entry.sentences[at]
    opening = sentence.words[0]
    unnamed = opening.kind in ("wish", "user") or (opening.low.endswith("s") and not opening.weight)
    return not sentence.personal and (unnamed or opening.low in entry.lexicon.habits) and any(entry.topic(at).values())
