"""Picks the pairs of texts worth comparing, without looking at all pairs of a large store."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from math import log

from memory_hygiene.detect.compare.entry import body_start
from memory_hygiene.detect.compare.values import Text
from memory_hygiene.detect.compare.words import Reader

_SMALL = 150  # texts; up to here every pair is looked at
_LARGE = 1500  # from here on, common words meet by chance so often that two clauses must be closer
_BUCKET = 4  # how many earlier clauses a pair of rare words leads to
_PER_TEXT = 2  # how many earlier texts one text is compared with

Keys = list[frozenset[str]]  # those of each clause


def candidates(texts: Sequence[Text], reader: Reader) -> Iterator[tuple[int, int]]:
    """Pairs of indexes, the earlier first."""
    if len(texts) > _SMALL:
        return _by_rare_words([[tuple(keys) for keys in _keys(text, reader)] for text in texts])
    keys = [[frozenset(keys) for keys in _keys(text, reader)] for text in texts]
    keys = [[frozenset().union(*clauses), *clauses] for clauses in keys]
    return ((a, b) for a, b in combinations(range(len(texts)), 2) if _may_overlap(keys[a], keys[b]))


def _keys(text: Text, reader: Reader) -> list[set[str]]:
    first, words = body_start(text.text), text.text
    clauses: list[set[str]] = []
    for start, end in text.clauses:
        keys = reader.keys(words[max(start, first) : end])
        if clauses and words[start - 1] in "(（":  # a bracket says too little by itself
            clauses[-1] |= keys
        else:
            clauses.append(keys)
    return clauses


def _may_overlap(a: Keys, b: Keys) -> bool:
    """The first set of each is that of the whole text."""
    both = a[0] & b[0]
    if not both:
        return min(len(a[0]), len(b[0])) <= 1 and max(len(a[0]), len(b[0])) <= 2  # a bare choice: "Use tabs"
    if any(keys and keys <= both for keys in (*a[1:], *b[1:])):
        return True
    if len(both) == 1:  # one attribute with two values: "Timezone: UTC+1"
        return all(any(len(keys) <= 4 and both <= keys for keys in text) for text in (a, b))
    shares = ([(len(both & keys), len(keys)) for keys in text[1:]] for text in (a, b))
    return all(any(count >= min(2, size) > 0 for count, size in some) for some in shares) or len(both) > 3


def _by_rare_words(texts: list[list[tuple[str, ...]]]) -> Iterator[tuple[int, int]]:
    """Clauses meet if they have two of their three rarest words in common, and count if the rare words agree."""
    counts = Counter(chain.from_iterable(chain.from_iterable(texts)))
    total = sum(map(len, texts))
    # A number counts for little, since two clauses that differ in one alone may contradict each other.
    # Whole numbers add up the same in any order, and a set has none.
    weights = {
        key: 10 if key[0].isdigit() else round(10 * log(2 * total / count) ** 2) for key, count in counts.items()
    }
    anchors = sorted((count, key) for key, count in counts.items() if count > 1 and not key[0].isdigit())
    rank = {key: at for at, (_, key) in enumerate(anchors)}
    weight_of, size = weights.__getitem__, len(rank)
    of_lighter, of_heavier, fewest = (0.5, 0.25, 2) if len(texts) < _LARGE else (0.8, 0.65, 4)
    buckets: dict[int, list[tuple[int, tuple[str, ...], int, str]]] = {}
    for number, clauses in enumerate(texts):
        met: dict[int, float] = {}
        for clause in clauses:
            rare = sorted([rank[key] for key in clause if key in rank])[:3]
            if len(rare) < 2 or (len(clause) < fewest and len(clauses) > 1):
                continue
            keys, ours, rarest = set(clause), sum(map(weight_of, clause)), anchors[rare[0]][1]
            for first, second in combinations(rare, 2):
                bucket = buckets.setdefault(first * size + second, [])
                for other, theirs, weight, anchor in bucket:
                    if anchor not in keys and rarest not in theirs:
                        continue  # each is about a rare thing of its own
                    both = sum(map(weight_of, keys.intersection(theirs)))
                    if other != number and both >= max(of_lighter * min(ours, weight), of_heavier * max(ours, weight)):
                        met[other] = max(both / (ours + weight), met.get(other, 0))
                bucket.append((number, clause, ours, rarest))
                del bucket[:-_BUCKET]
        for other in sorted(met, key=met.__getitem__, reverse=True)[:_PER_TEXT]:
            yield other, number
