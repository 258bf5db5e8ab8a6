"""Loads cue files and finds their cues among the words of a clause."""

from functools import cache, lru_cache
from itertools import product

from memory_hygiene.text.clauses import HIDDEN, pattern
from memory_hygiene.text.cues.languages import FOLDER

# What a token stands for, where its spelling does not matter. Cue files write them the same way.
NUMBER, DATE, VERSION, THING = "#", "@", "v#", "<>"
DATE_FILL = "\ue002"
_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W{_HAN}]"
_TOKEN = rf"[~/.$€£#]{{0,2}}(?!_){_LETTER}++(?:[-'./:@,=]{{1,2}}+{_LETTER}++)*+%?|[{_HAN}、→⇒✅✔☑⏳🚧]|{HIDDEN}++|{DATE_FILL}++|->|=>?"
_ASCII_TOKEN = r"[~/.$#]{0,2}[^\W_]\w*+(?:[-'./:@,=]{1,2}+\w++)*+%?|->|=>?|" + f"{HIDDEN}++|{DATE_FILL}++"
_MIN_STEM = 2  # letters that must stand before a suffix
_MAX_AFFIX = 16
NOTHING: frozenset[str] = frozenset()

Hit = tuple[frozenset[str], str]  # the kinds of a cue (none for any other word), and its words


def tokens(lowered: str, foreign: bool) -> list[str]:
    """Words; a path, address or number is one, and so is each Chinese character."""
    found: list[str] = pattern(_TOKEN if foreign else _ASCII_TOKEN).findall(lowered)
    return found


class _Node:
    __slots__ = ("after", "kinds", "opening")

    def __init__(self) -> None:
        self.after: dict[str, _Node] = {}
        self.kinds = self.opening = NOTHING  # anywhere; at the start of a clause


def _shape(token: str) -> str:
    if token[0] == DATE_FILL:
        return DATE
    if token.isalpha() or token in ("n/a", "e.g", "=", "=>"):
        return token
    if pattern(r"v\d[\d.x]*+|\d++\.\d++\.[\dx]++").fullmatch(token):
        return VERSION
    if pattern(r"[~$€£]?\d[\d.,/]*+[%k]?").fullmatch(token) and token.count(".") < 3:
        return NUMBER
    if token.startswith("/tmp/"):
        return "/tmp/"
    return THING if pattern(rf"[{HIDDEN}/._@:=]").search(token) else token


class Lexicon:
    """The cues of some languages. Where two spell a word alike, the later one decides what it means."""

    def __init__(self, codes: tuple[str, ...]) -> None:
        self._root = _Node()
        self._affixes: dict[str, frozenset[str]] = {}
        self._elided: tuple[str, ...] = ()
        self._spelled_out: set[str] = set()  # words that keep their apostrophe, because a cue has it
        for code in codes:
            self._load(code)
        self._word = lru_cache(maxsize=1 << 16)(self._look_up)

    def _load(self, code: str) -> None:
        own: set[_Node] = set()
        kind, endings = NOTHING, [""]
        for line in (FOLDER / f"{code}.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                names, _, listed = line[1:].partition("]")
                kind, endings = frozenset(names.split()), listed.strip().replace("-", "").split("|")
            elif not line.startswith("# "):
                for cue in filter(None, line.rstrip(",").split(", ")):
                    for ending in endings:
                        self._add(cue + ending, kind, own)

    def _add(self, cue: str, kind: frozenset[str], own: set[_Node]) -> None:
        if "*" in cue:
            self._affixes[cue] = self._affixes.get(cue, NOTHING) | kind
            return
        if cue[-1] == "'":
            self._elided += (cue,)
            return
        if "'" in cue:
            self._spelled_out.update(cue.lstrip("^").replace("|", " ").split())
        for choice in product(*(word.split("|") for word in cue.lstrip("^").split(" "))):
            node = self._root
            for word in choice:
                for token in word if "\u3400" <= word[0] <= "\u9fff" else (word,):
                    node = node.after.get(token) or node.after.setdefault(token, _Node())
            if node not in own:
                own.add(node)
                node.kinds = node.opening = NOTHING
            node.opening |= kind
            if cue[0] != "^":
                node.kinds |= kind

    def _by_affix(self, word: str) -> frozenset[str]:
        """The longest stem that fits, else the longest ending."""
        sizes = range(min(len(word), _MAX_AFFIX), 0, -1)
        stems = (word[:size] + "*" for size in sizes)
        endings = ("*" + word[-size:] for size in sizes if size + _MIN_STEM <= len(word) and "-" not in word)
        return next((self._affixes[key] for key in (*stems, *endings) if key in self._affixes), NOTHING)

    def _look_up(self, token: str) -> tuple[str, _Node | None, Hit]:
        if token.startswith(self._elided) and token not in self._spelled_out:
            token = token.partition("'")[2]
        shape = _shape(token.strip("_") or token)
        node = self._root.after.get(shape)
        if shape in (NUMBER, DATE, VERSION, THING):
            return shape, node, (frozenset({shape}), token)
        return shape, node, (node.kinds if node and node.kinds else self._by_affix(shape), shape)

    def hits(self, words: list[str]) -> list[Hit]:
        """The words in order, with the longest phrase that is a cue joined into one."""
        known = list(map(self._word, words))
        found: list[Hit] = []
        reached, opening, count = 0, True, len(known)
        for index, (_, node, hit) in enumerate(known):
            if index < reached:
                continue
            at = index + 1
            while node:
                kinds = node.opening if opening else node.kinds
                if kinds and (at > index + 1 or opening):
                    hit, reached = (kinds, _spell(words[index:at])), at
                node = node.after.get(known[at][0]) if at < count else None
                at += 1
            found.append(hit)
            opening = opening and ("filler" in hit[0] or DATE in hit[0])
        return found


def _spell(words: list[str]) -> str:
    joined = ("" if "\u3400" <= words[0][0] <= "\u9fff" else " ").join(words)
    return joined.replace(DATE_FILL, "").strip()


lexicon = cache(Lexicon)
