"""Loads cue files and finds their cues among the words of a clause."""

from functools import cache
from itertools import product

from memory_hygiene.detect.stale.cues.languages import FOLDER
from memory_hygiene.lang.clauses import HIDDEN
from memory_hygiene.text.patterns import pattern

# What a token stands for, where its spelling does not matter. Cue files write them the same way.
NUMBER, DATE, VERSION, THING, CLOCK, TICKET = "#", "@", "v#", "<>", "#:#", "#id"
DATE_FILL = "\ue002"
NOTHING: frozenset[str] = frozenset()
Hit = tuple[frozenset[str], str]  # the kinds of a cue (none for any other word), and its words

_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W{_HAN}]"
_FILLS = f"->|=>?|{HIDDEN}++|{DATE_FILL}++"
_TOKEN = rf"[~/.$€£#]{{0,2}}(?!_){_LETTER}++(?:[-'./:@,=]{{1,2}}+{_LETTER}++)*+%?|[{_HAN}、→⇒✅✔☑⏳🚧&]|{_FILLS}"
_ASCII_TOKEN = rf"[~/.$#]{{0,2}}[^\W_]\w*+(?:[-'./:@,=]{{1,2}}+\w++)*+%?|&|{_FILLS}"
_SHAPES = (
    r"(v\d[\d.x]*+|\d++\.\d++\.[\dx]++)|([~$€£]?\d[\d,/]*+(?:\.[\d,/]*+){0,2}[%k]?)|(\d\d?:\d\d(?::\d\d|[ap]m)?)"
    r"|(#\d{1,5}|(?=\d*+[a-f])(?=[a-f]*+\d)(?:[\da-f]{7,8}|[\da-f]{40}))"
)
_SHAPED = (VERSION, NUMBER, CLOCK, TICKET)  # by group of _SHAPES
_SHAPELY = {shape: frozenset({shape}) for shape in (DATE, THING, *_SHAPED)}
_MIN_STEM = 2  # letters that must stand before a suffix
_MAX_AFFIX = 16
_MAX_KNOWN = 1 << 17

_END = (NOTHING, ""), "", None  # stands after the last word of a clause
_Cue = tuple[str, frozenset[str], int]  # its spelling, its kinds and the rank of its language


def tokens(lowered: str, foreign: bool) -> list[str]:
    """Words; a path, address or number is one, and so is each Chinese character."""
    found: list[str] = pattern(_TOKEN if foreign else _ASCII_TOKEN).findall(lowered)
    return found


class _Node:
    __slots__ = ("after", "kinds", "opening", "rank")

    def __init__(self) -> None:
        self.after: dict[str, _Node] = {}
        self.kinds = self.opening = NOTHING  # anywhere; at the start of a clause
        self.rank = 0


def _shape(token: str) -> str:
    if token[0] == DATE_FILL:
        return DATE
    if token.isalpha() or token in ("n/a", "e.g", "=", "=>"):
        return token
    if shaped := pattern(_SHAPES).fullmatch(token):
        return _SHAPED[(shaped.lastindex or 1) - 1]
    if token.startswith("/tmp/"):
        return "/tmp/"
    return THING if pattern(rf"[{HIDDEN}/._@:=]").search(token) else token


def _is_han(word: str) -> bool:
    return "\u3400" <= word[0] <= "\u9fff"


def _first_token(word: str) -> str:
    return word[0] if _is_han(word) else word


def _grow(first: str, cues: list[_Cue]) -> _Node:
    """The tree of the cues that start with one word."""
    root = _Node()
    for cue, kind, rank in cues:
        firsts, *others = (word.split("|") for word in cue.lstrip("^").split(" "))
        for choice in product([word for word in firsts if _first_token(word) == first], *others):
            path = [token for word in choice for token in (word if _is_han(word) else (word,))]
            node = root
            for token in path[1:]:
                node = node.after.setdefault(token, _Node())
            if node.rank != rank:
                node.kinds, node.opening, node.rank = NOTHING, NOTHING, rank
            node.opening |= kind
            if cue[0] != "^":
                node.kinds |= kind
    return root


class Lexicon(dict[str, tuple[Hit, str, _Node | None]]):
    """The cues of some languages. Where two spell a word alike, the later one decides what it means.

    It maps each token to its own meaning, its shape and the phrases that it may start, worked out when first met.
    """

    def __init__(self, codes: tuple[str, ...]) -> None:
        self._by_first: dict[str, list[_Cue]] = {}
        self._trees: dict[str, _Node] = {}
        self._affixes: dict[str, frozenset[str]] = {}
        self._elided: tuple[str, ...] = ()
        self._spelled_out: set[str] = set()  # words that keep their apostrophe, because a cue has it
        for rank, code in enumerate(codes):
            for file in sorted(FOLDER.glob(f"{code}.*txt")):
                self._load(file.read_text(encoding="utf-8"), rank)
        self._stems = tuple(cue[:-1] for cue in self._affixes if cue[-1] == "*")
        self._endings = tuple(cue[1:] for cue in self._affixes if cue[0] == "*")

    def _load(self, content: str, rank: int) -> None:
        kind, endings = NOTHING, [""]
        for line in content.splitlines():
            if line.startswith("["):
                names, _, listed = line[1:].partition("]")
                kind, endings = frozenset(names.split()), listed.strip().replace("-", "").split("|")
            elif line and not line.startswith("# "):
                for cue in [stem + ending for stem in line.rstrip(",").split(", ") for ending in endings]:
                    if cue.isascii() and cue.isalpha():
                        self._by_first.setdefault(cue, []).append((cue, kind, rank))
                    else:
                        self._add(cue, kind, rank)

    def _add(self, cue: str, kind: frozenset[str], rank: int) -> None:
        if "*" in cue:
            self._affixes[cue] = self._affixes.get(cue, NOTHING) | kind
        elif cue[-1] == "'":
            self._elided += (cue,)
        else:
            if "'" in cue:
                self._spelled_out.update(cue.lstrip("^").replace("|", " ").split())
            for word in cue.lstrip("^").partition(" ")[0].split("|"):
                self._by_first.setdefault(_first_token(word), []).append((cue, kind, rank))

    def _by_affix(self, word: str) -> frozenset[str]:
        """The longest stem that fits, else the longest ending."""
        if not word.endswith(self._endings) and not word.startswith(self._stems):
            return NOTHING
        sizes = range(min(len(word), _MAX_AFFIX), 0, -1)
        stems = [word[:size] + "*" for size in sizes]
        endings = ["*" + word[-size:] for size in sizes if size + _MIN_STEM <= len(word) and "-" not in word]
        return next(filter(None, map(self._affixes.get, stems + endings)), NOTHING)

    def __missing__(self, token: str) -> tuple[Hit, str, _Node | None]:
        elides = token.startswith(self._elided) and token not in self._spelled_out
        word = token.partition("'")[2] if elides else token
        shape = _shape(word.strip("_") or word)
        if shape in self._by_first and shape not in self._trees:
            self._trees[shape] = _grow(shape, self._by_first[shape])
        node = self._trees.get(shape)
        if shape in _SHAPELY:
            hit = _SHAPELY[shape], word
        else:
            hit = node.kinds if node and node.kinds else self._by_affix(shape), shape
        if len(self) > _MAX_KNOWN:
            self.clear()
        known = self[token] = hit, shape, node if node and (node.after or node.opening != node.kinds) else None
        return known

    def hits(self, words: list[str]) -> list[Hit]:
        """The words in order, with the longest phrase that is a cue joined into one."""
        known = [*map(self.__getitem__, words), _END]
        found: list[Hit] = []
        at, opening, count = 0, True, len(words)
        while at < count:
            hit, _, node = known[at]
            start = end = at = at + 1
            while node:
                kinds = node.opening if opening else node.kinds
                if kinds and (end > start or (opening and kinds != hit[0])):
                    hit, at = (kinds, _spell(words[start - 1 : end])), end
                node = node.after.get(known[end][1])
                end += 1
            found.append(hit)
            if opening:
                opening = "filler" in hit[0] or DATE in hit[0]
        return found


def _spell(words: list[str]) -> str:
    return ("" if _is_han(words[0]) else " ").join(words).replace(DATE_FILL, "").strip()


lexicon = cache(Lexicon)
