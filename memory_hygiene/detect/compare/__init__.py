"""Compares texts: what differs, what repeats, what contradicts, what is said elsewhere and what is no longer said."""

from memory_hygiene.detect.compare.changes import Kind
from memory_hygiene.detect.compare.covered import find_covered
from memory_hygiene.detect.compare.difference import Difference, difference
from memory_hygiene.detect.compare.loss import contradicted, lost, missing, says, sounds_like_a_rule
from memory_hygiene.detect.compare.nearest import best_match, closest
from memory_hygiene.detect.compare.overlaps import find_overlaps, sentence_keys
from memory_hygiene.detect.compare.values import Cover, Overlap, Text

__all__ = [
    "Cover",
    "Difference",
    "Kind",
    "Overlap",
    "Text",
    "best_match",
    "closest",
    "contradicted",
    "difference",
    "find_covered",
    "find_overlaps",
    "lost",
    "missing",
    "says",
    "sentence_keys",
    "sounds_like_a_rule",
]
