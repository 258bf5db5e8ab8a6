"""Splits an entry into clauses, and lists the evidence in each. It judges nothing."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from memory_hygiene.lang import dates
from memory_hygiene.lang.clauses import HIDDEN, Part, grouped, sentences, shield
from memory_hygiene.lang.cues import Hit, cue_list
from memory_hygiene.lang.dates import When
from memory_hygiene.lang.languages import languages_of
from memory_hygiene.lang.words import Shape, Word, words
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

# A sign is a kind of cue in lang/data/*/stale.txt, or one of: date, future, ahead, count, step, tick, struck, told,
# figures, address.
Signs = dict[str, str]  # each with the words that show it

_MAX_LABEL = 80  # characters
_OLDEST_STAMP = timedelta(730)  # an earlier date is part of a life, and no agent's note of when it wrote
_TICKS = "✅✔☑✓"
_STEP = r"\d[%kKM]?\)? ?(?:→|->) ?[$€£v]?\d"
_SCORE = r"\d++/\d++"
_ADDRESS = (
    r"\A[~.]*+/|[\\@]\w|/.*[._]\w|\w\.(?:com|org|net|io|dev|app|ai|lan|local|example)\b"
    r"|\d\.\d++\.\d++\.\d|[a-z]:\d|\[SECRET"
)
_ID_DIGITS = 4
_UNSAID = (Shape.MARK, Shape.SIGN)


@dataclass
class Unit:
    """A clause, or what stands in one bracket."""

    start: int
    end: int
    words: list[Word]  # without those in brackets, quotes or code
    hits: list[Hit]
    dates: list[When]  # those that say when something was so
    signs: Signs
    label_end: int = 0  # where its colon stands, if it opens with a label
    asides: list["Unit"] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def opens_with_date(self) -> bool:
        first = next((word for word in self.words if word.shape not in _UNSAID), None)
        return bool(self.dates) and first is not None and first.start == self.dates[0].span[0]

    @cached_property
    def length(self) -> int:
        """In words. Two characters of a script without spaces count as one."""
        said = [word.key for word in self.words if word.shape not in _UNSAID]
        return round(len(said) - sum([len(key) == 1 and not key.isascii() for key in said]) / 2)


class Scan:
    """One text, as sentences of units."""

    def __init__(self, text: str, today: date, start: int = 0) -> None:
        """What stands before `start` is passed over."""
        self.text, self.today, self.languages = text, today, languages_of(text)
        self.plain = shield(text)
        self._words = [word for word in words(text) if self.plain[word.start] != HIDDEN]
        self._starts = [word.start for word in self._words]
        self._cues = cue_list("stale", self.languages)
        self.dates = dates.find(self.plain, today)
        self._date_starts = [when.span[0] for when in self.dates]
        self.stated_dates = 0  # those that are no part of a name
        self.sentences = [[*self._clauses(parts)] for parts in sentences(text, start)]

    @property
    def units(self) -> list[Unit]:
        return [unit for sentence in self.sentences for unit in sentence]

    def _clauses(self, parts: list[Part]) -> Iterator[Unit]:
        """A comma ends no clause, since half a list reads as the whole of it."""
        for group in grouped(parts):
            brackets = [(aside.start, aside.end) for part in group for aside in part.asides]
            labelled = len(group) > 1 and group[1].joint == "colon" and group[0].end - group[0].start <= _MAX_LABEL
            unit = self._unit(group[0].start, group[-1].end, brackets, group[0].end if labelled else 0)
            unit.asides = [self._unit(start, end, [], 0) for start, end in brackets]
            yield unit

    def _unit(self, start: int, end: int, brackets: Sequence[Span], label_end: int) -> Unit:
        edges = [start, *(edge for bracket in brackets for edge in bracket), end]
        own: list[Word] = []
        whens: list[When] = []
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            own += self._words[bisect_left(self._starts, left) : bisect_left(self._starts, right)]
            whens += self.dates[bisect_left(self._date_starts, left) : bisect_left(self._date_starts, right)]
        unit = Unit(start, end, own, self._cues.find(own), [], {}, label_end)
        for hit in unit.hits:
            for kind in sorted(hit.kinds):
                if _counts_here(kind, hit, unit):
                    unit.signs.setdefault(kind, self.text[slice(*hit.span)])
        if unit.hits and unit.hits[0].span[0] - start <= 1 and unit.hits[0].kinds & {"acted", "work", "former"}:
            unit.signs["told"] = self.text[slice(*unit.hits[0].span)]  # "Created a skill", with no subject
        for when in whens:
            self._add_date(unit, when)
        unit.signs |= self._shapes(unit, whens)
        return unit

    def _add_date(self, unit: Unit, when: When) -> None:
        start, end = when.span
        in_name = pattern(r"[^\W\d][-_/.]\Z|[/_]\Z").search(self.text, max(0, start - 2), start) or pattern(
            r"[-_.][A-Za-z]|_"
        ).match(self.text, end)
        if not when.certain or in_name or (when.last - when.first).days > 300:
            return
        self.stated_dates += 1
        if when.last >= self.today:
            unit.signs["ahead" if when.day and not when.has_year else "future"] = self.text[start:end]
        elif self.today - when.last < _OLDEST_STAMP and (when.has_year or when.day or when.last.day < 28):
            lead = next((hit.kinds for hit in unit.hits if 0 <= start - hit.span[1] <= 1), frozenset())
            if "since" not in lead and "life" not in unit.signs:
                unit.dates.append(when)
                unit.signs.setdefault("date", self.text[start:end])
                unit.signs |= {"occasion": "until"} if "until" in lead else {}

    def _shapes(self, unit: Unit, whens: list[When]) -> Signs:
        """The signs that need no vocabulary."""
        signs: Signs = {}
        said = self.text[unit.start : unit.end]
        if said.startswith(("~~", "[x] ", "[X] ")):
            signs["struck"] = said[:3].strip()
        elif said.startswith("[ ] "):
            signs["habit"] = "[ ]"  # as often a checklist as a to-do list
        # A tick at the start is a bullet, and one beside a cross is a legend.
        if (tick := next((w for w in unit.words[1:] if w.key in _TICKS), None)) and "❌" not in said:
            signs["tick"] = tick.text
        if step := pattern(_STEP).search(self.plain, unit.start, unit.end):
            signs["step"] = step[0]
        undated = [word for word in unit.words if word.shape is not Shape.WORD]
        undated = [w for w in undated if not any(when.span[0] < w.end and w.start < when.span[1] for when in whens)]
        if score := next((w for w in undated if pattern(_SCORE).fullmatch(w.key) and w.key != "24/7"), None):
            signs.setdefault("count", score.text)
        if (numbers := sum(word.shape is Shape.NUMBER for word in undated)) >= 3 and numbers * 3 >= unit.length:
            signs["figures"] = "figures"
        if address := next((word.text for word in undated if _is_address(word)), "`" in said and "code"):
            signs["address"] = address
        return signs


def _is_address(word: Word) -> bool:
    """A path, host, key or id: what an agent looks up in memory, and cannot guess."""
    if word.shape is Shape.NUMBER:
        return bool(word.key.isdigit() and len(word.key) >= _ID_DIGITS) or word.key.count(".") == 3
    return word.key == "=" or (word.shape is Shape.VALUE and pattern(_ADDRESS).search(word.text) is not None)


def _counts_here(kind: str, hit: Hit, unit: Unit) -> bool:
    """Some cues mean something only in a label, or beside a number."""
    if kind == "log":
        in_label = hit.span[1] <= unit.label_end
        after = unit.words[hit.after : hit.after + 1]
        return in_label and all(word.shape is not Shape.WORD or word.key == "as" for word in after)
    if kind == "tally":
        before = unit.words[max(0, hit.first - 3) : hit.first]
        return any(word.shape is Shape.NUMBER and word.key.replace(",", "").rstrip("+").isdigit() for word in before)
    return True
