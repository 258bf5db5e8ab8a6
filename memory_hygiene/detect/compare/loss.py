"""Whether texts still say a clause: for the loss check, and for the loss alarm."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from memory_hygiene.detect.compare.changes import Change, Kind, cancellations, changes
from memory_hygiene.detect.compare.index import Index
from memory_hygiene.detect.compare.pair import CONDITIONS, Side, joint_languages, side_by_side
from memory_hygiene.detect.compare.terms import has, read_terms, search_keys
from memory_hygiene.lang.clauses import grouped, parse, shield
from memory_hygiene.lang.languages import Languages, languages_of
from memory_hygiene.text.inert import one_line

_CANDIDATES = 6
_LONG = 1000  # characters
_KEPT = 0.4  # the share of its words that a shorter wording keeps of a clause
_TRACE = 0.3  # that a text which has just been written keeps, though agents compact to a telegram style
_SAID = 0.6  # that an older text must have, which may share words by chance
_BINDING = ("negation", "negative", "only", "before", "then", "first", "firm")
_LOSSES = frozenset(Kind) - {Kind.ADDED}


def _fold(text: str) -> str:
    return " ".join(text.split()).strip(" .;,。；，")


def clauses_of(text: str) -> list[str]:
    """Unlike the clauses of a reading, these keep their brackets."""
    return [text[group[0].start : group[-1].end] for group in grouped(parse(shield(text)))]


def _windows(clause: str) -> list[str]:
    """Overlapping stretches of a very long clause, so that a short one need not be set against all of it."""
    starts = range(0, len(clause), _LONG // 2) if len(clause) > _LONG else ()
    return [clause[start : start + _LONG] for start in starts]


class _Piece(NamedTuple):
    text: str
    source: int  # the text that it is a clause of
    languages: Languages


class Counterpart(NamedTuple):
    """What a clause may have become."""

    old: Side
    new: Side
    number: int  # of the piece that has most of it

    @property
    def share(self) -> float:
        """How many of the clause's words it has."""
        wanted = {word.key for word in self.old.words if word not in self.old.reasons and not word.is_a("trait")}
        kept = [key for key in wanted if key in self.new.keys or key in self.new.pieces]
        return len(kept) / len(wanted) if wanted else float(self.old.keys == self.new.keys)

    def changes(self, *kinds: Kind) -> list[Change]:
        return [change for change in changes(self.old, self.new) if change.kind in kinds]


class Search:
    """Looks for clauses in texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.pieces = [
            _Piece(piece, source, languages)
            for source, text in enumerate(texts)
            for languages in [languages_of(text)]
            for clause in clauses_of(text)
            for piece in (clause, *_windows(clause))
        ]
        self._index = Index(search_keys(piece.text, piece.languages) for piece in self.pieces)
        self._verbatim = {_fold(piece.text): number for number, piece in enumerate(self.pieces)}

    def counterparts(self, clause: str, context: str = "") -> Iterator[Counterpart]:
        """The likeliest first. `context` is the text that the clause came from, which shows its language."""
        languages = joint_languages(clause, context)
        if (number := self._verbatim.get(_fold(clause))) is not None:
            yield Counterpart(*side_by_side(clause, self.pieces[number].text, languages), number)
        keys = search_keys(clause, languages)
        size = len(keys)
        keys |= search_keys(clause, languages[:1])  # a terse text may have been stemmed as English
        longest = _LONG + 4 * len(clause)
        near = [at for at in self._index.search(keys, _CANDIDATES) if len(self.pieces[at].text) <= longest]
        for number in near:
            found = self._with_rest(number, keys, near)
            if number != near[0] and sum(len(keys & self._index.keys[at]) for at in found) < size / 5:
                return
            text = "; ".join(self.pieces[at].text for at in found)
            yield Counterpart(*side_by_side(clause, text, joint_languages(clause, context, text)), number)

    def _with_rest(self, number: int, keys: set[str], near: list[int]) -> list[int]:
        """A clause may have been split. The rest of it stands close by, or in a clause that says little else."""
        found, wanted = [number], keys - self._index.keys[number]
        for at in near[near.index(number) + 1 :]:
            theirs = self._index.keys[at]
            beside = self.pieces[at].source == self.pieces[number].source and abs(at - number) <= 2
            if not wanted.isdisjoint(theirs) and len(theirs & keys) >= (0.4 if beside else 0.75) * len(theirs):
                found.append(at)
                wanted -= theirs
        return sorted(found)

    def beside(self, number: int) -> list[str]:
        """The clauses before and after a piece, in its own text."""
        around = (*self.pieces[max(number - 1, 0) : number], *self.pieces[number + 1 : number + 2])
        return [piece.text for piece in around if piece.source == self.pieces[number].source]


def takes_back(neighbour: str, context: str) -> bool:
    """Whether a new clause beside a rule qualifies it: "Ignore that in a hurry", "Unless it is urgent"."""
    if neighbour in context:
        return False
    old, new = side_by_side(context, neighbour)
    if any(cancellations(old, new)):
        return True
    if 2 * len(new.own) < len(new.words):
        return False  # it was there before, in other words
    opening = new.terms[1:3]
    return has(opening[:1], "unless", "but", "only") or (has(opening, "refers") and "hedge" in new.kinds)


def _losses(clause: str, search: Search, context: str) -> list[str]:
    known = search_keys(context)
    found = []
    for one in search.counterparts(clause, context):
        if one.share >= _KEPT:
            untouched = clause in one.new.text and _fold(one.new.text) in map(_fold, clauses_of(context))
            # A limit that the entry had already is no new limit on this clause.
            kinds = _LOSSES - {Kind.LIMITED} if search_keys(one.new.text) <= known else _LOSSES
            reasons = [] if untouched else [change.reason for change in one.changes(*kinds)]
            reasons += [f"adds '{one_line(by, 80)}'" for by in search.beside(one.number) if takes_back(by, context)]
            if not reasons:
                return []
            found.append([f'{reason} in "{one_line(clause, 80)}"' for reason in reasons[:3]])
    return found[0] if found else [f'drops the clause "{one_line(clause, 200)}"']


def lost(lasting: Sequence[str], kept: Sequence[str], context: str = "") -> list[str]:
    """How `kept` differs from these clauses, in words for the owner. What it merely adds is no loss.

    `context` is the text that the clauses came from.
    """
    whole = {_fold(text) for text in kept}
    clauses = [clause for clause in lasting if _fold(clause) not in whole and search_keys(clause)]
    if not clauses or (context and _fold(context) in whole):
        return []
    search = Search(kept)
    return list(dict.fromkeys(loss for clause in clauses for loss in _losses(clause, search, _around(clause, context))))


def _around(clause: str, context: str, reach: int = 300) -> str:
    """Enough of its entry to know a clause's neighbours and language."""
    at = max(context.find(clause), 0)
    return context[max(at - reach, 0) : at + len(clause) + reach] or clause


def contradicted(lasting: Sequence[str], stays: Sequence[str], context: str) -> list[str]:
    """The clauses that `stays` now says otherwise. It may leave one out, but the agent believes what it does say."""
    before, found = Search(lasting), []
    unchanged = set(map(_fold, clauses_of(context)))
    for clause in (clause for text in stays for clause in clauses_of(text) if _fold(clause) not in unchanged):
        # It is the new form of whichever old clause it is most like.
        near = [one for one in before.counterparts(clause, context) if one.share >= _KEPT]
        olds = [before.pieces[one.number].text for one in near if one.share == near[0].share]
        if olds and all(_belies(*side_by_side(old, clause)) for old in olds):
            found.append(f'memory now says otherwise than "{one_line(olds[0], 80)}"')
    return list(dict.fromkeys(found))


def _belies(old: Side, new: Side) -> bool:
    if any(word.is_a("value") and "/" in word.key for word in new.own):
        return False  # it only says where the text went
    kinds = {change.kind for change in changes(old, new)}
    unconditioned = Kind.DROPPED in kinds and not old.kinds.isdisjoint({"only", *CONDITIONS} - new.kinds)
    revalued = Kind.VALUE in kinds and has(new.own, "name", "number", "value")
    return unconditioned or revalued or not kinds.isdisjoint((Kind.REVERSED, Kind.STRENGTH, Kind.LIMITED))


def _survives(one: Counterpart, least: float) -> bool:
    """A new value is an update, and a dropped detail is the price of shortening. A rule must hold as it did."""
    old, new = one.old, one.new
    shared = len(old.keys) - len({word.key for word in old.own})
    if one.share < least or (shared < 2 and one.share < 0.5 and new.own):
        return False
    kinds = {change.kind for change in changes(old, new)}
    if Kind.REVERSED in kinds and one.share >= _SAID:
        return False
    if old.kinds & {"negation", "before"} and new.kinds.isdisjoint(_BINDING):
        return bool(new.own) and one.share >= _SAID
    is_rule = not old.kinds.isdisjoint(("negation", "firm", "only"))
    if is_rule and Kind.VALUE in kinds and len(old.own) == len(new.own) == 1 and not has(old.own, "number", "value"):
        return False  # it is now a rule about something else
    return Kind.DROPPED not in kinds or bool(new.own)


def missing(clauses: Sequence[str], texts: Sequence[str], fresh: Sequence[str] = ()) -> list[int]:
    """The clauses that no text says any more, in any words. `fresh` are texts that were written as they went."""
    if not clauses:
        return []
    searches = [(Search(fresh), _TRACE), (Search(texts), _SAID)]
    return [
        at
        for at, clause in enumerate(clauses)
        if search_keys(clause)
        and not any(_survives(one, least) for search, least in searches for one in search.counterparts(clause))
    ]


def sounds_like_a_rule(clause: str, context: str) -> bool:
    """Whether it forbids, demands, prefers or sets a condition, however tersely."""
    terms = read_terms(clause, joint_languages(clause, context))
    # Further in, a bare "no" or "without" mostly describes, and in Portuguese "no" means "in the".
    forbids = any(
        term.is_a("negation") and (before.is_a("break", "trait") or not (term.key == "no" or term.is_a("without")))
        for before, term in pairwise(terms[:3])
    )
    shouts = any(term.is_a("negation") and term.text.isupper() for term in terms)
    conditional = has(terms[:1], "if") or (has(terms, "only") and has(terms, "if", "after"))
    demands = has(terms[:1], "negation") or has(terms, "firm", "advice", "wish", "before", "unless")
    return forbids or shouts or conditional or demands


def says(text: str, clause: str) -> bool:
    """Whether the text has every word of the clause, to the same effect."""
    keys = search_keys(clause)
    if not keys or 2 * len(keys & search_keys(text)) < len(keys):
        return False
    return any(one.share == 1 and not one.changes(*_LOSSES) for one in Search([text]).counterparts(clause))
