"""What every detector returns, and the placeholder that takes its place."""

import re
from bisect import bisect_left
from typing import NamedTuple

PLACEHOLDER = re.compile(r"\[SECRET-[0-9]+\]")


class Hit(NamedTuple):
    start: int
    end: int
    kind: str
    personal: bool = False


def apart_from(hits: list[Hit], others: list[Hit]) -> list[Hit]:
    """The hits that overlap none of the others."""
    taken = merge(others)
    starts = [other.start for other in taken]
    return [hit for hit in hits if not (at := bisect_left(starts, hit.end)) or taken[at - 1].end <= hit.start]


def merge(hits: list[Hit]) -> list[Hit]:
    """Hits in text order, overlapping ones joined. The one listed first names the kind."""
    merged: list[tuple[int, Hit]] = []
    for rank, hit in sorted(enumerate(hits), key=lambda ranked: ranked[1].start):
        if merged and hit.start < merged[-1][1].end:
            last = merged[-1][1]
            rank, namer = min(merged[-1], (rank, hit))
            merged[-1] = rank, namer._replace(start=last.start, end=max(last.end, hit.end))
        else:
            merged.append((rank, hit))
    return [hit for _, hit in merged]
