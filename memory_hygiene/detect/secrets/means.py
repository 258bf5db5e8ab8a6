"""A password that a sentence names only as the means of getting in: "use X when it asks for a password"."""

from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_hex, is_random
from memory_hygiene.detect.secrets.tokens import value_at
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_MEANS = (
    r"(?i)\b(?:use[sd]?|using|type|enter|try|needs?|wants|takes|accepts|give it|with(?:(?: \S+){1,2} and)?"
    r"|mit|avec|com|con) (?=\S*\d)"
)
_GOES_ON = r"""["'`]?(?:[.,;)]|\s*$|\s+\(| (?:when|if|for|as|at|on|to|and|but|in|there|everywhere)\b)"""


def _is_chosen(value: str) -> bool:
    """As people make them up: a word and a number, digits for letters, or a chain of words with a number."""
    if pattern(r"[A-Za-z]*").findall(value)[0].lower() in words("product") or is_hex(value):
        return False
    if pattern(r"(?:[A-Za-z]{3,}-){2,}\d{2,}|(?:[a-z]{3,}-){2,}\d+(?:-[a-z]{3,})+").fullmatch(value):
        return value.istitle() or value.count("-") > 2
    if pattern(r"[A-Z][a-z]{3,}[._][A-Z][a-z]{3,}\d+").fullmatch(value):
        return True
    shaped = pattern(r"[A-Za-z]{4}\d{2}|[a-z]\d[a-z]{2}").search(value) and value.isalnum()
    return grade(value) == Grade.STRONG or (grade(value) == Grade.LIKELY and bool(shaped or is_random(value)))


def means_of_entry(text: str, cue_start: int, cue_end: int) -> list[Span]:
    """Such values in the clause that holds the cue."""
    breaks = [match.end() for match in pattern(r"[.;!?] |\n").finditer(text)]
    start = max((place for place in breaks if place <= cue_start), default=0)
    end = min((place for place in breaks if place > cue_end), default=len(text))
    values = (value_at(text, match.end()) for match in pattern(_MEANS).finditer(text, start, end))
    return [
        (value.start, value.end)
        for value in values
        if value and _is_chosen(value.text) and pattern(_GOES_ON).match(text, value.end)
    ]
