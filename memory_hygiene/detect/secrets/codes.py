"""PINs, recovery codes, seed phrases and the numbers of documents, each after its cue."""

from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.reading import Candidate, Tie, candidates
from memory_hygiene.detect.secrets.shapes import Grade, grade
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_DATE = r"\d{4}[-/.]\d\d[-/.]\d\d?$|\d\d?[-/.]\d\d?[-/.]\d{4}$|(?:19|20)\d\d-(?:19|20)?\d\d$"


def is_pin(candidate: Candidate, shortest: int = 4) -> bool:
    value = candidate.token.text
    if candidate.tie < Tie.LINKED or candidate.following.among("unit") or pattern(_DATE).match(value):
        return False
    shaped = pattern(r"[#*]?[0-9A-D][0-9A-D#* -]{1,14}").fullmatch(value)
    digits = sum(map(str.isdigit, value))
    return bool(shaped) and (digits >= shortest or (digits >= 3 and not value.isdigit() and len(value) >= 4))


def pins(text: str, shortest: int, tie: Tie = Tie.ADJACENT, changed: bool = False) -> list[Span]:
    for candidate in candidates(text, tie, changed):
        start, end = candidate.token.start, candidate.token.end
        if candidate.token.text.isdigit() and (groups := pattern(r"(?: \d{2,4}\b(?![.:/-]\d)){1,3}").match(text, end)):
            end = groups.end()
        if is_pin(candidate._replace(token=candidate.token._replace(text=text[start:end])), shortest):
            return [(start, end)]
    return []


def recovery_codes(text: str) -> list[Span]:
    """A list of codes, however it is separated."""
    code = pattern(r"(?a)(\d{4,5}(?: \d{4,5})+\b|[A-Za-z0-9][A-Za-z0-9-]{5,60}+)")
    first = next((found for found in candidates(text) if found.tie >= Tie.LINKED and _is_code(text, found)), None)
    spans: list[Span] = []
    place = first.token.start if first else len(text)
    while (match := code.match(text, place)) and (not spans or _is_code_shaped(match[0])):
        spans.append(match.span())
        gap = pattern(r"(?:[\s,;/`\"'*-]|and |\d\d?[.)] ){1,12}").match(text, match.end())
        place = gap.end() if gap else len(text)
    return spans


def _is_code(text: str, candidate: Candidate) -> bool:
    return bool(pattern(r"\d{4,5} \d{4}").match(text, candidate.token.start)) or _is_code_shaped(candidate.token.text)


def _is_code_shaped(value: str) -> bool:
    if pattern(r"[0-9a-f]{4,6}(?:-[0-9a-f]{4,6})+|[A-Z0-9]{4,5}(?:-[A-Z0-9]{4,5})+").fullmatch(value):
        return not pattern(_DATE).match(value)
    return len(value) >= 6 and any(map(str.isdigit, value)) and grade(value) >= Grade.NUMBER


def seed_phrase(text: str) -> list[Span]:
    """Twelve or more short words with no grammar among them."""
    run = pattern(r"(?<![^\W\d])[a-z]{3,8}(?:(?:,? |,?\n|,?\s\d\d?[.)] )[a-z]{3,8}\b){11,}+")
    for match in run.finditer(text):
        found = list(pattern("[a-z]+").finditer(text, *match.span()))
        start = 0
        for index in range(len(found) + 1):
            if index == len(found) or found[index][0] in words("not seed"):
                if index - start >= 12 and found[start].start() < 80:
                    return [(found[start].start(), found[index - 1].end())]
                start = index + 1
    return []


def document_number(text: str) -> list[Span]:
    number = pattern(r"(?a)(?:[A-Z]{1,6}[ -]?)?\d(?:[\dA-Z]|[ ./-](?=\d)|-(?=[A-Z]+\d)){3,24}+(?: [A-D]\b)?(?![a-z])")
    lead = pattern(r"(?i)\)?(?: ?[#№]|[ -]n[or]\.)?").match(text)
    skipped = lead.end() if lead else 0
    text = " " * skipped + text[skipped:]
    for candidate in candidates(text):
        start = candidate.token.start + candidate.token.text.startswith(("#", "№"))
        match = number.match(text, start)
        digits = sum(map(str.isdigit, match[0])) if match else 0
        lettered = match and digits >= 4 and len(match[0]) >= 9 and pattern(r"\d[A-Z]").search(match[0])
        if match and candidate.tie >= Tie.LINKED and (digits >= 6 or lettered):
            amount = candidate.following.among("unit") or pattern(r"\d+\.\d\d$").match(match[0])
            return [] if amount or pattern(_DATE).match(match[0]) else [match.span()]
    return []
