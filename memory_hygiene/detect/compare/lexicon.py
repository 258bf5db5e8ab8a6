"""The vocabulary of the languages at hand, read from data/."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from memory_hygiene.text.patterns import pattern

_DATA = Path(__file__).parent / "data"
_TAGS = ("gate", "single", "event", "generic", "manner", "filler", "locator")
# Lists of words as they are written.
_FORMS = ("suffixes", "derived", "verb", "habit", "aversion", "naming", "only", "or", "then", "but", "floor", "ceiling")
# Common words that English does not share, and ranges of letters, by which a language's file is found to be needed.
_MARKERS = {
    "de": "und nicht kein keine nie niemals immer ist für ohne bevorzugt nutzer benutzer der auf bitte zeitzone",
    "fr": "les pas jamais toujours une pour avec préfère dans sur sont utilisateur aucun aucune avant",
    "es": "el los las nunca siempre usuario usuaria prefiere una está respuestas en",
    "pt": "não nao nunca sempre usuário usuária utilizador prefere uma é em sem respostas",
    "vi": "không luôn của và là người dùng đừng thích khi được",
}
_SCRIPTS = {"ru": "[\u0400-\u04ff]", "zh": "[一-鿿]", "ja": "[\u3041-\u30ff]", "ko": "[\uac00-\ud7a3]"}
_SHORTEST_ROOT = 5  # "teacher" is said by "teaches", but "mother" not by "moth"
_FAMILY = 6  # words that begin with this many equal letters are taken for relatives


def languages(texts: Iterable[str]) -> tuple[str, ...]:
    """The languages besides English that the texts seem to use."""
    words: set[str] = set()
    for text in texts:
        words.update(text.lower().split())
    found = [name for name, markers in _MARKERS.items() if not words.isdisjoint(markers.split())]
    rare = "".join(word for word in words if not word.isascii())
    highest = max(rare, default="")
    # A range is compiled only if some letter reaches it.
    return (*found, *(name for name, span in _SCRIPTS.items() if highest >= span[1] and pattern(span).search(rare)))


class Lexicon:
    """What is known about words. A term has an exact key, shared by true synonyms, and a loose key."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self.kinds: dict[str, str] = {}  # function words, as written
        self.phrases: dict[str, set[int]] = {}  # a first word, and the lengths of the phrases that it opens
        self.groups: dict[str, str] = {}  # terms of which one shuts out the others
        self.scopes: set[str] = set()  # those among them that say where or when something holds
        self.signs: dict[str, int] = {}
        self.tags: dict[str, set[str]] = {tag: set() for tag in _TAGS}
        self.same: dict[str, str] = {}
        self.near: dict[str, str] = {}
        self.foreign: set[str] = set()  # function words of the other languages
        rows = [(name, *row) for name in ("en", *names) for row in _rows(name)]
        forms = {form: {word for _, key, words in rows if key == form for word in words} for form in _FORMS}
        self.forms = forms
        self.verbs, self.habits = forms["verb"], forms["habit"]  # those that open an order, or a trait of the user
        self.aversions = forms["aversion"]
        self._derived = tuple(sorted(forms["derived"], key=len, reverse=True))
        self._suffixes: dict[str, list[str]] = {}  # by their last letter, the longest first
        for suffix in sorted(forms["suffixes"], key=len, reverse=True):
            self._suffixes.setdefault(suffix[-1], []).append(suffix)
        for name, key, words in sorted(rows, key=lambda row: row[1] != "same"):
            self._learn(name, key, words)

    def _learn(self, language: str, key: str, words: list[str]) -> None:
        for word in words:
            if "_" in word:
                self.phrases.setdefault(word.partition("_")[0], set()).add(word.count("_") + 1)
        if key == "same":
            head = self.same.get(self.stem(words[0]), words[0])
            for word in words:
                self.same.setdefault(self.stem(word), head)
        elif key == "near":
            for word in words:
                self.near.setdefault(self.exact(word), "~" + words[0])
        elif key == "opposite":
            for at, word in enumerate(words):
                self.near[self.exact(word)] = "~" + words[0]
                self.signs[self.exact(word)] = 1 if at < words.index("/") else -1
        elif key in ("rivals", "scopes"):
            self.groups.update(dict.fromkeys(map(self.exact, words), words[0]))
            if key == "scopes":
                self.scopes.update(map(self.exact, words))
        elif key in self.tags:
            self.tags[key].update(map(self.exact, words))
        elif key not in _FORMS or key == "aversion":
            new = [word for word in words if word not in self.kinds]
            self.kinds.update(dict.fromkeys(new, "not" if key == "aversion" else key))
            if language != "en":
                self.foreign.update(new)

    def stem(self, word: str) -> str:
        """`word` without its endings. Only inflection goes: "production" must not become "product"."""
        shortest = 1 if word >= "\uac00" else 3
        for _ in range(3):
            for suffix in self._suffixes.get(word[-1:], ()):
                if word.endswith(suffix) and len(word) - len(suffix) >= shortest:
                    word = word[: -len(suffix)]
                    break
            else:
                break
            if shortest == 1:
                return word
        return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha() else word

    def exact(self, word: str) -> str:
        stem = self.stem(word)
        if stem not in self.same and (stem.endswith(self._derived) or word.endswith(self._derived)):
            whole = word if word.endswith(self._derived) else stem
            root = whole.removesuffix(next(ending for ending in self._derived if whole.endswith(ending)))
            stem = self.stem(root) if len(root) >= _SHORTEST_ROOT else stem
        return self.same.get(stem, stem)

    def loose(self, exact: str) -> str:
        return self.near.get(exact) or exact[:_FAMILY]

    def knows(self, word: str) -> bool:
        return word in self.kinds or (stem := self.stem(word)) in self.same or stem in self.near


@lru_cache(maxsize=16)
def _rows(language: str) -> list[tuple[str, list[str]]]:
    lines = (_DATA / f"{language}.txt").read_text(encoding="utf-8").replace("ё", "е").casefold().splitlines()
    rows = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return [(key, words.split()) for key, _, words in rows]
