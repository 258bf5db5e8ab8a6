"""The one tokenizer."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from memory_hygiene.text.patterns import pattern

# Thai, kana, Han and Hangul. Their words run together, so each character is a token and a cue is a run of them.
DENSE = "\u0e00-\u0e7f\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_LETTER = rf"[^\W_{DENSE}][\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0903\u093a-\u094f]*+"
_RUN = rf"(?:{_LETTER})++"
_TOKEN = (
    rf"([{DENSE}])"
    r"|(\[SECRET-\d++\]|[a-z]{2,12}+://[^\s`<>\"，。；、（）]*[^\s`<>\"，。；、（）.,;:!?)\]*])"
    rf"|((?:(?<![\w-])--?(?=[a-z])|(?<![\w./])(?:[~.]{{0,2}}/\.?|[.$€£#@]))?"
    rf"{_RUN}(?:(?:[-'’./\\:@_]{{1,2}}+|(?<=\d),(?=\d)){_RUN})*+%?)"
    r"|(->|=>|<=|>=|!=|[^\s*_`\ufe0f\u200d])"
)
_NUMBER = r"[$€£]?\d[\d.,:/-]*+(?:%|[^\W\d_]{1,3})?"
_PLAIN = r"[^\W\d_]++(?:[-'][^\W\d_]++)*+"
_ELIDED = r"(?i)(?:[cdjlmnst]|qu|jusqu)['’](?=[^\W\d_]{2})"  # French: l'utilisateur, n'utilise
_MARKS = frozenset(".,;:!?()[]{}\"'“”„«»‘’—–-|·…。，；：！？（）、「」『』《》【】")


class Shape(Enum):
    WORD = auto()
    NUMBER = auto()  # with its sign of currency or a short unit; also a time or a date in figures
    VALUE = auto()  # a path, URL, address, option, version, identifier or masked secret
    SIGN = auto()  # an arrow, an emoji, "=" or "&"
    MARK = auto()  # punctuation


class Word(NamedTuple):
    text: str
    key: str  # in small letters
    shape: Shape
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def _classified(token: str) -> tuple[str, Shape]:
    key = token.lower().replace("’", "'")
    if token in _MARKS:
        return key, Shape.MARK
    if len(token) <= 2 and not any(map(str.isalnum, token)) and not pattern(f"[{DENSE}]").match(token):
        return key, Shape.SIGN
    if pattern(_NUMBER).fullmatch(key):
        return key, Shape.NUMBER
    plain = pattern(_PLAIN).fullmatch(key) or not pattern(r"[!-@\[-`~]").search(key)
    return key, Shape.WORD if plain else Shape.VALUE


@lru_cache(maxsize=256)
def words(text: str) -> tuple[Word, ...]:
    """Every token of `text`, punctuation included. Markdown's emphasis marks and backticks are passed over."""
    found = []
    for match in pattern(_TOKEN).finditer(text):
        token, (start, end) = match[0], match.span()
        if ("'" in token or "’" in token) and (elided := pattern(_ELIDED).match(token)):
            found.append(Word(elided[0], _classified(elided[0])[0], Shape.WORD, start, start + elided.end()))
            token, start = token[elided.end() :], start + elided.end()
        key, shape = _classified(token)
        found.append(tuple.__new__(Word, (token, key, shape, start, end)))  # twice as fast as Word(...)
    return tuple(found)
