"""Finds the texts that share most search keys with another, without looking at all of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set

_BUDGET = 150  # places that one search looks at. The rarest keys come first, so a small store is searched whole


class Index:
    """It only picks what to compare. No verdict depends on what else it holds."""

    def __init__(self, texts: Iterable[Set[str]] = ()) -> None:
        self.keys: list[Set[str]] = []
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for keys in texts:
            self.add(keys)

    def add(self, keys: Set[str]) -> None:
        number = len(self.keys)
        self.keys.append(keys)
        for key in keys:
            self._places[key].append(number)

    def search(self, keys: Set[str], most: int) -> list[int]:
        """Those that share most come first, and of these the shortest."""
        met: list[int] = []
        for places in sorted(map(self._places.__getitem__, sorted(keys & self._places.keys())), key=len):
            if met and len(met) + len(places) > _BUDGET:
                break
            met += places[-_BUDGET:]
        counts = Counter(met)
        likely = sorted(counts, key=counts.__getitem__, reverse=True)[: 2 * most]
        return sorted(likely, key=lambda at: (-len(keys & self.keys[at]), len(self.keys[at]), at))[:most]
