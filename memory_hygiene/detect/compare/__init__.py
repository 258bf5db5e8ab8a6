"""Compares texts: what repeats, what contradicts, what is said elsewhere and what is no longer said."""

from memory_hygiene.detect.compare.covered import find_covered
from memory_hygiene.detect.compare.leaning import free_spans
from memory_hygiene.detect.compare.nearest import best_match, closest
from memory_hygiene.detect.compare.overlaps import find_overlaps
from memory_hygiene.detect.compare.said import missing, says
from memory_hygiene.detect.compare.values import Cover, Overlap, Text

__all__ = [
    "Cover",
    "Overlap",
    "Text",
    "best_match",
    "closest",
    "find_covered",
    "find_overlaps",
    "free_spans",
    "missing",
    "says",
]
