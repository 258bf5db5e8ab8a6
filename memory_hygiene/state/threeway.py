"""Making an edit in a file that someone else has written to since the edit was worked out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from memory_hygiene.state import units
from memory_hygiene.state.units import LINES, solid

# A line of fewer words, such as a code fence, may stand twice in a file without repeating anything.
_STATEMENT_WORDS = 3


class ConflictError(Exception):
    """Both sides changed the same unit."""


def _hunks(base: Sequence[str], wanted: Sequence[str]) -> Iterator[tuple[range, Sequence[str]]]:
    """Each run of `base` that goes, with the units that take its place."""
    i = j = 0
    for next_i, next_j in (*units.align(base, wanted).items(), (len(base), len(wanted))):
        if next_i > i or next_j > j:
            yield range(i, next_i), wanted[j:next_j]
        i, j = next_i + 1, next_j + 1


class _Edit:
    """The step from `base` to `wanted`, carried over to `live`."""

    def __init__(self, base: list[str], wanted: list[str], live: list[str], entries: bool) -> None:
        self.base, self.live, self.entries = base, live, entries
        self.places = units.locate(base, live)
        self.known = set(self.places.values())
        self.hunks = list(_hunks(base, wanted))
        self.dropped = {self.places[at] for old, _ in self.hunks for at in old if at in self.places}
        if entries:
            gone = {live[at] for at in self.dropped}
            self.dropped = {at for at, unit in enumerate(live) if unit in gone}
        self.theirs = Counter(solid([unit for at, unit in enumerate(live) if self._is_theirs(at)]))

    def _is_theirs(self, at: int) -> bool:
        return at not in self.known and at not in self.dropped

    def _gap(self, at: int) -> tuple[int, range]:
        """For a place in `base`: how many units before it are missing, and what stands there in `live` instead."""
        anchor = next((before for before in range(at - 1, -1, -1) if before in self.places), -1)
        start = self.places.get(anchor, -1) + 1
        stop = next((after for after in range(start, len(self.live)) if after in self.known), len(self.live))
        return at - 1 - anchor, range(start, stop)

    def _rewritten(self, at: int) -> bool:
        """Whether a missing unit has other text in its place, as opposed to having been deleted."""
        after = next((later for later in range(at, len(self.base)) if later in self.places), None)
        last = self.places[after] - 1 if after is not None else len(self.live) - 1
        last = next((one for one in range(last, -1, -1) if one in self.known or self.live[one].strip()), -1)
        near = [*self._gap(at)[1], *([last] if last >= 0 else [])]
        return any(self._is_theirs(one) and self.live[one].strip() for one in near)

    def conflicts(self) -> bool:
        arriving = {unit for _, new in self.hunks for unit in new}
        for old, new in self.hunks:
            missing = [at for at in old if at not in self.places and self.base[at].strip()]
            if not missing or (solid(new) and not Counter(solid(new)) - self.theirs):
                continue
            if solid(new) or any(self.base[at] in arriving for at in missing):
                return True
            starts = set(missing) - {at + 1 for at in missing}
            if any(map(self._rewritten, starts)):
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
        missing, gap = self._gap(old.start)
        return min(gap.start + missing, gap.stop)

    def _still_needed(self, new: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Leave out what the other writer has added too, so that no text arrives twice."""
        if solid(new) and not Counter(solid(new)) - self.theirs:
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
    texts = [unit for unit, _ in merged]
    if (live is None and not solid(texts)) or (wanted is None and solid(texts) in ([], solid(new))):
        return None
    if texts == now:
        return live
    ends_ours = bool(merged) and (merged[-1][1] is None or merged[-1][1] in edit.known)
    final_newline = _ends_line(wanted if ends_ours and _ends_line(live) == _ends_line(base) else live)
    return units.join(merged, separator, live or wanted or b"", final_newline)
