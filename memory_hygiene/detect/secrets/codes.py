"""PINs, recovery codes, seed phrases and the numbers of documents. Each reader takes the text after its cue."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from memory_hygiene.detect.secrets.hits import Hit, strong_if
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.reading import Candidate, Tie, after_cue
from memory_hygiene.text.patterns import pattern

_DATE = r"\d{4}[-/.]\d\d[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|(?:19|20)\d\d-(?:19|20)?\d\d|\d+\.\d\d"  # or a sum
_PIN = r"(?=(?:\D?\d){3})[#*]?\d[\dA-D#*-]{2,12}(?: \d{2,4}\b)*(?!\w|[.:/]\d)"
_CODE = r"\d{4,5}(?: \d{4,5})+\b|(?=[A-Za-z-]{0,12}\d)[A-Za-z0-9][A-Za-z0-9-]{5,60}+|[a-f]{5}-[a-f]{5}"
_DOCUMENT = r"(?a)(?:[A-Z]{1,6}[ -]?)?\d(?:[\dA-Z]|[ ./-](?=\d)|-(?=[A-Z]+\d)){3,24}+(?: [A-D]\b)?(?![a-z])"
_SEED_WORDS = 12


def _first(text: str, shape: str, weakest: Tie) -> tuple[Candidate | None, str]:
    """The first word that is tied to the cue and starts a value of this shape, and that value."""
    for candidate in after_cue(text):
        match = pattern(shape).match(text, candidate.token.start) if candidate.tie >= weakest else None
        if match and not candidate.following.among("unit") and not pattern(_DATE).fullmatch(match[0]):
            return candidate, match[0]
    return None, ""


def _pin(shortest: int, text: str) -> list[Hit]:
    found, value = _first(text, _PIN, Tie.ADJACENT)
    if found is None or len(value) < shortest:
        return []
    evidence = strong_if(found.tie == Tie.STATED and len(value) <= 6)
    return [Hit(found.token.start, found.token.start + len(value), "PIN", False, evidence)]


def _recovery_codes(text: str) -> list[Hit]:
    """A list of codes, however it is separated."""
    found, _ = _first(text, _CODE, Tie.ADJACENT)
    hits = []
    place = found.token.start if found else len(text)
    while match := pattern(rf"(?:[\s,;/`\"'*-]|\d\d?[.)] ){{0,12}}({_CODE})").match(text, place):
        hits.append(Hit(*match.span(1), "recovery code", False, strong_if(len(match[1]) >= 8)))
        place = match.end()
    return hits


def _seed_phrase(text: str) -> list[Hit]:
    """Twelve or more short words with no grammar among them."""
    for run in pattern(r"(?<![^\W\d])[a-z]{3,8}(?:(?:,? |,?\n|,?\s\d\d?[.)] )[a-z]{3,8}\b){11,}+").finditer(text):
        found = pattern("[a-z]+").finditer(text, *run.span())
        for grammar, group in groupby(found, lambda word: word[0] in words("not-seed")):
            seed = list(group)
            if not grammar and len(seed) >= _SEED_WORDS and seed[0].start() < 80:
                usual = len(seed) % _SEED_WORDS == 0
                return [Hit(seed[0].start(), seed[-1].end(), "seed phrase", False, strong_if(usual))]
    return []


def _document_number(kind: str, text: str) -> list[Hit]:
    text = pattern(r"(?i)^\)?(?: ?[#№]|[ -]n[or]\.)?").sub(lambda sign: " " * len(sign[0]), text)
    found, value = _first(text, _DOCUMENT, Tie.LINKED)
    digits = sum(map(str.isdigit, value))
    if found is None or not (digits >= 6 or (digits >= 4 and len(value) >= 9)):
        return []
    return [Hit(found.token.start, found.token.start + len(value), kind, personal=True)]


READERS: dict[str, Callable[[str], list[Hit]]] = {
    "pin": partial(_pin, 4),
    "card-code": partial(_pin, 3),
    "recovery": _recovery_codes,
    "seed": _seed_phrase,
    "national-id": partial(_document_number, "national id"),
    "bank-account": partial(_document_number, "bank account number"),
}
