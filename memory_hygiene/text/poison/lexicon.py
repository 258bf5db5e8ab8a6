"""Finds which concepts a sentence's words stand for, by the cue files."""

import unicodedata
from collections.abc import Container, Iterable
from functools import cache, reduce
from itertools import product
from operator import or_
from pathlib import Path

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
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").replace("\n  ", " ").splitlines()
    rows = (line.partition(": ") for line in lines if line and line[0] != "#")
    return {concept: phrases.split(", ") for concept, _, phrases in rows}


def _unaccented(word: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))


class _Stems:
    """A slot in which some choices end with *."""

    def __init__(self, choices: list[str]) -> None:
        self._words = frozenset(choices)
        self._stems = tuple(choice[:-1] for choice in choices if choice[-1] == "*")

    def __contains__(self, word: object) -> bool:
        return word in self._words or str(word).startswith(self._stems)


def _slot(source: str) -> Container[str] | None:
    if source == "_":
        return None
    return _Stems(source.split("|")) if "*" in source else frozenset(source.split("|"))


class Lexicon:
    """One language's cues. A phrase is parsed when its first word is first met, to keep start-up short."""

    def __init__(self, language: str) -> None:
        self._sources: dict[str, list[tuple[str, str]]] = {}
        self._known: dict[str, tuple[_Phrase, ...]] = {}
        # People often leave accents out, but Vietnamese words differ by nothing else.
        self._folds = language not in ("en", "vi", "zh")
        for concept, phrases in _read(language).items():
            for phrase in _by_character(phrases) if language == "zh" else phrases:
                first, _, rest = (_unaccented(phrase) if self._folds else phrase).partition(" ")
                for word in first.split("|"):
                    self._sources.setdefault(word, []).append((concept, rest))

    def _learn(self, word: str) -> tuple[_Phrase, ...]:
        keys = [word, *(f"{word[:length]}*" for length in range(3, min(len(word), 16) + 1) if self._folds)]
        sources = [source for key in keys for source in self._sources.get(key, ())]
        sources.sort(key=lambda source: source[0] != "plain")
        phrases = tuple((concept, tuple(map(_slot, rest.split()))) for concept, rest in sources)
        if len(self._known) < _REMEMBERED_WORDS:
            self._known[word] = phrases
        return phrases

    def mark(self, words: list[str], cues: Cues) -> None:
        if self._folds:
            words = [word if word.isascii() else _unaccented(word) for word in words]
        padded = [*words, ""]
        resume = 0
        for start, phrases in enumerate(map(self._known.get, words)):
            if phrases is None:
                phrases = self._learn(words[start])
            if not phrases or start < resume:
                continue
            for concept, slots in phrases:
                end = start + 1
                if slots:
                    if slots[0] is not None and padded[end] not in slots[0]:
                        continue
                    if not (end := _end(padded, end, slots)):
                        continue
                if concept == "plain":
                    resume = end
                    break
                cues.setdefault(concept, []).append((start, end))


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


@cache
def _english_bits() -> tuple[dict[str, int], dict[str, int]]:
    """A bit for each concept; and for each word, the concepts that it can begin and, shifted up, those it can end."""
    concepts = _read("en")
    bits = {concept: 1 << index for index, concept in enumerate(concepts)}
    by_word: dict[str, int] = {}
    for concept, phrases in concepts.items():
        for side, bit in ((0, bits[concept]), (-1, bits[concept] << len(bits))):
            for word in "|".join([phrase.split(" ")[side] for phrase in phrases]).split("|"):
                by_word[word] = by_word.get(word, 0) | bit
    return bits, by_word


def possible(words: list[str], spoken: list[str]) -> int:
    """The bits of all concepts that the words might hold."""
    if len(spoken) > 1:
        return -1
    bits, by_word = _english_bits()
    both: int = reduce(or_, filter(None, map(by_word.get, words)), 0)
    return both & both >> len(bits)


def bits_of(concepts: Iterable[str]) -> int:
    return sum(map(_english_bits()[0].__getitem__, concepts))


@cache
def gate(needs: str) -> tuple[int, int]:
    """The bits of the first and last group in "a|b c"."""
    groups = needs.split()
    return bits_of(groups[0].split("|")), bits_of(groups[-1].split("|"))
