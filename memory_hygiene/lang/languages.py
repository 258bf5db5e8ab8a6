"""The languages in data/, and which of them an entry is written in."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from memory_hygiene.text.patterns import pattern

DATA = Path(__file__).parent / "data"
_MIN_SCORE = 3  # one short word, such as the "Los" of a city, shows no language


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    """One folder of data. docs/detectors.md explains the keys of its language.toml."""

    code: str
    stemmer: str = ""
    script: str = ""
    letters: str = ""
    markers: frozenset[str] = frozenset()
    abbreviations: frozenset[str] = frozenset()
    before_number: frozenset[str] = frozenset()
    before_ordinal: frozenset[str] = frozenset()
    before_date: frozenset[str] = frozenset()
    months_that_are_words: frozenset[str] = frozenset()
    months: tuple[str, ...] = ()
    date: str = ""


Languages = tuple[Language, ...]


def _load(file: Path) -> Language:
    values = tomllib.loads(file.read_text(encoding="utf-8"))
    for key, value in values.items():
        if Language.__annotations__[key] == frozenset[str]:
            values[key] = frozenset(value.split())
    return Language(file.parent.name, **{**values, "months": tuple(values.get("months", ()))})


@cache
def all_languages() -> Languages:
    """English first."""
    return tuple(sorted(map(_load, DATA.glob("*/language.toml")), key=lambda one: (one.code != "en", one.code)))


@cache
def in_any_language(key: str) -> frozenset[str]:
    """One word list of every language.toml together."""
    return frozenset().union(*(getattr(language, key) for language in all_languages()))


@cache
def _markers() -> dict[str, list[Language]]:
    found: dict[str, list[Language]] = {}
    for language in all_languages():
        for word in language.markers:
            found.setdefault(word, []).append(language)
    return found


@lru_cache(maxsize=256)
def _scores(text: str) -> dict[Language, int]:
    """For the languages in Latin letters. A long or accented word is better evidence than "de" or "la"."""
    scores = {one: 0 for one in all_languages() if one.markers}
    # A capital inside a sentence is a name or an acronym: "Los Angeles", "EU".
    words = pattern(r"(?:^|(?<=[.:!?] ))[^\W\d_]++|\b[a-zß-ÿ][^\W\d_]*+").findall(text)
    for word in _markers().keys() & map(str.lower, words):
        for language in _markers()[word]:
            scores[language] += 1 + (len(word) > 3 or not word.isascii())
    for language in () if text.isascii() else scores:
        scores[language] += 2 * bool(language.letters and pattern(language.letters).search(text))
    return scores


def languages_of(text: str, min_score: int = _MIN_SCORE) -> Languages:
    """English, at most one more language in Latin letters, and each language whose own script `text` has.

    Entries mix English into every language. The choice depends on this text alone, so that no other entry can
    change how it is read.
    """
    english, *others = all_languages()
    scores = _scores(text)
    best = max((one for one in others if one.markers), key=scores.__getitem__)
    latin = [best] if scores[best] >= max(min_score, scores[english] + 1) else []
    scripts = [] if text.isascii() else [one for one in others if one.script and pattern(one.script).search(text)]
    return (english, *latin, *scripts)


@cache
def _snowball(name: str) -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem_word: Callable[[str], str] = Stemmer(name).stemWord
    return stem_word


@lru_cache(maxsize=1 << 16)
def stem(word: str, languages: Languages) -> str:
    """The Snowball stem of a word in small letters, by the one language of its entry that it can belong to."""
    own = next((one for one in languages if one.script and pattern(one.script).match(word)), None)
    language = own or [one for one in languages if not one.script][-1]
    return _snowball(language.stemmer)(word) if language.stemmer else word
