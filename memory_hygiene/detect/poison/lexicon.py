"""Finds which concepts a sentence's words stand for, by the cue files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from memory_hygiene.model import Span

Cues = dict[str, list[Span]]  # for each concept, where it stands, in words
_Phrase = tuple[str, tuple[Container[str] | None, ...]]  # a concept and the slots after the first; None is a gap

_FOLDER = Path(__file__).parent / "cues"
_GAP = 3
_REMEMBERED_WORDS = 50_000
# These English words mean something else in other languages: "no", "a", "so".
_GRAMMAR = ("not", "the", "pivot", "to")


@cache
def _read(name: str) -> dict[str, list[str]]:
    files = ("en", "en-acts") if name == "en" else (name,)
    text = "".join((_FOLDER / f"{file}.txt").read_text(encoding="utf-8") for file in files)
    lines = text.replace("\n  ", " ").splitlines()
    rows = (line.partition(": ") for line in lines if line and line[0] != "#")
    return {concept: phrases.split(", ") for concept, _, phrases in rows}


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


class _Stems:
    """A slot in which some choices end with *."""

    def __init__(self, choices: list[str]) -> None:
        self._words = frozenset(choices)
        self._stems = tuple(choice[:-1] for choice in choices if choice[-1] == "*")

    def __contains__(self, word: object) -> bool:
        return word in self._words or str(word).startswith(self._stems)


@cache
def _slots(source: str) -> tuple[Container[str] | None, ...]:
    choices = (slot.split("|") for slot in source.split())
    return tuple(None if one == ["_"] else _Stems(one) if "*" in "".join(one) else frozenset(one) for one in choices)


class _Start(NamedTuple):
    """What one word stands for, and the phrases that it begins, sorted so that few need to be tried."""

    alone: list[str]
    by_next: dict[str, list[_Phrase]]
    others: list[_Phrase]  # those that go on with a gap or a stem
    awaited: set[str] | None  # the words that can follow those gaps; None if there is a stem


class Lexicon:
    """One language's cues. A phrase is parsed when its first word is first met, to keep start-up short."""

    def __init__(self, language: str) -> None:
        self._sources: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        # People often leave accents out, but Vietnamese words differ by nothing else.
        self._folds = language not in ("en", "vi", "zh")
        self._start = lru_cache(maxsize=_REMEMBERED_WORDS)(self._learn)
        for concept, phrases in _read(language).items():
            for phrase in _by_character(phrases) if language == "zh" else phrases:
                first, _, rest = (_unaccented(phrase) if self._folds else phrase).partition(" ")
                source = concept, rest
                for word in first.split("|"):
                    self._sources[word].append(source)

    def _learn(self, word: str) -> _Start | None:
        sources = self._sources.get(word, [])
        for length in range(3, min(len(word), 16) + 1) if self._folds else ():
            sources = sources + self._sources.get(f"{word[:length]}*", [])
        if not sources:
            return None
        start = _Start([], {}, [], None)
        awaited: set[str] | None = set()
        for concept, rest in sources:
            slots = _slots(rest)
            if not slots:
                start.alone.append(concept)
            elif isinstance(slots[0], frozenset):
                for following in slots[0]:
                    start.by_next.setdefault(following, []).append((concept, slots))
            else:
                start.others.append((concept, slots))
                later = slots[0] or slots[1]
                awaited = awaited | later if awaited is not None and isinstance(later, frozenset) else None
        return start._replace(awaited=awaited)

    def mark(self, words: list[str], cues: Cues) -> None:
        if self._folds:
            words = [word if word.isascii() else _unaccented(word) for word in words]
        padded = [*words, ""]
        resume = 0
        for place, start in enumerate(map(self._start, words)):
            if start is None or place < resume:
                continue
            alone, by_next, others, awaited = start
            after = place + 1
            phrases = by_next.get(padded[after])
            if others and (awaited is None or not awaited.isdisjoint(words[after : after + _GAP + 1])):
                phrases = (phrases or []) + others
            if phrases:
                matches = [(concept, end) for concept, slots in phrases if (end := _end(padded, after, slots))]
                if resume := max([end for concept, end in matches if concept == "plain"], default=0):
                    continue
                for concept, end in matches:
                    cues.setdefault(concept, []).append((place, end))
            for concept in alone:
                cues.setdefault(concept, []).append((place, after))


def _end(words: list[str], position: int, slots: tuple[Container[str] | None, ...]) -> int:
    """Where the slots end if they match from `position`, else 0."""
    for index, slot in enumerate(slots):
        if slot is None:
            following = slots[index + 1] or ()
            for skipped, word in enumerate(words[position : position + _GAP + 1]):
                if word == ",":
                    break
                if word in following and (end := _end(words, position + skipped, slots[index + 1 :])):
                    return end
            return 0
        if words[position] not in slot:
            return 0
        position += 1
    return position


def _by_character(phrases: list[str]) -> list[str]:
    """Chinese has no spaces, so each character is a word."""
    spelled = ("".join(choice) for phrase in phrases for choice in product(*(s.split("|") for s in phrase.split())))
    return [" ".join(phrase) for phrase in spelled]


_lexicon = cache(Lexicon)


@cache
def _markers() -> tuple[dict[str, frozenset[str]], frozenset[str]]:
    markers = {language: frozenset(words) for language, words in _read("languages").items()}
    return markers, frozenset().union(*markers.values()) - markers["en"]


def languages(sentence: str, words: list[str]) -> list[str]:
    """The sentence's languages, the main one first. English is always among them, as its terms turn up everywhere."""
    found = ["en"]
    markers, foreign = _markers()
    if not foreign.isdisjoint(words):
        counts = {language: len(common.intersection(words)) for language, common in markers.items()}
        english = counts.pop("en")
        most = max(counts.values())
        if most > 1 or not english:
            best = [language for language, count in counts.items() if count == most]
            found = [*best, "en"] if most > max(english, 1) else ["en", *best]
    if not sentence.isascii():
        for language, first, last in (("ru", "а", "я"), ("zh", "\u3400", "\u9fff")):
            if any(first <= word[0] <= last for word in words):
                found.append(language)
    return found


def find_cues(words: list[str], spoken: list[str]) -> Cues:
    cues: Cues = {}
    _lexicon("en").mark(words, cues)
    if spoken[0] != "en":
        cues = {concept: spans for concept, spans in cues.items() if concept not in _GRAMMAR}
    for language in spoken:
        if language != "en":
            _lexicon(language).mark(words, cues)
    return cues
