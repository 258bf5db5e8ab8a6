"""Splits a text into sentences, and tells which of them can be read, or taken out, by themselves."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from memory_hygiene.detect.compare.difference import Spelling, spelling
from memory_hygiene.detect.compare.terms import Term, cut_at, has, read_terms, word_keys
from memory_hygiene.detect.compare.values import Text
from memory_hygiene.lang.clauses import sentences
from memory_hygiene.lang.languages import languages_of
from memory_hygiene.model import Span

MASK = "[SECRET-"  # two masks may hide two different values
_RULE_OPENINGS = ("negation", "firm", "owner", "trait", "wish")


class Statement(NamedTuple):
    """One sentence of an entry."""

    text: str
    span: Span
    terms: Sequence[Term]
    spelling: Spelling
    topic: tuple[Spelling, ...]  # the earlier sentences that it may be about
    listed: bool  # it is a line or a step of a list

    @property
    def is_general(self) -> bool:
        """Whether it opens as a rule or a preference does, and so needs no subject."""
        opening = [term for term in self.terms[:3] if not term.is_a("filler")][:1]
        return has(opening, *_RULE_OPENINGS) and not has(self.terms, "refers")

    @property
    def leans_back(self) -> bool:
        """Whether it goes on from the sentence before."""
        goes_on = has(self.terms[:1], "connective", "but", "or", "unless", "only", "then", "reason", "negative")
        return goes_on or has(self.terms, "refers", "cancel")

    @property
    def subject(self) -> str:
        """The names in it, and its label."""
        label = self.label
        return " ".join(term.text for term in self.terms if term.is_a("name") or term.key in label)

    @property
    def label(self) -> frozenset[str]:
        parts = cut_at(self.terms, "colon")
        return frozenset(word_keys(parts[0])) if len(parts) > 1 else frozenset()


def opens_as_rule(text: str) -> bool:
    """A quick look at its first two words."""
    opening = " ".join(text[:40].split()[:2])
    return has(read_terms(opening, languages_of(opening)), *_RULE_OPENINGS)


def statements(text: str) -> list[Statement]:
    languages, parted = languages_of(text), sentences(text)
    listed = any(parts[0].joint != "stop" for parts in parted[1:])
    found: list[Statement] = []
    topic: tuple[Spelling, ...] = ()
    for parts in parted:
        start, end = parts[0].start, parts[-1].end
        terms = read_terms(text[start:end], languages)
        asked = ("?",) if text.startswith(("?", "？"), end) else ()
        found.append(one := Statement(text[start:end], (start, end), terms, spelling(terms) + asked, topic, listed))
        if not one.is_general or one.label:
            topic = (*topic[:1], one.spelling)
    return found


def can_go(said: Sequence[Statement], wanted: Container[int]) -> list[int]:
    """Of the wanted sentences, those that are no part of a list, and that no sentence which stays leans on."""
    going: list[int] = []
    leaned_on = needs_topic = False
    for at, one in reversed(list(enumerate(said))):
        sets_topic = not one.is_general or bool(one.label) or has(one.terms, "name", "value")
        if at in wanted and not (one.listed or leaned_on or (needs_topic and sets_topic)):
            going.append(at)
        else:
            leaned_on = one.leans_back
            needs_topic = needs_topic or not has(one.terms[:1], "owner", "trait")
    return going[::-1]


def clause_spans(text: Text, chosen: Sequence[Statement]) -> tuple[Span, ...]:
    """The text's own clauses in these sentences."""
    spans, at = [], 0
    for start, end in text.clauses:
        while at < len(chosen) and chosen[at].span[1] <= start:
            at += 1
        if at < len(chosen) and chosen[at].span[0] < end:
            spans.append((start, end))
    return tuple(spans)


def subject_of(scope: Sequence[str]) -> frozenset[str]:
    """What a path of headings is about. A file's title, a date and a heading such as "Notes" name nothing."""
    headings = (heading for heading in scope if ".md" not in heading)
    terms = (term for heading in headings for term in read_terms(heading, languages_of(heading)))
    return frozenset(term.key for term in terms if term.is_a("word", "negation") and not term.is_a("heading", "number"))
