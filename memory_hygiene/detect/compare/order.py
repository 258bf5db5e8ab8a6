"""Finds two things that changed places, and steps that changed their order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from memory_hygiene.detect.compare.pair import EDGE, Side
from memory_hygiene.detect.compare.terms import Term, cut_at, has, word_keys

Place = tuple[str, ...]  # the keys of the terms before a word
Swap = tuple[Sequence[Term], Sequence[Term]]

_MOST_NEIGHBOURS = 4  # a word with more new neighbours than this marks no place
_LONGEST_PHRASE = 6
_MOST_STEPS = 20


def _by_place(terms: Sequence[Term], width: int) -> dict[tuple[Place, str], Term]:
    keys = [term.key for term in terms]
    places = ((tuple(keys[max(at - width, 0) : at]), term) for at, term in enumerate(terms))
    return {(place, term.key): term for place, term in places if "word" in term.kinds}


def _crossings(old: Sequence[Term], new: Sequence[Term], width: int) -> Iterator[tuple[Term, Term]]:
    """Two words of which each now follows what the other followed. Moving one phrase elsewhere leaves no such pair."""
    was, now = _by_place(old, width), _by_place(new, width)
    newcomers, vacated = defaultdict(list), defaultdict(list)
    for place, key in sorted(now.keys() - was.keys()):
        newcomers[place].append(key)
    for place, key in sorted(was.keys() - now.keys()):
        vacated[key].append(place)
    for (place, key), term in was.items():
        for other in newcomers[place][:_MOST_NEIGHBOURS] if (place, key) not in now else ():
            for its_place in vacated[other][:_MOST_NEIGHBOURS]:
                if (its_place, key) in now and (its_place, key) not in was:
                    yield term, was[its_place, other]


def _units(side: Side, *ends: str) -> dict[Term, frozenset[str]]:
    """For each word, the shared words and the negations of the stretch that it stands in."""
    found = {}
    for unit in cut_at(side.terms, *ends):
        keys = frozenset(term.key for term in unit if term.key in side.other.keys or term.is_a("negation"))
        found.update(dict.fromkeys(unit, keys))
    return found


def _traded(old: Side, new: Side) -> list[tuple[Term, Term]]:
    """The first words of two phrases, each of which has the other's neighbours on both sides."""
    # A word that is now said less often marks no place: its neighbours have closed up.
    shared = {term.key for term in old.terms} & {term.key for term in new.terms}
    shared -= {key for key, count in old.keys.items() if count != new.keys[key]}
    starts: list[tuple[Term, Term]] = []
    ends: list[tuple[Term, Term]] = []
    for kinds, width in ((["word"], 1), (["word"], 2), (["word", "opener", "negation", "only", "end"], 1)):
        ours, theirs = (
            [EDGE, *(term for term in side.terms if term.is_a(*kinds) and term.key in shared), EDGE]
            for side in (old, new)
        )
        starts += _crossings(ours, theirs, width)
        ends += _crossings(ours[::-1], theirs[::-1], width)
    number = {word: at for at, word in enumerate(old.words)}
    last = {(number[one], number[other]) for one, other in ends}
    lengths = list(product(range(_LONGEST_PHRASE), repeat=2))
    return [
        (one, other)
        for one, other in starts
        if any((number[one] + a, number[other] + b) in last for a, b in lengths if number[one] + a < number[other])
    ]


def _exchanged(old: Side, new: Side) -> Iterator[Swap]:
    """Whole clauses, and whole items of one list, may stand in any order. The passive turns a sentence round."""
    if len(old.all("passive")) != len(new.all("passive")) or not (found := _traded(old, new)):
        return
    clauses, items, lists = (_units(old, *ends) for ends in (["end"], ["break", "and", "or"], ["end", "open", "close"]))
    same_clauses, same_items = set(_units(new, "end").values()), set(_units(new, "break", "and", "or").values())
    any_items = same_items.union(items.values())
    for one, other in found:
        if clauses[one] != clauses[other] and {clauses[one], clauses[other]} <= same_clauses:
            continue
        listed = lists[one] == lists[other] and items[one] != items[other]
        alone = {frozenset([one.key]), frozenset([other.key])} <= any_items
        if not (listed and (alone or {items[one], items[other]} <= same_items)):
            yield [one], [other]


def _steps(side: Side) -> Iterator[Swap]:
    """What comes earlier and what later, by "before", "after" and "then"."""
    for clause in cut_at(side.terms, "end"):
        at = next((at for at, term in enumerate(clause) if term.is_a("before", "after", "then")), None)
        if at is None:
            continue
        left, right = (cut_at(clause[:at], "colon") or [()])[-1], clause[at + 1 :]
        if not has(left, "word") and len(parts := cut_at(right, "break")) > 1:  # Before X, do Y
            left, right = parts[1], parts[0]
        sides = [[term for term in terms if "word" in term.kinds] for terms in (left, right)]
        if all(sides):
            # "No X before Y" puts Y first.
            backwards = clause[at].is_a("after") != (has(left, "negation", "negative") and not clause[at].is_a("then"))
            yield (sides[1], sides[0]) if backwards else (sides[0], sides[1])


def _reversed_steps(old: Side, new: Side) -> Iterator[Swap]:
    now = [(word_keys(earlier), word_keys(later)) for earlier, later in _steps(new)][:_MOST_STEPS]
    for earlier, later in _steps(old):
        first, second = word_keys(earlier) - word_keys(later), word_keys(later) - word_keys(earlier)
        kept = max((len(first & early) + len(second & late) for early, late in now), default=0)
        if any(first & late and second & early and len(first & late | second & early) > kept for early, late in now):
            yield earlier, later


def swaps(old: Side, new: Side) -> list[Swap]:
    """The first that is found, in the words of the old text."""
    return [*_reversed_steps(old, new), *_exchanged(old, new)][:1]
