"""Which entries share a call. A batch is a tuple of their positions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

Batch = tuple[int, ...]

MAX_ENTRIES = 20
MAX_CHARS = 10_000
MAX_COMPARED = MAX_CHARS // 4  # the longest entry that is compared: it must fit beside its neighbours
MAX_BLOCKS = 8  # comparing every pair of this many blocks takes 28 calls
NEIGHBOURS = 3
COMMON = 40  # a word in more entries than this says little about any two of them


def _pack(groups: Iterable[Sequence[int]], texts: Mapping[int, str], share: int = 1) -> list[Batch]:
    """Fill batches in order, to 1/`share` of the limits, and keep each group together."""
    batches: list[set[int]] = []
    for group in groups:
        joined = batches[-1].union(group) if batches else set()
        if 0 < len(joined) * share <= MAX_ENTRIES and sum(len(texts[one]) for one in joined) * share <= MAX_CHARS:
            batches[-1] = joined
        else:
            batches.append(set(group))
    return [tuple(sorted(batch)) for batch in batches]


def in_order(texts: Mapping[int, str], share: int = 1) -> list[Batch]:
    return _pack(([position] for position in texts), texts, share)


def halves(batch: Batch) -> list[Batch]:
    middle = len(batch) // 2
    return [batch[:middle], batch[middle:]] if middle else []


def smaller_windows(window: Batch) -> list[Batch]:
    """Windows of about half the size in which every two entries still meet."""
    quarters = [window[start::4] for start in range(min(4, len(window)))]
    return [tuple(sorted(one + other)) for one, other in combinations(quarters, 2)] if len(window) > 2 else []


def _neighbourhoods(texts: Mapping[int, str]) -> Iterable[list[int]]:
    """Each entry with the few that share the most of its rare words."""
    words = {at: sorted(set(re.findall(r"[^\x00-\u2e7f]|\w{3,6}", text.casefold()))) for at, text in texts.items()}
    holders = defaultdict(list)
    for position, found in words.items():
        for word in found:
            holders[word].append(position)
    met: set[tuple[int, int]] = set()
    for position, found in words.items():
        scores: dict[int, float] = defaultdict(float)
        for word in found:
            for other in holders[word] if len(holders[word]) <= COMMON else ():
                scores[other] += 1 / len(holders[word])
        scores.pop(position, None)
        nearest = sorted(scores, key=scores.__getitem__, reverse=True)[:NEIGHBOURS]
        if new := [other for other in nearest if (position, other) not in met]:
            group = [position, *new]
            met.update((one, other) for one in group for other in group)
            yield group


def windows(texts: Mapping[int, str]) -> list[Batch]:
    """In a small store every two entries meet in some window. In a large one, each meets its likeliest twins."""
    texts = {position: text for position, text in texts.items() if text.strip() and len(text) <= MAX_COMPARED}
    if len(whole := in_order(texts)) <= 1:
        return [window for window in whole if len(window) > 1]
    blocks = in_order(texts, share=2)
    if len(blocks) <= MAX_BLOCKS:
        return [one + other for one, other in combinations(blocks, 2)]
    return list(dict.fromkeys(_pack(_neighbourhoods(texts), texts)))
