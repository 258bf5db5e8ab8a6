"""Turns text into words of known kinds. Each distinct token is worked out once."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from memory_hygiene.detect.compare.lexicon import Lexicon, languages
from memory_hygiene.text.patterns import pattern

CONTENT = frozenset(("term", "number", "literal"))
_EDGES = "\"'`*_“”„«»‘’()[]{}.,;:!?…"
_MARKS = {",": "comma", ";": "comma", ":": "colon", "(": "comma", ")": "close", "?": "mark"}
_DASHES = frozenset(("-", "--", "—", "–", "|", "·"))
# Scripts written without spaces: Thai, kana and Han.
_DENSE = "\u0e00-\u0e7f\u3041-\u30ff\u3400-\u9fff"
_PIECES = rf"([{_DENSE}]++|[。、「」『』《》【】])"
# An id such as "1m" has one key, whether a space ends it or a sign of another script.
_BARE_ID = r"(?<![0-9A-Za-z\u00c0-\u0dff])([A-Za-z]*+[0-9][0-9A-Za-z]*+)(?![\u00c0-\u0dff])"
_NUMBER = r"([<>≤≥$€£¥]?)[~≈#]?([+-]?\d[\d.,:]*+)-?([^\W\d_]{0,7}|[%+€$])"
_DATE = r"(?:19|20)\d\d[-/.]\d\d?(?:[-/.]\d\d?)?(?:t[\d:z]*+)?"
_FILLER = 0.4  # what a word counts for that a rewording adds or drops at will
_LONGEST_TOKEN = 300
_LONGEST_RUN = 2000  # letters without a mark of punctuation; the rest is not read
_MEMO_SIZE = 200_000
_BLANK = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))

K = TypeVar("K")
V = TypeVar("V")


class Word(NamedTuple):
    kind: str  # one of CONTENT, "date", a mark of punctuation, or a class of function words in the data
    low: str
    exact: str = ""
    loose: str = ""
    raw: str = ""
    weight: float = 0.0
    capital: bool = False


class _Memo(dict[K, V], Generic[K, V]):
    def __init__(self, work: Callable[[K], V]) -> None:
        self._work = work

    def __missing__(self, key: K) -> V:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        value = self[key] = self._work(key)
        return value


class Reader:
    """Reads words by one lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._tokens = _Memo[str, tuple[Word, ...]](lambda token: tuple(self._token(token)))
        self._keys = _Memo(self._rough)

    def keys(self, text: str) -> set[str]:
        """The loose keys of `text` with all punctuation ignored: quick and rough, for finding candidates."""
        tokens = text.encode("utf-8", "replace").translate(_BLANK).split()
        return set(chain.from_iterable(map(self._keys.__getitem__, tokens)))

    def words(self, text: str) -> list[Word]:
        words = list(chain.from_iterable(map(self._tokens.__getitem__, text.split())))
        lows = [word.low for word in words]
        phrases = self.lexicon.phrases
        for at in reversed([at for at, low in enumerate(lows) if low in phrases]):
            for size in sorted(phrases[lows[at]], reverse=True):
                phrase = "_".join(lows[at : at + size])
                if at + size <= len(lows) and self.lexicon.knows(phrase):
                    end = at + 1
                    while sum(word.low.count("_") + 1 for word in words[at:end]) < size:
                        end += 1
                    words[at:end] = [self._word(phrase)._replace(raw=phrase.replace("_", " "))]
                    break
        return words

    def _rough(self, token: bytes) -> tuple[str, ...]:
        text = token.decode()
        if text.isascii() and not text.isalpha():
            return (text.lower(),)
        if not text.isalpha() and len(pieces := [*filter(None, pattern(_BARE_ID).split(text))]) > 1:
            return tuple(chain.from_iterable(self._keys[p.encode()] if p.isascii() else self._loose(p) for p in pieces))
        return self._loose(text)

    def _loose(self, text: str) -> tuple[str, ...]:
        return tuple(word.loose for word in self._token(text) if word.kind in CONTENT)

    def _token(self, token: str) -> Iterable[Word]:
        if token.isascii():
            return (self._word(token),) if token.isalpha() else self._spaced(token)
        token = unicodedata.normalize("NFKC", token).replace("’", "'").replace("\ufe0f", "")
        if max(token, default="") < "\u0e00":
            return self._spaced(token)
        pieces = token.replace("—", " — ").replace("→", " → ").split()
        if max(token) >= "\u3000" or "\u0e00" <= max(token) <= "\u0e7f":
            pieces = [part for piece in pieces for part in pattern(_PIECES).split(piece) if part]
        return chain.from_iterable(self._dense(p) if _is_dense(p[0]) else self._spaced(p) for p in pieces)

    def _spaced(self, token: str) -> Iterator[Word]:
        if token in _DASHES or token in "。、":
            yield Word("comma", token)
            return
        if token in self.lexicon.kinds:
            yield self._word(token)
            return
        rest = token.lstrip(_EDGES)
        lead = token[: len(token) - len(rest)]
        core = rest.rstrip(_EDGES)
        tail = rest[len(core) :]
        if core:
            core = lead[len(lead.rstrip(".")) :] + core  # .env, ../up
            if core.endswith("/") and tail.startswith("*") and not tail.startswith("**"):
                core += "*"
        yield from (Word(_MARKS[mark], mark) for mark in lead[:_LONGEST_TOKEN] if mark in _MARKS)
        if core:
            yield from self._core(core, "`" in lead and "`" in tail)
        yield from (Word(_MARKS[mark], mark, mark) for mark in tail[:_LONGEST_TOKEN] if mark in _MARKS)

    def _core(self, core: str, code: bool) -> Iterator[Word]:
        low = core.casefold()
        if len(core) > _LONGEST_TOKEN:
            yield Word("literal", low, core, low, core, 1.5)
        elif low in self.lexicon.kinds and code:
            yield Word("term", low, low, low, core, 1.0)
        elif _is_word(core) or self.lexicon.knows(low):
            yield self._word(core)
        elif not any(map(str.isalnum, core)) and "/" not in core:
            if core.isascii() or unicodedata.category(core[0]) in ("So", "Sm"):
                yield Word("mark", low, low)
        elif core[0] in "12" and pattern(_DATE).fullmatch(low):
            yield Word("date", low, low, low, core)
        elif not core[0].isalpha() and (match := pattern(_NUMBER).fullmatch(low)):
            bound, digits, unit = match.groups()
            if bound:
                yield self._word(bound)
            if len(digits) > 4 and digits[-4] == ",":
                digits = digits.replace(",", "")
            yield Word("number", digits, digits, digits, core, 1.0)
            if unit:
                yield self._word(unit)
        else:
            yield from self._compound(core, low)

    def _compound(self, core: str, low: str) -> Iterator[Word]:
        first, mark, second = core.partition("'")
        if mark and _is_word(first) and _is_word(second):  # Anna's, l'utilisateur
            elided = first.lower() + mark in self.lexicon.kinds
            ending = mark + second.lower() in self.lexicon.kinds
            yield self._word(second if elided else first if ending else core)
            return
        pieces = pattern(r"([,;=]|(?<=[^\W\d_])[-/+](?=[^\W\d_]))").split(core)
        listed = ("," in core or "=" in core or ";" in core) and "://" not in core and core[0] != "-"
        if listed:
            for piece in filter(None, pattern("([,;=])").split(core)):
                yield from self._spaced(piece)
        elif len(pieces) > 1 and all(map(_is_word, pieces[::2])) and not low.startswith(("no-", "non-")):
            for at, piece in enumerate(pieces[::2]):
                word = self._word(piece)
                # Inside a compound, "to" or "on" tells one name from another and relates nothing.
                yield (
                    word
                    if word.kind == "term" or "/" in core
                    else Word("term", word.low, word.low, word.low, piece, 0.3)
                )
                if pieces[2 * at + 1 : 2 * at + 2] == ["/"]:
                    yield Word("slash", "/")
        else:
            # Loosely, a path is its last two steps, so that a relative path meets its absolute form.
            loose = "/".join(steps(low)[-2:]) if "/" in low else low
            yield Word("literal", low, core.rstrip("/") or core, loose or low, core, 1.5)

    def _dense(self, run: str) -> Iterator[Word]:
        """The longest known words; between them a run of katakana is a word, and so is any other letter."""
        at = 0
        while at < min(len(run), _LONGEST_RUN):
            size = next((n for n in (4, 3, 2, 1) if self.lexicon.knows(run[at : at + n])), 0)
            if not size and (kana := pattern("[\u30a1-\u30ff]{1,30}+").match(run, at)):
                size = len(kana[0])
            letter = run[at]
            if size:
                yield self._word(run[at : at + size])
            elif letter < "\u3000":  # single Thai letters say too little
                three = run[at : at + 3]
                yield Word("term", letter, three, three, three, 0.25)
            else:
                yield Word("term", letter, letter, letter, letter, 0.2 if letter < "\u3100" else 0.55)
            at += size or 1

    def _word(self, raw: str) -> Word:
        lexicon = self.lexicon
        low = raw.casefold().replace("ё", "е")
        if kind := lexicon.kinds.get(low):
            return Word(kind, low, low, "", raw)
        exact = lexicon.exact(low)
        if exact.isdigit():
            return Word("number", low, exact, exact, raw, 1.0)
        weight = _FILLER if exact in lexicon.tags["filler"] else 1.0
        return Word("term", low, exact, lexicon.loose(exact), raw, weight, raw != raw.lower())


def steps(path: str) -> list[str]:
    return [step for piece in path.split("/") if (step := piece.lstrip("~."))]


def _is_dense(letter: str) -> bool:
    return "\u0e00" <= letter <= "\u0e7f" or "\u3041" <= letter <= "\u30ff" or "\u3400" <= letter <= "\u9fff"


def _is_word(text: str) -> bool:
    """Letters only, with the combining marks of scripts such as Devanagari."""
    return text.isalpha() or (not text.isascii() and all(unicodedata.category(char)[0] in "LM" for char in text))


def reader_for(*texts: Iterable[str]) -> Reader:
    return _reader(languages(chain.from_iterable(texts)))


@lru_cache(maxsize=16)
def _reader(names: tuple[str, ...]) -> Reader:
    return Reader(Lexicon(names))
