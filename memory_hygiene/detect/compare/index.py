"""Finds, among many texts, the few that may say a given clause."""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest

from memory_hygiene.detect.compare.entry import Entry
from memory_hygiene.detect.compare.values import Text
from memory_hygiene.detect.compare.words import Reader
from memory_hygiene.lang.clauses import split
from memory_hygiene.text.patterns import pattern

_WRAPPED = r"(?<=[\w,])\n[ \t]{0,8}+(?=[a-zа-я])"
_POSTINGS = 600  # how many places are counted for one query, rarest words first


class Index:
    """The texts by their words. Only the words in `wanted` are kept, and a text is taken apart only when asked for."""

    def __init__(self, texts: Sequence[str], reader: Reader, wanted: Iterable[set[str]]) -> None:
        self._texts = texts
        self._reader = reader
        self._entries: dict[int, Entry] = {}
        self._places: dict[str, list[int]] = {key: [] for keys in wanted for key in keys}
        self._keys: list[tuple[str, ...]] = []
        asked = set(self._places)
        for number, text in enumerate(texts):
            keys = tuple(reader.keys(text) & asked)
            self._keys.append(keys)
            for key in keys:
                self._places[key].append(number)

    def search(self, keys: set[str], share: float, most: int) -> list[int]:
        """Up to `most` texts that hold at least `share` of the keys, the best first."""
        needed = share * len(keys)
        keys = keys & self._places.keys()  # a piece of a text may be read otherwise than the whole that was wanted
        rarest = sorted(keys, key=lambda key: (len(self._places[key]), key))
        counts: Counter[int] = Counter()
        room = _POSTINGS
        # A text that has none of these cannot have enough.
        for key in rarest[: max(int(len(keys) - needed) + 2, 0)]:
            if room > 0:
                counts.update(self._places[key][:room])
                room -= len(self._places[key])
        scores = {number: len(keys.intersection(self._keys[number])) for number, _ in counts.most_common(10 * most)}
        enough = [number for number, score in scores.items() if score >= needed]
        return nlargest(most, enough, key=lambda number: (scores[number], -len(self._texts[number]), -number))

    def entry(self, number: int) -> Entry:
        if number not in self._entries:
            self._entries[number] = entry_of(self._texts[number], self._reader)
        return self._entries[number]


def entry_of(text: str, reader: Reader) -> Entry:
    if "\n" in text:
        text = pattern(_WRAPPED).sub(" ", text)
    return Entry(Text(text, tuple(split(text))), reader)
