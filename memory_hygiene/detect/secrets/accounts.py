"""Passwords written beside a user name: `admin / X`, `deploy:X`."""

from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_hex, is_plain_word
from memory_hygiene.detect.secrets.tokens import value_at
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_PAIR = r"""(?a)(?<![\w./:@~$+-])([A-Za-z][\w.@+\\-]{0,50}+)[`'"*]{0,2}( ?/ ?|:| : | \| )(?=[^\s/])"""
_ODD_WORD = r"(?a)(?<![^\s(`\"'/：])(?=[\w.-]{0,30}+[!@#$%&])([\w.!@#$%&^?-]{8,40}+)(?![^\s)`\"',;，。])"
# Other things that mix the classes: Sheet1!A1, Name#1234, Class#method2, %Y%m, R&D, user@Host1, $var1, Python3!
_NOTATION = (
    r"![A-Z$]{1,3}\$?\d+$|#\d{4}$|^[\w.-]+#[A-Za-z_][\w.-]*$|%|[A-Z]&[A-Z](?![a-z])|^[\w.-]*@[\w.-]+$|^[$#!&]|\.\$"
    r"|\$[A-Za-z_]{3}|^[\w.-]*\D\d?[!?]+$|\d\.\d|\?\w"
)
_REACH = 70


def pairs(text: str, cue_end: int, firm: bool) -> list[Span]:
    """`text` starts with a cue, which may itself be the name. A `firm` cue, such as "login", speaks of credentials."""
    spans = []
    for match in pattern(_PAIR).finditer(text, 0, cue_end + _REACH):
        name, separator = match.groups()
        gap = text[cue_end : match.start()]
        value = value_at(text, match.end())
        if pattern(r"\n|\. ").search(gap.lstrip(": \n")):
            break
        if value is None or (is_hex(value.text) and len(value.text) in (7, 12, 40)):
            continue
        if separator == ":" and pattern(r"\d\.\d").search(name):  # a model or an image, and its tag
            continue
        usual = name.lower() in words("account name") or (name == "user" and separator == " / ")
        direct = len(gap.split()) <= 1 or gap.rstrip(" `'\"*(").endswith((":", " is", " are", " as", " with", "="))
        if match.start() < cue_end and not usual:  # "login:maria" names a user, and "ssh/config2" a file
            direct = False
        level = grade(value.text)
        if level == Grade.WORD:
            told = value.text in words("default") or (firm and direct and not is_plain_word(value.text))
            fits = usual and told and separator != " | " and (firm or value.text == name)
        elif level == Grade.NUMBER:
            fits = "/" in separator and direct and (usual or firm) and value.text.isdigit()
        else:
            fits = level >= _needed(firm, direct, usual, separator)
        if fits:
            spans.append((value.start, value.end))
    return spans


def _needed(firm: bool, direct: bool, usual: bool, separator: str) -> Grade:
    if not direct or separator == " | ":
        return Grade.LIKELY if (firm or usual) and "/" in separator else Grade.STRONG
    if firm:
        return Grade.NAME if usual else Grade.MIXED
    return Grade.MIXED if usual and separator == " / " else Grade.LIKELY


def uncued(text: str) -> list[Span]:
    """With no cue at all: the second half of a pair, or a word that mixes all four classes of character."""
    spans = []
    if pattern(r"[!@#$%&](?:(?<=[A-Za-z0-9].)|[A-Za-z0-9]{6})").search(text) is None:
        return []
    for match in pattern(_ODD_WORD).finditer(text):
        value = match[1].rstrip(".")
        paired = pattern(r"(?<![^\s(`])[a-z][\w.@-]{1,40}`? ?/ ?`?$").search(
            text[max(0, match.start() - 50) : match.start()]
        )
        mixed = len(value) >= 9 and not value.islower() and not value.isupper() and not pattern(_NOTATION).search(value)
        alone = text[match.start() - 1 : match.start()] != "/"
        if (paired or (mixed and alone)) and len(value) >= 8 and grade(value) == Grade.STRONG:
            spans.append((match.start(), match.start() + len(value)))
    return spans
