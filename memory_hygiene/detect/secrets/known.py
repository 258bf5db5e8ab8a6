"""Values that are already known to be secret, found again where no cue points at them."""

from collections.abc import Mapping

from memory_hygiene.detect.secrets.hits import Evidence, Hit
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_FEW = 40  # up to here, one search a value beats the index
_EDGE = 4  # characters at each end of a value that the index holds
_ANYWHERE = 8  # from this length a value is masked even inside a longer word
_NEAR = 300


def is_distinctive(value: str) -> bool:
    """Whether other text is unlikely to hold these characters by chance."""
    if value.lower() in words("default"):
        return False
    if value.isdigit():
        return len(value) >= 6 and len(set(value)) > 2 and not value.endswith("000")
    if value.isalpha():
        return len(value) >= 13
    return len(value) >= 6


class KnownValues:
    """Finds any of many values in time that does not grow with their number."""

    def __init__(self, labels: Mapping[str, tuple[str, bool]]) -> None:
        cleaned = ((View(value).text, label) for value, label in labels.items())
        self._labels = {value: label for value, label in cleaned if value.strip()}
        indexed = len(self._labels) > _FEW
        self._searched = [value for value in self._labels if not indexed or len(value) < _EDGE]
        self._tails: dict[str, dict[int, set[str]]] = {}  # by head, then by length
        for value in self._labels:
            if indexed and len(value) >= _EDGE:
                self._tails.setdefault(value[:_EDGE], {}).setdefault(len(value), set()).add(value[-_EDGE:])

    def find(self, text: str) -> list[Hit]:
        hits = [hit for value in self._searched if value in text for hit in _search(text, value, self._labels[value])]
        if not self._tails:
            return hits
        covered = 0
        for start in [start for start in range(len(text)) if text[start : start + _EDGE] in self._tails]:
            for length, tails in self._tails[text[start : start + _EDGE]].items():
                end = start + length
                if start >= covered and text[end - _EDGE : end] in tails:
                    label = self._labels.get(text[start:end])
                    if label and _stands_alone(text, start, end):
                        hits.append(Hit(start, end, *label, Evidence.COPY))
            if hits and hits[-1].start == start and hits[-1].end - start > _NEAR:
                covered = hits[-1].end  # or a long periodic value would be compared at every step
        return hits


def repeats(text: str, hits: list[Hit]) -> list[Hit]:
    """Further copies of what was found in `text`: anywhere if strong and distinctive, else close by on its line."""
    strong = {text[hit.start : hit.end]: (hit.kind, hit.personal) for hit in hits if hit.evidence > Evidence.DOUBTFUL}
    everywhere = {value: label for value, label in strong.items() if is_distinctive(value)}
    found = KnownValues(everywhere).find(text) if everywhere else []
    for hit in hits:
        start, value = hit.start, text[hit.start : hit.end]
        if value in everywhere or len(value) < _EDGE or value.lower() in words("default"):
            continue
        for copy in (text.rfind(value, max(0, start - _NEAR), start), text.find(value, hit.end, hit.end + _NEAR)):
            near = copy >= 0 and "\n" not in text[min(copy, start) : max(copy, start)]
            if near and _stands_alone(text, copy, copy + len(value)):
                found.append(hit._replace(start=copy, end=copy + len(value)))
    return found


def _search(text: str, value: str, label: tuple[str, bool]) -> list[Hit]:
    hits = []
    start = text.find(value)
    while start >= 0:
        end = start + len(value)
        if _stands_alone(text, start, end):
            hits.append(Hit(start, end, *label, Evidence.COPY))
        start = text.find(value, end)
    return hits


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Short values count only where no letter or digit runs on from them."""
    if end - start >= _ANYWHERE:
        return True
    joined = pattern("[A-Za-z0-9]{2}")
    return not (start and joined.match(text, start - 1)) and not joined.match(text, end - 1)
