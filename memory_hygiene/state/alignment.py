"""Which unit of one version of a file is which unit of another."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence

# Comparing every pair of units takes a bit for each pair. A larger stretch is left unmatched, which is safe.
_MAX_PAIRS = 1 << 28


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest chain, in order, of units that each version has exactly once (a patience diff)."""
    in_old, in_new = Counter(old), Counter(new)
    once = {unit: at for at, unit in enumerate(new) if in_old.get(unit) == in_new[unit] == 1 and unit.strip()}
    origin = {once[unit]: at for at, unit in enumerate(old) if unit in once}
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for at in origin:
        length = bisect_left(ends, at)
        previous[at] = ends[length - 1] if length else None
        ends[length : length + 1] = [at]
    chain = []
    last = ends[-1] if ends else None
    while last is not None:
        chain.append((origin[last], last))
        last = previous[last]
    return chain[::-1]


def _blocks(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """The equal runs of a stretch between two anchors. The start goes first, as text is mostly added at the end."""
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    yield 0, 0, head
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    if not set(left).isdisjoint(right) and len(left) * len(right) <= _MAX_PAIRS:
        from rapidfuzz.distance import LCSseq

        for block in LCSseq.editops(left, right).as_matching_blocks():
            yield head + block.a, head + block.b, block.size
    yield len(old) - tail, len(new) - tail, tail


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Where each unit of `old` that kept its place in the order stands in `new`."""
    places: dict[int, int] = {}
    i = j = 0
    for next_i, next_j in (*_anchors(old, new), (len(old), len(new))):
        if i < next_i and j < next_j:
            for a, b, size in _blocks(old[i:next_i], new[j:next_j]):
                places.update(zip(range(i + a, i + a + size), range(j + b, j + b + size), strict=True))
        places[next_i] = next_j
        i, j = next_i + 1, next_j + 1
    del places[len(old)]
    return places


def locate(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """`align`, and also the units that were moved."""
    places = align(old, new)
    taken = set(places.values())
    free: defaultdict[str, deque[int]] = defaultdict(deque)
    for at, unit in enumerate(new):
        if at not in taken and unit.strip():
            free[unit].append(at)
    for at, unit in enumerate(old):
        if at not in places and free.get(unit):
            places[at] = free[unit].popleft()
    return places
