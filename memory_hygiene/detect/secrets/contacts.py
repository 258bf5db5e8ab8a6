"""Personal details that are noted and not masked: e-mail and street addresses, phone numbers and birth dates."""

from collections.abc import Iterator
from functools import cache

from memory_hygiene.detect.secrets.hits import Hit, merge
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.lang.languages import all_languages
from memory_hygiene.text.patterns import pattern

_EMAIL = r"(?a)(?<![\w.+%/-])([\w.+%-]{1,64}+)@(?:[A-Za-z0-9-]{1,63}+\.){1,8}([A-Za-z]{2,24}+)(?![\w-]|:[\w~/])"
_NUMBER = r"(?a)(?<![\w+.=/#-])(?:\+ ?|\()?\d(?:[ .()-]{0,2}\d){6,14}+(?![\w:]|[.-]\d)"
_NATIONAL = r"\(\d{2,4}\) ?\d{3,5}[ -]\d{4}|[2-9]\d\d-\d{3}-\d{4}"
_NO_PHONE = r"\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4}|\d{1,3}(?:\.\d{1,3}){3}$|\+?\d+\.\d+$|\+\d{1,3}(?: 000)+$"
_NUMBER_AND_NAME = r"(?<![\w.:/#-])\d{1,5}[A-Za-z]?,? (?:[A-Z][a-z]*\.? |\d{1,3}[a-z]{2} ){1,3}$"  # "12 Mill " Road
# Rua " das Flores, 12"; Haupt|straße " 12"; 住址 "：…路12号"
_NAME_AND_NUMBER = (
    r"\.?(?:(?: [a-z]{2,3}){0,2}(?: [^\W\da-z][^\W\d]+){1,3},?(?: \w\.)?)? \d{1,4}\b|:?[^ -~]{2,30}\d+[^ -~]"
)


def find_contacts(view: View) -> list[Hit]:
    text = view.text
    hits = list(_announced(view))
    if "@" in text:
        for match in pattern(_EMAIL).finditer(text):
            command = text[max(0, match.start() - 30) : match.start()]
            shell = match[1] in ("git", "root") or pattern(r"\b(?:ssh|scp|sftp|mosh)\b[^,;\n]*$").search(command)
            if not shell and match[2].lower() not in words("extension"):
                hits.append(Hit(*match.span(), "e-mail address"))
    if view.digits.count("0") >= 7:
        for match in pattern(_NUMBER).finditer(text):
            if _is_phone(match[0], view.flat[max(0, match.start() - 25) : match.start()]):
                hits.append(Hit(*match.span(), "phone number"))
    return merge(hits) if hits else hits


def _announced(view: View) -> Iterator[Hit]:
    text = view.text
    for start, end, kind in view.cues:
        if kind == "birth" and (date := pattern(_birth_date()).match(view.flat, end)):
            yield Hit(*date.span(1), "birth date")
        elif kind == "street-last" and text[start].isupper():
            if number := pattern(_NUMBER_AND_NAME).search(text, max(0, start - 60), start):
                yield Hit(number.start(), end, "street address")
        elif kind == "street-first":
            number = pattern(r"\b\d{1,4},? $").search(text, max(0, start - 7), start)  # 12 rue
            if rest := number or pattern(_NAME_AND_NUMBER).match(text, end):
                yield Hit(min(start, rest.start()), max(end, rest.end()), "street address")


@cache
def _birth_date() -> str:
    """A date within a few words: with its year, in figures, or with the name of its month."""
    month = "|".join(name for language in all_languages() for names in language.months for name in names.split())
    named = rf"\d\d?\w{{0,2}}\.? (?:\w\w )?(?:{month})\b|\b(?:{month})\.? \d\d?"
    return rf"[^\d\n.;,]{{0,16}}?(\d\d?[ ./]\d\d?\b|\d\d?[^ -~]\d|19\d\d|20[01]\d|{named})"


def _is_phone(number: str, before: str) -> bool:
    if pattern(_NO_PHONE).match(number):
        return False
    if number[0] == "+":
        return sum(map(str.isdigit, number)) >= 9
    if pattern(_NATIONAL).fullmatch(number):
        return True
    if not words("phone").isdisjoint(pattern("[a-z]+").findall(before)):
        return True
    return not before.isascii() and any(word in before for word in words("phone") if not word.isascii())
