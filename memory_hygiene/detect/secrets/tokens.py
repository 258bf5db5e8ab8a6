"""Cuts the text near a cue into words, links and possible values, and decides where a value ends."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from memory_hygiene.aliases import Span
from memory_hygiene.detect.secrets.lists import is_unspaced, unspaced_words, words
from memory_hygiene.detect.secrets.shapes import is_scrambled
from memory_hygiene.text.patterns import pattern

Role = Literal["bare", "quoted", "script", "link", "dash", "pause", "stop"]

_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "„": "“”", "‘": "’", "«": "»", "「": "」", "『": "』", "【": "】"}
# After a link, a value may stand alone on a later line, also in a fence.
_BELOW = r"(?:[ *]*+\r?\n\s*+(?:```\w*+\s++)?(?=[^\s§#]\S*+[ \r]*+(?:\n|$)))?"
_SIGNS = rf"(?P<dash>=>|->|[→—–]|[-|](?= |$))|(?P<link>:=|==|[:=]){_BELOW}|(?P<stop>[\n。§])|(?P<pause>[，；、（）])"
_ODD = r"[][{}<>\\|;,\"]|\([^)]*$|^[^(]*\)"
_LONGEST_QUOTE = 200


class Token(NamedTuple):
    role: Role
    start: int
    end: int
    text: str

    def among(self, *kinds: str) -> bool:
        """Whether it is a word of one of these kinds; unspaced script need only hold one."""
        if self.role == "script":
            return any(word in self.text for kind in kinds for word in unspaced_words(kind))
        return self.role == "bare" and self.text.lower().lstrip(".") in words(*kinds)

    @property
    def is_link(self) -> bool:
        if self.role == "script":
            return self.text.endswith(unspaced_words("copula"))
        return self.role == "link" or self.among("copula")


def tokens(text: str, place: int = 0) -> Iterator[Token]:
    while place < len(text):
        start = place
        if sign := pattern(_SIGNS).match(text, place):
            place = sign.end()
            yield Token(cast(Role, sign.lastgroup), start, place, sign[0].strip())
        elif text[place].isspace():
            place += 1
        elif quoted := _quoted(text, place):
            (start, end), place = quoted
            yield Token("quoted", start, end, text[start:end])
        elif is_unspaced(text[place]):
            while place < len(text) and is_unspaced(text[place]):
                place += 1
            yield Token("script", start, place, text[start:place])
        else:
            found, place = _bare(text, place)
            yield from found


def _bare(text: str, place: int) -> tuple[list[Token], int]:
    """A word with the punctuation on either side of it, and where to read on."""
    stop = max(run_end(text, place), place + 1)
    start, end = trim(text, place, stop)
    if end - start < stop - place and pattern(_ODD).search(text, start, end) and is_scrambled(text[start:end]):
        start, end = place, stop - (text[stop - 1] in ".,")  # its edges are as likely to be odd
    found = [Token("pause", place, start, "(")] if start > place and text[place] == "(" else []
    found += [Token("bare", start, end, text[start:end])] if start < end else []
    tail = text[end:stop].strip("\"'`*”’»")
    if tail == ":" == text[stop - 1]:
        return found, stop - 1
    if tail:
        found.append(Token("link" if ":" in tail else "stop" if "." in tail else "pause", end, stop, tail[-1]))
    return found, stop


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
        elif value.endswith("**") and not value.endswith("***"):
            end -= 2
        elif first in "|\"'`“„‘«" or (first == "(" and (last == ")" or ")" not in value)):
            start += 1
        elif value.startswith("**") and not value.startswith("***"):
            start += 2
        else:
            break
    return start, max(start, end)


def _quoted(text: str, place: int) -> tuple[Span, int] | None:
    """What stands inside the quotes or the emphasis that open at `place`, and where they end."""
    if text[place] == "*":  # around several words, emphasis quotes nothing
        match = pattern(r"(\*\*?)([^\s*]\S{0,200}?)\1(?=[\s.,;:)]|$|[^ -~])").match(text, place)
    elif closer := _QUOTES.get(text[place]):
        source = rf"(« ?|.)(\S[^\n]{{0,{_LONGEST_QUOTE}}}?)(?<!\\) ?[{closer}](?![A-Za-z0-9{closer}])"
        match = None if text[place + 1 : place + 2] in closer else pattern(source).match(text, place)
    else:
        return None
    if match is None:
        return None
    nested = _quoted(text[: match.end(2)], match.start(2))
    return nested[0] if nested and nested[1] == match.end(2) else match.span(2), match.end()
