"""Picks the pairs of texts worth comparing, without looking at all pairs of a large store."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from memory_hygiene.text.overlap.entry import body_start
from memory_hygiene.text.overlap.values import Text
from memory_hygiene.text.overlap.words import Reader

_SMALL = 120  # texts; up to here every pair is looked at
_BUCKET = 6  # how many earlier texts a pair of rare words leads to
_PER_TEXT = 2  # how many of them a text of a large store is compared with

_LEAST_CLOSE = 0.65

Keys = tuple[frozenset[str], ...]  # those of the whole text, then those of each clause


def candidates(texts: Sequence[Text], reader: Reader) -> Iterator[tuple[int, int]]:
    """Pairs of indexes, the earlier first."""
    keys = [_keys(text, reader) for text in texts]
    if len(texts) <= _SMALL:
        return ((a, b) for a, b in combinations(range(len(texts)), 2) if _may_overlap(keys[a], keys[b]))
    return _by_rare_words(keys)


def _keys(text: Text, reader: Reader) -> Keys:
    first = body_start(text.text)
    clauses = [frozenset(reader.keys(text.text[max(start, first) : end])) for start, end in text.clauses]
    return (clauses[0],) if len(clauses) == 1 else (frozenset().union(*clauses), *clauses)


def _may_overlap(a: Keys, b: Keys) -> bool:
    both = a[0] & b[0]
    if not both:
        return min(len(a[0]), len(b[0])) <= 1 and max(len(a[0]), len(b[0])) <= 2  # a bare choice: "Use tabs"
    if len(both) == 1:  # one attribute with two values: "Timezone: UTC+1"
        return all(any(len(keys) <= 4 and both <= keys for keys in text) for text in (a, b))
    return any(len(both & keys) >= max(min(2, len(keys)), 0.3 * len(keys), 1) for keys in chain(a, b))


def _by_rare_words(keys: list[Keys]) -> Iterator[tuple[int, int]]:
    """Texts meet if a clause of each has the same two words among its three rarest."""
    counts = Counter(chain.from_iterable(text[0] for text in keys))
    rank = {key: at for at, (_, key) in enumerate(sorted((count, key) for key, count in counts.items() if count > 1))}
    size = len(rank)
    buckets: dict[int, tuple[int, ...]] = {}
    for number, text in enumerate(keys):
        met: dict[int, float] = {}
        for clause in text:
            rare = sorted([rank[key] for key in clause if key in rank])[:3]
            for first, second in combinations(rare, 2):
                earlier = buckets.get(first * size + second, ())
                if earlier and earlier[-1] == number:
                    continue
                buckets[first * size + second] = (*earlier[1 - _BUCKET :], number)
                for other in earlier:
                    if len(clause & keys[other][0]) >= 0.5 * len(clause) and (score := _closeness(clause, keys[other])):
                        met[other] = max(score + len(text[0] & keys[other][0]) / len(text[0]), met.get(other, 0))
        for other in sorted(met, key=met.__getitem__, reverse=True)[:_PER_TEXT]:
            yield other, number


def _closeness(clause: frozenset[str], other: Keys) -> float:
    best = max([2 * len(clause & keys) / (len(clause) + len(keys)) for keys in other])
    return best if best >= _LEAST_CLOSE else 0.0
