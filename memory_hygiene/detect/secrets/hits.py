"""What every detector returns, and the placeholder that takes its place."""

import re
from bisect import bisect_left
from enum import IntEnum
from typing import NamedTuple

PLACEHOLDER = re.compile(r"\[SECRET-[0-9]+\]")
KEY_PART = "part of a private key"  # the kind of a secret that is of no use alone


class Evidence(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    COPY = 2  # of a value that has strong evidence in another place
    STRONG = 3


class Hit(NamedTuple):
    start: int
    end: int
    kind: str
    personal: bool = False
    evidence: Evidence = Evidence.STRONG


def strong_if(condition: object) -> Evidence:
    return Evidence.STRONG if condition else Evidence.DOUBTFUL


def doubtful_if(condition: object) -> Evidence:
    return Evidence.DOUBTFUL if condition else Evidence.NONE


def shifted(hits: list[Hit], offset: int) -> list[Hit]:
    return [Hit(hit.start + offset, hit.end + offset, *hit[2:]) for hit in hits]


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
            evidence = max(last.evidence, hit.evidence)
            merged[-1] = Hit(last.start, max(last.end, hit.end), namer.kind, namer.personal, evidence)
        else:
            merged.append(hit)
            best = rank
    return merged
