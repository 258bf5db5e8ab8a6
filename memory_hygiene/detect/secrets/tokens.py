"""Cuts the text near a cue into words, links and possible values, and decides where a value ends."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from memory_hygiene.detect.secrets.cues import is_unspaced
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.shapes import is_scrambled
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

Role = Literal["bare", "quoted", "script", "link", "pause", "stop", "line"]

_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "„": "“”", "‘": "’", "«": "»", "「": "」", "『": "』", "【": "】"}
_LINKS = ("=>", "->", ":=", "==", ":", "=", "→", "—", "–", "- ", "| ")
_MARKS: dict[str, Role] = {"\n": "line", "。": "stop", "§": "stop", **dict.fromkeys("，；、（）", "pause")}
_ODD = r"[][{}<>\\|;,\"]|\([^)]*$|^[^(]*\)"
_LONGEST_QUOTE = 200


class Token(NamedTuple):
    role: Role
    start: int
    end: int
    text: str

    def among(self, section: str) -> bool:
        """Whether it is a word of that list; unspaced script need only hold one."""
        if self.role == "script":
            return any(word in self.text for word in words(section) if word >= "\u0e00")
        return self.role == "bare" and self.text.lower().lstrip(".") in words(section)


def tokens(text: str, place: int = 0) -> Iterator[Token]:
    while place < len(text):
        char = text[place]
        if char in _MARKS:
            yield Token(_MARKS[char], place, place + 1, char)
            place += 1
        elif char.isspace():
            place += 1
        elif text.startswith(_LINKS, place) or text[place:] == "|":
            link = next((link for link in _LINKS if text.startswith(link, place)), char)
            yield Token("link", place, place + len(link), link.strip())
            place += len(link)
        elif quoted := _quoted(text, place):
            (start, end), place = quoted
            yield Token("quoted", start, end, text[start:end])
        elif is_unspaced(char):
            start = place
            while place < len(text) and is_unspaced(text[place]):
                place += 1
            yield Token("script", start, place, text[start:place])
        else:
            stop = max(run_end(text, place), place + 1)
            start, end = trim(text, place, stop)
            if end - start < stop - place and pattern(_ODD).search(text, start, end) and is_scrambled(text[start:end]):
                start, end = place, stop - (text[stop - 1] in ".,")  # its edges are as likely to be odd
            if start > place and text[place] == "(":
                yield Token("pause", place, start, "(")
            if start < end:
                yield Token("bare", start, end, text[start:end])
            if tail := text[end:stop].strip("\"'`*”’»"):
                yield Token("link" if ":" in tail else "stop" if "." in tail else "pause", end, stop, tail[-1])
            place = stop


def value_at(text: str, place: int) -> Token | None:
    """The value that starts at `place`, without its quotes."""
    token = next(tokens(text[place : place + 2 * _LONGEST_QUOTE]), None)
    if token is None or token.role not in ("bare", "quoted"):
        return None
    return token._replace(start=place + token.start, end=place + token.end)


def run_end(text: str, place: int) -> int:
    """Where the unspaced characters from `place` end, or the next field of a connection string or JSON begins."""
    match = pattern(r"""(?:[!#-%(-+\--:<-~]++|[;&,](?![A-Za-z][A-Za-z_ ]{1,20}=|["']\w+["']:)|["'](?![,}]))*+""")
    while (found := match.match(text, place)) and (place := found.end()) < len(text):
        char = text[place]
        if char.isascii() or char.isspace() or is_unspaced(char) or char in "。，；、（）「」『』【】—→":
            break
        place += 1
    return place


def trim(text: str, start: int, end: int) -> Span:
    """Leave out the sentence's punctuation. "!", "?" and the like stay, as they often end a password."""
    if (tag := text.find("</", start, end)) > start:
        end = tag
    for _ in range(6):
        if start >= end:
            break
        first, last, value = text[start], text[end - 1], text[start:end]
        unopened = last in ")]}" and value.count(last) > value.count("([{"[")]}".index(last)])
        if unopened or (last in ".,;:|\"'`“”’»" and not value.endswith("...")):
            end -= 1
        elif value.endswith("**") and not value.endswith("***") and "**" in text[max(0, start - 60) : start + 2]:
            end -= 2
        elif first in "|\"'`“„‘«" or (first == "(" and (last == ")" or ")" not in value)):
            start += 1
        elif value.startswith("**") and not value.startswith("***"):
            start += 2
        else:
            break
    return start, max(start, end)


def _quoted(text: str, place: int) -> tuple[Span, int] | None:
    """What stands inside the quotes or emphasis that open at `place`, and where they end."""
    opener = "**" if text.startswith("**", place) else text[place]
    if opener not in _QUOTES and opener not in ("*", "**"):
        return None
    start = place + len(opener)
    closers = (opener,) if opener[0] == "*" else tuple(_QUOTES[opener])
    for end in range(start + 1, min(start + _LONGEST_QUOTE, len(text))):
        if text[end] == "\n":
            break
        after = text[end + len(opener) : end + len(opener) + 1]
        if (
            text.startswith(closers, end)
            and text[end - 1] != "\\"
            and not (after.isascii() and after.isalnum())
            and after != opener[0]
        ):
            inner = text[start:end]
            if opener == "*" and after.isascii() and after.strip(" \n.,;:)"):
                continue
            if (inner[0].isspace() and opener != "«") or not inner.strip(opener[0] + " "):
                break
            nested = _quoted(inner, 0) if opener[0] == "*" else None
            if nested and nested[1] == len(inner):
                return (start + nested[0][0], start + nested[0][1]), end + len(opener)
            return (end - len(inner.lstrip()), start + len(inner.rstrip())), end + len(opener)
    return None
