"""An entry taken apart into units, each with the signs that its words give."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from memory_hygiene.detect.stale.cues import DATE, DATE_FILL, THING, Hit, Lexicon, languages_of, lexicon, tokens
from memory_hygiene.detect.stale.grammar import Verb, main_verb
from memory_hygiene.detect.stale.values import Nature
from memory_hygiene.lang import dates
from memory_hygiene.lang.clauses import HIDDEN, Joint, Part, parse, shield
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

# How far a unit leans towards being stale.
FIRM, STATED, ANCHORED, SILENT, HINT, LIKELY, SURE = range(-3, 4)

Role = Literal["on", "until", "since", "as-of", "pinned", "bare"]
_ROLES: tuple[Role, ...] = ("as-of", "until", "since", "on", "pinned")
_JOINING = frozenset({"cause", "conjunction"})
_NEVER_MUTED = frozenset({"rule", "frequency", "lesson", "preference", "wish", "habit", "condition", DATE, THING})
_TIMES = frozenset({"recent", "today", "so-far", "timed"})
_NO_NOUN = frozenset({"preposition", "filler", "means", "article", "relative", "happened", "handled"})
_STORY = frozenset({"happened", "changed", "was", "recent", "reacted"})


class Dated(NamedTuple):
    when: dates.When
    role: Role
    lead: str  # the word that gives it its role
    begun: bool
    passed: bool


class Verdict(NamedTuple):
    nature: Nature
    lean: int
    evidence: tuple[str, ...] = ()
    # What an event may be the only record of: how things stand since, what the user thinks, who they are or what
    # they work on.
    carries: Literal["", "result", "reaction", "life", "topic"] = ""


NOTHING_SAID = Verdict("fact", SILENT)


@dataclass(slots=True, eq=False)
class Unit:
    """The smallest piece that is judged: the words between two marks of punctuation."""

    start: int
    end: int
    joint: Joint
    hits: list[Hit]
    found: dict[str, str]  # for each kind of cue, its first words
    verb: Verb
    dates: list[Dated]
    asides: list[tuple[Span, list["Unit"]]] = field(default_factory=list)
    verdict: Verdict = NOTHING_SAID
    own: Verdict = NOTHING_SAID  # its verdict by its own words alone
    score: float = 0.0  # what its own features weigh; above zero speaks for stale
    chance: float = 0.0  # of being stale, once the scores around it are weighed too
    label: bool = False  # a few words before a colon
    shouts: bool = False  # its last word is in capitals

    @property
    def lean(self) -> int:
        return self.verdict.lean

    @property
    def looks_ahead(self) -> bool:
        return any(not one.begun and one.when.certain for one in self.dates)

    @property
    def is_timed(self) -> bool:
        """Whether the unit itself says when, which is what lets it leave from the middle of a rule."""
        return self.has(_TIMES) or any(one.when.certain and one.role != "pinned" for one in self.dates)

    def confirm(self) -> None:
        self.verdict = self.verdict._replace(lean=SURE, carries="")

    def has(self, kinds: frozenset[str]) -> bool:
        return not kinds.isdisjoint(self.found)

    def words(self, *kinds: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.found[kind] for kind in kinds if self.found.get(kind)))

    def opens_with(self, kind: str) -> bool:
        """Whether a cue of this kind comes before any word but "and", "also" and the like."""
        for kinds, _ in self.hits:
            if kind in kinds or "filler" not in kinds:
                return kind in kinds
        return False


def _is_embedded(plain: str, span: Span) -> bool:
    """Whether a date is part of a file name, an address, code or a quote."""
    start, end = span
    if plain[start] == HIDDEN or pattern(r"[/_][\w*]|[.-][A-Za-z]|/").match(plain, end):
        return True
    return bool(pattern(r"(?:[/=@v]|[A-Za-z0-9][-_.])\Z").search(plain, max(0, start - 2), start))


def _filled(plain: str, spoken: list[dates.When]) -> str:
    plain, pieces, reached = plain.replace(DATE_FILL, HIDDEN), [], 0
    for when in spoken:
        start, end = when.span
        pieces += [plain[reached:start], DATE_FILL * (end - start)]
        reached = end
    return "".join(pieces) + plain[reached:]


def _first_words(hits: list[Hit]) -> dict[str, str]:
    return {kind: word for kinds, word in reversed(hits) for kind in kinds}


def _muted(hits: list[Hit]) -> list[Hit]:
    """In "say what failed today", nothing failed and it is no particular day."""
    at = next(index for index, (kinds, _) in enumerate(hits, 1) if "embedded" in kinds)
    return hits[:at] + [(kinds & _NEVER_MUTED, word) for kinds, word in hits[at:]]


class Scan:
    """One pass over an entry."""

    def __init__(self, text: str, today: date) -> None:
        self.text, self.today = text, today
        self.plain = shield(text)
        self.words = dates.words_of(text)
        self.languages = languages_of(text, self.words)
        self.cues: Lexicon = lexicon(self.languages)
        self.dates = dates.find(text, today, self.words)
        self._spoken = [when for when in self.dates if not _is_embedded(self.plain, when.span)]
        self._starts = [when.span[0] for when in self._spoken]
        self.filled = _filled(self.plain, self._spoken)  # a date's own commas and full stops part nothing
        self._lowered = self.filled.replace("İ", "I").lower().replace("’", "'")
        self._foreign = not text.isascii()
        self.kinds: set[str] = set()  # of all its cues
        self.units = self._units(parse(self.filled))

    def _between(self, spans: list[Span]) -> list[dates.When]:
        at = self._starts
        return [when for start, end in spans for when in self._spoken[bisect_left(at, start) : bisect_left(at, end)]]

    def _dated(self, hits: list[Hit], spans: list[Span]) -> list[Dated]:
        places = [index for index, (kinds, _) in enumerate(hits) if DATE in kinds]
        found = []
        for index, when in zip(places, self._between(spans), strict=False):
            before = [hit for hit in hits[max(0, index - 2) : index] if "weekday" not in hit[0] and hit[1] != "the"]
            around = [*before[-1:], *(hit for hit in hits[index + 1 : index + 2] if "postposed" in hit[0])]
            role, lead = next(
                ((role, word) for role in _ROLES for kinds, word in around if role in kinds), ("bare", "")
            )
            if 0 < index < len(hits) - 1 and hits[index - 1][1] == "the" and _NO_NOUN.isdisjoint(hits[index + 1][0]):
                role = "pinned"  # "the 2024-08-06 snapshot" is a name
            found.append(Dated(when, role, lead, when.first <= self.today, when.last < self.today))
        return found

    def unit(self, spans: list[Span], joint: Joint) -> Unit:
        """The unit that is made of these stretches of the text."""
        (start, end), lowered = spans[0], self._lowered
        said = lowered[start:end] if len(spans) == 1 else " ".join(lowered[left:right] for left, right in spans)
        hits = self.cues.hits(tokens(said, self._foreign))
        found = _first_words(hits)
        if "embedded" in found:
            hits = _muted(hits)
            found = _first_words(hits)
        self.kinds.update(found)
        dated = self._dated(hits, spans) if DATE in found else []
        return Unit(start, spans[-1][1], joint, hits, found, main_verb(hits), dated)

    def _with_asides(self, part: Part) -> Unit:
        edges = [part.start, *(edge for aside in part.asides for edge in aside[:2]), part.end]
        unit = self.unit(list(zip(edges[::2], edges[1::2], strict=True)), part.joint)
        unit.asides = [((aside.start, aside.end), self._units(list(aside.parts))) for aside in part.asides]
        return unit

    def _halves(self, unit: Unit, word: str, kinds: frozenset[str]) -> list[Unit]:
        """The two units on either side of a word, if one tells a story and the other does not."""
        at = self._lowered.find(f" {word} ", unit.start, unit.end)
        if at < 0:
            return []
        head, tail = self.unit([(unit.start, at)], unit.joint), self.unit([(at + len(word) + 2, unit.end)], "dash")
        if not head.hits or not tail.hits:
            return []
        if "cause" in kinds:
            timed = "recent" in tail.found or any(one.passed and one.when.certain for one in tail.dates)
            told = tail.verb.tense == "past" or ("occasion" in tail.found and "article" in tail.hits[0][0])
            apart = (
                timed and told and (head.verb.tense == "command" or "rule" in head.found or "preference" in head.found)
            )
        elif head.verb.tense == "past":
            apart = tail.verb.opens and (
                "rule" in tail.found or "preference" in tail.found or tail.verb.tense == "present"
            )
        else:
            stands = head.verb.tense == "present" or "preference" in head.found or "reacted" in tail.found
            general = "condition" in head.found or "relative" in head.found or "rule" in head.found
            apart = (
                stands
                and not general
                and tail.verb.opens
                and tail.verb.tense == "past"
                and tail.verb.kinds.isdisjoint(("past", "handled"))
            )
        tail.start = at + 1
        return [head, tail] if apart else []

    def _parted(self, unit: Unit) -> list[Unit]:
        """A rule and the story that is joined to it by "because" or "and" are two units."""
        joining = [hit for hit in unit.hits[2:-1] if "cause" in hit[0] or "conjunction" in hit[0]]
        return next(filter(None, (self._halves(unit, word, kinds) for kinds, word in joining[:3])), [unit])

    def _units(self, parts: list[Part]) -> list[Unit]:
        units: list[Unit] = []
        for part in parts:
            unit = self._with_asides(part) if part.asides else self.unit([(part.start, part.end)], part.joint)
            mixed = unit.has(_JOINING) and (unit.dates or unit.has(_STORY)) and not part.asides
            units += self._parted(unit) if mixed else [unit]
        text = self.text
        for unit in units:
            if text.startswith((":", "：", " :", "\xa0:"), unit.end):
                unit.label = len(unit.hits) <= (12 if text[unit.end] == "：" or self._foreign else 8)
            elif "form" in unit.found and text.startswith((" —", " –", " -"), unit.end):
                unit.label = len(unit.hits) < 4
            unit.shouts = "state" in unit.found and text[unit.end - 4 : unit.end].isupper()
        return units
