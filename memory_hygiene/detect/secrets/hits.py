"""What every detector returns, and the placeholder that takes its place."""

import re
from bisect import bisect_left
from typing import NamedTuple

PLACEHOLDER = re.compile(r"\[SECRET-[0-9]+\]")
KEY_PART = "part of a private key"  # the kind of a secret that is of no use alone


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
    merged: list[Hit] = []
    best = 0
    for _, rank, hit in sorted((hit[0], rank, hit) for rank, hit in enumerate(dict.fromkeys(hits))):
        if merged and hit.start < (last := merged[-1]).end:
            namer, best = (hit, rank) if rank < best else (last, best)
            merged[-1] = Hit(last.start, max(last.end, hit.end), namer.kind, namer.personal)
        else:
            merged.append(hit)
            best = rank
    return merged
