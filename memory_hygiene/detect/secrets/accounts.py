"""Passwords that no word announces: one beside a user name, as in `admin / X`, or one that can be nothing else."""

from bisect import bisect_right

from memory_hygiene.detect.secrets.hits import Evidence, Hit, doubtful_if, strong_if
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_hex, is_random
from memory_hygiene.detect.secrets.tokens import Token, value_at
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_SEPARATOR = r"""(?:/ ?| / |:| : )(?=[`'"*]{0,2}[^\s/]{4})"""
_NAME = r"""(?a)(?<![\w./@~$+\\-])([A-Za-z][\w.@+-]{0,50}+)[`'"*]{0,2}$"""
_ODD_WORD = r"(?a)(?<![^\s(`\"'：])(?=[\w.-]{0,30}+[!@#$%&])([\w.!@#$%&^?-]{9,40}+)(?![^\s)`\"',;，。])"
# Other things that mix the classes: Sheet1!A1, Name#1234, Class#method2, %Y%m, R&D, user@Host1, $var1, Python3!
_NOTATION = (
    r"![A-Z$]{1,3}\$?\d+$|^[A-Za-z]+#\d{4}$|^[\w.-]+#[a-z_][\w.-]*$|%|[A-Z]&[A-Z](?![a-z])|^[\w.-]*@[\w.-]+$|^[$#!&]"
    r"|\.\$|\$[A-Za-z_]{3}|^[\w.-]*\D\d?[!?]+$|\d\.\d|\?\w"
)
_REACH = 70  # characters from a cue to its pair
_PAIR_CUES = ("login", "access", "password", "pass")


def find_pairs(view: View, announced: bool = False) -> list[Hit]:
    """`announced` says that the whole text stands under a title such as "Logins"."""
    text, hits = view.text, []
    cues = [cue for cue in view.cues if cue.kind in _PAIR_CUES]
    ends = [cue.end for cue in cues]
    for separator in pattern(_SEPARATOR).finditer(text):
        at = separator.start()
        name = pattern(_NAME).search(text, max(0, at - 54), at)
        if not name or name[1].lower() in words("password", "pass", "user") or pattern(r"\d\.\d").search(name[1]):
            continue
        if value := value_at(text, separator.end()):
            cue = cues[index - 1] if (index := bisect_right(ends, name.start())) else None
            gap = text[cue.end : name.start()] if cue and name.start() - cue.end < _REACH else "\n"
            kind = "login" if announced else cue.kind if cue and not pattern(r"\n|\. ").search(gap) else ""
            direct = kind == "login" and (len(gap.split()) <= 1 or gap.rstrip(" `'\"*(").endswith(":"))
            bracketed = text[name.start() - 1 : name.start()] == "(" and text[value.end :][:2].lstrip(".")[:1] == ")"
            if evidence := _evidence(name[1], separator[0], value, kind, direct, bracketed):
                hits.append(Hit(value.start, value.end, "password", False, evidence))
    return hits


def _evidence(name: str, separator: str, value: Token, cue: str, direct: bool, bracketed: bool) -> Evidence:
    """`cue` is the kind of the last cue before it in its sentence. `direct`: it follows "login:" or the like."""
    level, slash = grade(value.text), "/" in separator
    account = name.lower() in words("account-name") or "@" in name[1:]
    if level == Grade.STRONG and (account or cue or (slash and not pattern(_NOTATION).search(value.text))):
        return strong_if(account or cue == "login")
    if level == Grade.LIKELY and not is_hex(value.text):
        if cue == "login" and (account or direct or slash):
            return strong_if(account or direct)
        chosen = slash and not is_random(value.text)
        return doubtful_if(
            (account and (slash or not value.text.islower()))
            or (chosen and (bracketed or (cue and separator == " / ")))
        )
    if direct and (slash or account) and level in (Grade.NUMBER, Grade.MIXED):
        return doubtful_if(account or separator == " / ")
    return doubtful_if(direct and account and slash and value.text in words("default"))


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
