"""Passwords that no word announces: one beside a user name, as in `admin / X`, or one that can be nothing else."""

from bisect import bisect_right
from typing import NamedTuple

from memory_hygiene.detect.secrets.cues import Cue
from memory_hygiene.detect.secrets.hits import Evidence, Hit, doubtful_if, strong_if
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_hex
from memory_hygiene.detect.secrets.tokens import value_at
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_SEPARATOR = r"""(?:/ ?| / |:| : )(?=[`'"*]{0,2}[^\s/]{4})"""
_NAME = r"""(?a)(?<![\w./@~$+\\-])([A-Za-z][\w.@+-]{0,50}+)[`'"*]{0,2}$"""
_ODD_WORD = r"(?a)(?<![^\s(`\"'：])(?=[\w.-]{0,30}+[!@#$%&])([\w.!@#$%&^?-]{9,40}+)(?![^\s)`\"',;，。])"
# Other things that mix the classes: Sheet1!A1, Name#1234, Class#method2, %Y%m, R&D, user@Host1, $var1, Python3!
_NOTATION = (
    r"![A-Z$]{1,3}\$?\d+$|^[A-Za-z]+#\d{4}$|^[\w.-]+#[a-z_][\w.-]*$|%|[A-Z]&[A-Z](?![a-z])|^[\w.-]*@[\w.-]+$|^[$#!&]"
    r"|\.\$|^[\w.-]*\D\d?[!?]+$|\d\.\d|\?\w"
)
_ADDRESS = r"(?:://\S{1,60}+|\d\.\d{1,3}\.\d{1,3}+|:\d{4,5}+),? [(`]?$"
_LONGEST_TYPED = 24  # a longer string after a slash is more likely the id of a file
_REACH = 70  # characters from a cue to its pair


class _Pair(NamedTuple):
    name: str
    slash: bool  # and not a colon
    value: str
    bracketed: bool  # the pair fills its brackets
    cue: str  # "login" or "access", if one is before it in its sentence; an address counts as "access"
    direct: bool  # it follows "login:" or the like


def find_pairs(view: View, announced: bool = False) -> list[Hit]:
    """`announced` says that the whole text stands under a title such as "Logins"."""
    text, hits = view.text, []
    cues = [cue for cue in view.cues if cue.kind in ("login", "access")]
    for separator in pattern(_SEPARATOR).finditer(text):
        name = pattern(_NAME).search(text, max(0, separator.start() - 54), separator.start())
        if not name or name[1].lower() in words("password", "pass", "user", "label", "folder"):
            continue
        if value := value_at(text, separator.end()):
            cue, direct = ("login", True) if announced else _cue_before(text, cues, name.start())
            bracketed = text[name.start() - 1 : name.start()] == "(" and text.startswith((")", ".)"), value.end)
            if evidence := _evidence(_Pair(name[1], "/" in separator[0], value.text, bracketed, cue, direct)):
                hits.append(Hit(value.start, value.end, "password", False, evidence))
    return hits


def _cue_before(text: str, cues: list[Cue], place: int) -> tuple[str, bool]:
    index = bisect_right(cues, place, key=lambda cue: cue.end)
    if index and place - (cue := cues[index - 1]).end < _REACH:
        gap = text[cue.end : place]
        if "\n" not in gap and ". " not in gap:
            return cue.kind, cue.kind == "login" and (len(gap.split()) <= 1 or gap.rstrip(" `'\"*(").endswith(":"))
    return "access" if pattern(_ADDRESS).search(text, max(0, place - _REACH), place) else "", False


def _evidence(pair: _Pair) -> Evidence:
    account = pair.name.lower() in words("account-name") or "." in pair.name.partition("@")[2]
    if not (account or pair.cue or pair.bracketed):
        return Evidence.NONE
    level = grade(pair.value)
    if level == Grade.STRONG:
        return strong_if(account or pair.cue == "login")
    if level == Grade.LIKELY and not is_hex(pair.value):
        if pair.cue == "login" and (account or pair.direct):
            return Evidence.STRONG
        return doubtful_if(account or (pair.slash and len(pair.value) <= _LONGEST_TYPED))
    if not pair.slash:  # root:root, db:5432
        return Evidence.NONE
    if level >= Grade.MIXED and len(pair.value) >= 7:
        return doubtful_if(pair.direct or (account and (pair.cue or pair.bracketed)))
    default = pair.direct and pair.value in words("default")
    return doubtful_if(account and (pair.direct or pair.bracketed) and (level == Grade.NUMBER or default))


def find_unannounced(text: str) -> list[Hit]:
    """Words that mix capitals, small letters, digits and symbols."""
    if pattern(r"[!@#$%&](?<=[A-Za-z0-9].)").search(text) is None:
        return []
    found = ((match.start(), match[1].rstrip(".")) for match in pattern(_ODD_WORD).finditer(text))
    return [
        Hit(start, start + len(value), "password", False, Evidence.DOUBTFUL)
        for start, value in found
        if value not in (value.lower(), value.upper())
        and grade(value) == Grade.STRONG
        and not pattern(_NOTATION).search(value)
    ]
