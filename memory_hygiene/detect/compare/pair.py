"""Sets two texts side by side, and finds the words that only one of them has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from memory_hygiene.detect.compare.terms import SENTENCE_END, Term, has, read_terms, span_of, word_keys
from memory_hygiene.lang.languages import Languages, languages_of
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.patterns import pattern

EDGE = Term("", "", SENTENCE_END, (0, 0))  # stands before the first term and after the last
CONDITIONS = ("if", "unless", "before", "after", "without")
_SHORTEST_CLIPPING = 3  # "dir" for "directory"
_SHARED_ROOT = 5  # "allergy" and "allergic"
_MOST_TRIED = 20
_PIECES = (
    r"\d\d?:\d\d(?!\d)|[^@:]++",  # a time, or a user, host or port
    r"[^\W\d_]{2,}+",
    r"(?<![\d.:])\d++(?![.:]\d)",  # a number, unless it is part of a version or a time
)


class Run(NamedTuple):
    """Neighbouring words that the other text lacks, with what stands between them and the next word on each side."""

    words: list[Term]
    before: list[Term]
    after: list[Term]
    left: str  # the keys of the nearest words that both texts have
    right: str


class Side:
    """One text of a pair."""

    other: "Side"

    def __init__(self, text: str, terms: Iterable[Term]) -> None:
        self.text = text
        self.terms = [EDGE, *(term for term in terms if not term.is_a("filler", "mark")), EDGE]
        self.words = [term for term in self.terms if "word" in term.kinds]
        self.keys = Counter(word.key for word in self.words)
        self.kinds = {kind for term in self.terms for kind in term.kinds}

    def all(self, *kinds: str) -> list[Term]:
        return [term for term in self.terms if term.is_a(*kinds)] if not self.kinds.isdisjoint(kinds) else []

    def quote(self, terms: Sequence[Term]) -> str:
        return f"'{one_line(self.text[slice(*span_of(terms))], 80)}'"

    @cached_property
    def own(self) -> list[Term]:
        """The words that the other text has nowhere."""
        return [word for word in self.words if word.key not in self.other.keys]

    @cached_property
    def pieces(self) -> set[str]:
        """What its values are made of, as in pi@10.0.0.4 or 06:00-09:00."""
        values = {term.key for term in self.all("value", "number")}
        return {piece for shape in _PIECES for key in values for piece in pattern(shape).findall(key)}

    @cached_property
    def reasons(self) -> set[Term]:
        """The terms that only say why. A shorter wording may leave them out."""
        found, inside = set(), False
        for term in self.terms if "reason" in self.kinds else ():
            inside = "reason" in term.kinds or (inside and not term.is_a("end", "close", "comma"))
            if inside:
                found.add(term)
        return found

    @cached_property
    def gaps(self) -> list[list[Term]]:
        """The small words and punctuation before each word, and after the last."""
        gaps: list[list[Term]] = [[]]
        for term in self.terms:
            if "word" in term.kinds:
                gaps.append([])
            else:
                gaps[-1].append(term)
        return gaps

    @cached_property
    def joints(self) -> dict[tuple[str, str], list[Term]]:
        """What stands between each two neighbouring words."""
        keys = [EDGE.key, *(word.key for word in self.words), EDGE.key]
        return dict(zip(pairwise(keys), self.gaps, strict=True))

    @cached_property
    def runs(self) -> list[Run]:
        keys = [*(word.key for word in self.words), EDGE.key]
        shared = [-1, *(at for at in range(len(self.words)) if self._is_shared(keys, at)), len(self.words)]
        return [
            Run(self.words[start:end], self.gaps[start], self.gaps[end], keys[left], keys[right])
            for left, right in pairwise(shared)
            for start, end in self._stretches(left + 1, right)
            if any(key not in self.other.keys for key in keys[start:end])
        ]

    def _is_shared(self, keys: list[str], at: int) -> bool:
        """Where the other text has a word less often, it has kept those that stand beside the same words."""
        key, other = keys[at], self.other
        if self.keys[key] <= other.keys[key]:
            return True
        beside_own = keys[at - 1] in self._own_keys or keys[at + 1] in self._own_keys
        in_place = (keys[at - 1], key) in other.joints or (key, keys[at + 1]) in other.joints
        return key in other.keys and (in_place or not beside_own)

    @cached_property
    def _own_keys(self) -> set[str]:
        return word_keys(self.own)

    def _stretches(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A run ends at punctuation, and at a word such as "and" or "if"."""
        cuts = [at for at in range(start + 1, end) if has(self.gaps[at], "break", "and", "or", "negation", *CONDITIONS)]
        return pairwise([start, *cuts, end] if start < end else [])

    @cached_property
    def unreplaced(self) -> list[Run]:
        """The runs in whose place the other text has no words of its own."""
        lefts, rights = {run.left for run in self.other.runs}, {run.right for run in self.other.runs}
        runs = (run for run in self.runs if run.left not in lefts and run.right not in rights)
        return [run for run in runs if run.words[0] not in self.reasons]


def _is_form_of(one: str, other: str) -> bool:
    return one.startswith(other[:_SHARED_ROOT]) or other.startswith(one[:_SHARED_ROOT])


def _in_known_forms(terms: Iterable[Term], known: set[str]) -> Iterator[Term]:
    """Gives a clipped or derived word the key of its known form."""
    by_start = defaultdict(list)
    for key in sorted(known):
        if key.isalpha() and len(key) >= _SHORTEST_CLIPPING:
            by_start[key[:_SHORTEST_CLIPPING]].append(key)
    for term in terms:
        unknown = "word" in term.kinds and term.key not in known and term.key.isalpha()
        near = by_start.get(term.key[:_SHORTEST_CLIPPING], [])[:_MOST_TRIED] if unknown else []
        form = next((key for key in near if _is_form_of(key, term.key)), None)
        yield term._replace(key=form) if form else term


def joint_languages(*texts: str) -> Languages:
    """A terse wording may no longer show its language, so both texts of a pair are read in the languages of either."""
    english, *others = dict.fromkeys(language for text in texts for language in languages_of(text))
    return (english, *sorted(others, key=lambda language: (bool(language.script), language.code)))


def side_by_side(old: str, new: str, languages: Languages | None = None) -> tuple[Side, Side]:
    languages = languages or joint_languages(old, new)
    before = Side(old, read_terms(old, languages))
    after = Side(new, _in_known_forms(read_terms(new, languages), set(before.keys)))
    before.other, after.other = after, before
    return before, after
