"""E-mail addresses and phone numbers."""

from memory_hygiene.detect.secrets.hits import Hit, merge
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_EMAIL = r"(?a)(?<![\w.+%/-])([\w.+%-]{1,64}+)@(?:[A-Za-z0-9-]{1,63}+\.){1,8}([A-Za-z]{2,24}+)(?![\w-]|:[\w~/])"
_NUMBER = r"(?a)(?<![\w+.=/#-])(?:\+ ?|\()?\d(?:[ .()-]{0,2}\d){6,14}+(?![\w:]|[.-]\d)"
_NATIONAL = r"\(\d{2,4}\) ?\d{3,5}[ -]\d{4}|[2-9]\d\d-\d{3}-\d{4}"
_NO_PHONE = r"\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4}|\d{1,3}(?:\.\d{1,3}){3}$|\+?\d+\.\d+$|\+\d{1,3}(?: 000)+$"


def find_contacts(view: View) -> list[Hit]:
    text = view.text
    hits = []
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
