"""The words that tell what a clause is, one data file for each language."""

from memory_hygiene.detect.stale.cues.languages import languages_of
from memory_hygiene.detect.stale.cues.lexicon import (
    CLOCK,
    DATE,
    DATE_FILL,
    NOTHING,
    NUMBER,
    THING,
    TICKET,
    VERSION,
    Hit,
    Lexicon,
    lexicon,
    tokens,
)

__all__ = [
    "CLOCK",
    "DATE",
    "DATE_FILL",
    "NOTHING",
    "NUMBER",
    "THING",
    "TICKET",
    "VERSION",
    "Hit",
    "Lexicon",
    "languages_of",
    "lexicon",
    "tokens",
]
