"""The one format of word lists, and the search for them. docs/detectors.md describes the format."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from memory_hygiene.aliases import Span
from memory_hygiene.lang.languages import DATA, Language, Languages, all_languages, stem
from memory_hygiene.lang.words import DENSE, Shape, Word
from memory_hygiene.text.patterns import pattern

_WILDCARDS = {Shape.NUMBER: "#", Shape.VALUE: "<>"}
_MIN_STEM = 2  # letters that must stand before an ending
_MAX_REMEMBERED = 1 << 16

Written = tuple[frozenset[str], str]  # a cue with all its choices, after its kinds


class Cue(NamedTuple):
    """A cue as its file has it, with one of each choice."""

    kinds: frozenset[str]
    keys: tuple[str, ...]
    opens: bool  # only at the start of a clause
    closes: bool  # only at its end


class Hit(NamedTuple):
    kinds: frozenset[str]
    first: int  # the position of its first word
    after: int  # and of the word after its last
    span: Span


def _keys(words: str) -> list[str]:
    return words.split() if words.isascii() else pattern(rf"[{DENSE}]|[^ {DENSE}]++").findall(words)


def _written(code: str, topic: str) -> Iterator[Written]:
    """What data/CODE/TOPIC.txt lists. A language need not have every file."""
    file, kinds, endings = DATA / code / f"{topic}.txt", frozenset[str](), [""]
    for line in file.read_text(encoding="utf-8").splitlines() if file.exists() else ():
        if line.startswith("["):
            names, _, listed = line[1:].partition("]")
            kinds, endings = frozenset(names.split()), listed.strip().replace("-", "").split("|")
        elif line.strip() and not line.startswith("# "):
            yield from ((kinds, cue + ending) for cue in line.strip().rstrip(",").split(", ") for ending in endings)


def read_phrases(code: str, topic: str) -> Iterator[tuple[frozenset[str], str]]:
    """The cues of one file as strings, with their kinds, for a reader that has its own tokenizer."""
    for kinds, cue in _written(code, topic):
        if "|" in cue:
            yield from ((kinds, " ".join(choice)) for choice in product(*(word.split("|") for word in cue.split())))
        else:
            yield kinds, cue


def _choices(kinds: frozenset[str], cue: str) -> Iterator[Cue]:
    for choice in product(*[word.split("|") for word in cue.strip("^$").split()]):
        yield Cue(kinds, tuple(_keys(" ".join(choice))), cue[0] == "^", cue[-1] == "$")


def read_cues(code: str, topic: str) -> list[Cue]:
    return [cue for written in _written(code, topic) for cue in _choices(*written)]


@cache
def _by_first_key(topic: str, language: Language) -> tuple[dict[str, list[Written]], set[str]]:
    """One language's cues, with their stems worked out, and all of their keys."""
    found: dict[str, list[Written]] = {}
    keys: set[str] = set()
    own = all_languages()[0], language
    for kinds, cue in (one for name in dict.fromkeys(("common", topic)) for one in _written(language.code, name)):
        if "~" in cue:
            cue = pattern(r"(?<=~)[^ |$]++").sub(lambda word: stem(word[0], own), cue)
        bare = cue.strip("^$ ")
        keys.update(_keys(bare.replace("|", " ")))
        for first in {_keys(word)[0] for word in bare.partition(" ")[0].split("|")}:
            found.setdefault(first, []).append((kinds, cue))
    return found, keys


def _is_edge(words: Sequence[Word], at: int) -> bool:
    return not 0 <= at < len(words) or words[at].shape in (Shape.MARK, Shape.SIGN)


class _Node:
    __slots__ = ("after", "cues", "rank")

    def __init__(self) -> None:
        self.after: dict[str, _Node] = {}
        self.cues: list[Cue] = []
        self.rank = 0


class CueList:
    """The cues of one topic, with those of common.txt, in the languages of one entry."""

    def __init__(self, topic: str, languages: Languages) -> None:
        self._languages, self._root = languages, _Node()
        self._spellings: dict[str, tuple[str, ...]] = {}
        self._cues, keys = zip(*(_by_first_key(topic, language) for language in languages), strict=True)
        self._keys = set[str]().union(*keys)
        self._starts = tuple(key[:-1] for key in self._keys if key[-1] == "*")
        self._endings = tuple(key[1:] for key in self._keys if key[0] == "*")
        self._stems = any(key[0] == "~" for key in self._keys)

    def _grow(self, first: str) -> None:
        """Most cues begin with a word that is never met, so each branch of the tree waits for its word."""
        written = ((rank, one) for rank, listed in enumerate(self._cues) for one in listed.get(first, ()))
        for rank, cue in ((rank, cue) for rank, one in written for cue in _choices(*one) if cue.keys[0] == first):
            node = self._root
            for key in cue.keys:
                node = node.after.get(key) or node.after.setdefault(key, _Node())
            if node.rank != rank:  # where two languages spell a word alike, English gives way
                node.cues, node.rank = [], rank
            node.cues.append(cue)

    def _spelled(self, word: Word) -> tuple[str, ...]:
        """The ways in which cues may name this word, the most exact first."""
        key = word.key
        found = [key] if key != "#" else []
        if word.shape is not Shape.WORD:
            found.append(_WILDCARDS.get(word.shape, ""))
        else:
            found += [f"~{stem(key, self._languages)}"] if self._stems else []
            found += [f"{key[:size]}*" for size in range(len(key), 0, -1)] if key.startswith(self._starts) else []
            found += [f"*{key[at:]}" for at in range(_MIN_STEM, len(key))] if key.endswith(self._endings) else []
        if len(self._spellings) > _MAX_REMEMBERED:
            self._spellings.clear()
        self._spellings[key] = spellings = tuple(one for one in found if one in self._keys)
        for first in spellings:
            if first not in self._root.after:
                self._grow(first)
        return spellings

    def _longest(self, words: Sequence[Word], spellings: list[tuple[str, ...]], first: int, pooled: bool) -> Hit | None:
        nodes, best = [self._root], None
        for at in range(first, len(words)):
            if not spellings[at]:
                break
            nodes = [node.after[key] for node in nodes for key in spellings[at] if key in node.after]
            for node in nodes:
                kinds = [
                    cue.kinds
                    for cue in node.cues
                    if (not cue.opens or _is_edge(words, first - 1)) and (not cue.closes or _is_edge(words, at + 1))
                ]
                if kinds:
                    kinds += [best.kinds] if best and best.after == at + 1 else []
                    best = Hit(kinds[0].union(*kinds[1:]), first, at + 1, (words[first].start, words[at].end))
                    if not pooled:
                        break
            if not nodes:
                break
        return best

    def find(self, words: Sequence[Word], pooled: bool = False) -> list[Hit]:
        """The cues among these words, in order. The longest phrase wins, and hides the cues inside it.

        Of phrases of one length the most exact wins, or with `pooled` the hit has the kinds of them all.
        """
        known, starts = self._spellings, self._root.after
        spellings = [known[word.key] if word.key in known else self._spelled(word) for word in words]
        hits: list[Hit] = []
        for first, keys in enumerate(spellings):
            free = keys and (not hits or hits[-1].after <= first) and not starts.keys().isdisjoint(keys)
            if free and (hit := self._longest(words, spellings, first, pooled)):
                hits.append(hit)
        return hits


@cache
def cue_list(topic: str, languages: Languages) -> CueList:
    return CueList(topic, languages)
