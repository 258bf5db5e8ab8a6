"""What every detector returns, and the placeholder that takes its place."""

import re
from typing import NamedTuple

PLACEHOLDER = re.compile(r"\[SECRET-[0-9]+\]")


class Hit(NamedTuple):
    start: int
    end: int
    kind: str
    personal: bool = False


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
