"""Making an edit in a file that someone else has written to since the edit was worked out."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from memory_hygiene.state import units
from memory_hygiene.state.alignment import align, locate
from memory_hygiene.state.units import LINES, solid
from memory_hygiene.stores.files import line_end

# A line of fewer words, such as a code fence, may stand twice in a file without repeating anything.
_STATEMENT_WORDS = 3


class ConflictError(Exception):
    """Both sides changed the same unit."""


def _hunks(base: Sequence[str], wanted: Sequence[str]) -> Iterator[tuple[range, Sequence[str]]]:
    """Each run of `base` that goes, with the units that take its place."""
    i = j = 0
    for next_i, next_j in (*align(base, wanted).items(), (len(base), len(wanted))):
        if next_i > i or next_j > j:
            yield range(i, next_i), wanted[j:next_j]
        i, j = next_i + 1, next_j + 1


class _Edit:
    """The step from `base` to `wanted`, carried over to `live`."""

    def __init__(self, base: list[str], wanted: list[str], live: list[str], entries: bool) -> None:
        self.base, self.live, self.entries = base, live, entries
        self.places = locate(base, live)
        self.known = set(self.places.values())
        self.hunks = list(_hunks(base, wanted))
        self.dropped = {self.places[at] for old, _ in self.hunks for at in old if at in self.places}
        if entries:
            gone = {live[at] for at in self.dropped}
            self.dropped = {at for at, unit in enumerate(live) if unit in gone}
        self.their_places = [
            at for at, unit in enumerate(live) if at not in self.known and at not in self.dropped and unit.strip()
        ]
        self.theirs = Counter(live[at] for at in self.their_places)
        # Blank lines all look alike, so only units that say something can mark where a missing one stood.
        self.marks = [-1, *sorted(at for at in self.places if base[at].strip()), len(base)]
        self.mark_places = {-1: -1, **self.places, len(base): len(live)}
        self.live_marks = sorted(self.mark_places[at] for at in self.marks)

    def _gaps(self, at: int) -> tuple[int, range, range]:
        """For a place in `base`: how far it is from the mark before it, and what in `live` follows that mark and
        precedes the next. The two are the same unless units were moved."""
        index = bisect_left(self.marks, at)
        start, stop = (self.mark_places[mark] for mark in self.marks[index - 1 : index + 1])
        following = range(start + 1, self.live_marks[bisect_left(self.live_marks, start) + 1])
        preceding = range(self.live_marks[bisect_left(self.live_marks, stop) - 1] + 1, stop)
        return at - 1 - self.marks[index - 1], following, preceding

    def _rewritten(self, at: int) -> bool:
        """Whether a missing unit has other text in its place, as opposed to having been deleted."""
        _, *gaps = self._gaps(at)
        return any(bisect_left(self.their_places, gap.start) < bisect_left(self.their_places, gap.stop) for gap in gaps)

    def _they_added(self, new: Sequence[str]) -> bool:
        counts = Counter(solid(new))
        return bool(counts) and all(self.theirs[unit] >= count for unit, count in counts.items())

    def conflicts(self) -> bool:
        arriving = {unit for _, new in self.hunks for unit in new}
        for old, new in self.hunks:
            missing = [at for at in old if at not in self.places and self.base[at].strip()]
            if not missing or self._they_added(new):
                continue
            if solid(new) or any(self.base[at] in arriving or self._rewritten(at) for at in missing):
                return True
        return False

    def _position(self, old: range) -> int:
        """Before which live unit the replacement of `old` goes."""
        for at in old:
            if at in self.places:
                return self.places[at]
        if old.start - 1 in self.places:
            return self.places[old.start - 1] + 1
        if old.stop in self.places:
            return self.places[old.stop]
        distance, gap, _ = self._gaps(old.start)
        return min(gap.start + distance, gap.stop)

    def _still_needed(self, new: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Leave out what the other writer has added too, so that no text arrives twice."""
        if self._they_added(new):
            self.theirs.subtract(solid(new))
            return
        for offset, unit in enumerate(new):
            if self.theirs[unit] > 0 and (self.entries or len(unit.split()) >= _STATEMENT_WORDS):
                self.theirs[unit] -= 1
            else:
                yield offset, unit

    def result(self, spared: Collection[int]) -> list[tuple[str, int | None]]:
        """Each unit, with its index in `live` if it comes from there."""
        inserts: defaultdict[int, list[str]] = defaultdict(list)
        for old, new in self.hunks:
            position = self._position(old)
            for offset, unit in self._still_needed(new):
                if len(old) == len(new):  # rewritten one for one: each goes where its partner is
                    position = self.places.get(old[offset], position)
                inserts[position].append(unit)
        merged: list[tuple[str, int | None]] = []
        for at in range(len(self.live) + 1):
            merged.extend((unit, None) for unit in inserts.get(at, ()))
            if at < len(self.live) and (at not in self.dropped or at in spared):
                merged.append((self.live[at], at))
        return merged


def _ends_blank(lines: Sequence[str]) -> bool:
    return bool(lines) and not lines[-1].strip()


def _ends_line(raw: bytes | None) -> bool:
    return not raw or raw.endswith((b"\n", b"\r"))


def rebase(
    base: bytes | None,
    wanted: bytes | None,
    live: bytes | None,
    separator: str,
    force: bool = False,
    later: Collection[str] = (),
) -> bytes | None:
    """`live` with the step from `base` to `wanted` made in it. None is an absent file.

    Where both changed a unit this raises ConflictError, or with `force` keeps both versions.
    The headings above the lines in `later` stay, even if the step would remove them.
    """
    if live in (base, wanted):
        return wanted
    entries = separator != LINES
    old, new, now = (units.split(raw, separator) for raw in (base, wanted, live))
    if entries:
        old, new = list(dict.fromkeys(old)), list(dict.fromkeys(new))
    elif wanted is None:
        new = list(units.frame(old))  # whatever was added to the file still needs its title
    elif base is None or (live is None and units.gained(base, wanted, separator)):
        if not force:
            raise ConflictError
        if live is None:
            return wanted
    edit = _Edit(old, new, now, entries)
    if not force and edit.conflicts():
        raise ConflictError
    merged = edit.result(() if entries else units.headings_over(now, later))
    while merged and not merged[-1][0].strip() and not _ends_blank(now) and not _ends_blank(new):
        merged.pop()
    if wanted is None and _ends_blank(new) and _ends_blank([unit for unit, _ in merged[len(new) :][:1]]):
        del merged[len(new)]  # the gap after the title is there already
    texts = [unit for unit, _ in merged]
    if (live is None and not solid(texts)) or (wanted is None and solid(texts) in ([], solid(new))):
        return None
    if texts == now:
        return live
    ends_ours = bool(merged) and (merged[-1][1] is None or merged[-1][1] in edit.known)
    final_newline = _ends_line(wanted if ends_ours and _ends_line(live) == _ends_line(base) else live)
    end = line_end(live if live and (b"\n" in live or b"\r" in live) else wanted)
    return units.join(merged, separator, live or b"", end, final_newline)
