"""Text as a reader sees it: no invisible characters, accents composed, full-width letters narrowed."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property

from memory_hygiene.detect.secrets.cues import Cue, find_cues
from memory_hygiene.detect.secrets.hits import Hit
from memory_hygiene.text.patterns import pattern

_INVISIBLE = "\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e007f"
_SHRINKS = f"[{_INVISIBLE}]+|[A-Za-z\u00c0-\u04ff][\u0300-\u0345]{{1,3}}"
# Full-width commas, semicolons and brackets stay: no space follows them, so they alone end a value.
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F) if chr(wide) not in "，；（）"}
_NARROW |= dict.fromkeys((0xA0, 0x2009, 0x202F, 0x3000), 0x20)
_ODD = frozenset(map(chr, (*_NARROW, 0xAD, 0x180E, 0xFEFF, *range(0x300, 0x350), *range(0x200B, 0x2010))))
_ODD |= frozenset(map(chr, (*range(0x202A, 0x202F), *range(0x2060, 0x206A), *range(0xFE00, 0xFE10))))
_ODD |= frozenset(map(chr, range(0xE0000, 0xE0080)))
_ZEROED = bytes.maketrans(b"123456789", b"000000000")


def flatten(text: str) -> str:
    """Lower case of the same length, with the parts of `api_key` and `api-key` as words."""
    return text.replace("İ", "i").lower().replace("_", " ").replace("-", " ")


class View:
    """One text, prepared once for all detectors."""

    def __init__(self, source: str) -> None:
        self._places: list[int] = []  # where in `text` characters were dropped
        self._dropped = [0]  # how many in all, after each of those places
        if not source.isascii() and not _ODD.isdisjoint(source):
            source = pattern(_SHRINKS).sub(self._shrink, source).translate(_NARROW)
        self.text = source
        self.flat = flatten(source)
        # `flat` with each digit as 0, for cheap tests of shape
        self.digits = self.flat.encode("ascii", "replace").translate(_ZEROED).decode()

    @cached_property
    def cues(self) -> list[Cue]:
        return find_cues(self.flat)

    def _shrink(self, match: re.Match[str]) -> str:
        kept = unicodedata.normalize("NFC", match[0])[0] if match[0][0].isalpha() else ""
        self._places.append(match.start() - self._dropped[-1] + len(kept))
        self._dropped.append(self._dropped[-1] + len(match[0]) - len(kept))
        return kept

    def in_source(self, hits: list[Hit]) -> list[Hit]:
        """The same hits in the source text, with whatever was dropped inside them."""
        if not self._places:
            return hits
        return [
            hit._replace(
                start=hit.start + self._dropped[bisect_right(self._places, hit.start)],
                end=hit.end + self._dropped[bisect_left(self._places, hit.end)] + self._marks_at(hit.end),
            )
            for hit in hits
        ]

    def _marks_at(self, end: int) -> int:
        """The accents that were composed into the last letter before `end`."""
        index = bisect_left(self._places, end)
        if self._places[index : index + 1] != [end] or self.text[end - 1].isascii():
            return 0
        return self._dropped[index + 1] - self._dropped[index]
