"""What a text settles: each clause as a frame with one value, so that texts are compared by looking frames up."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memory_hygiene.detect.compare.statements import MASK, statements
from memory_hygiene.detect.compare.terms import Term, cut_at, has, read_terms, span_of
from memory_hygiene.lang.clauses import leading_link
from memory_hygiene.lang.languages import languages_of
from memory_hygiene.model import Span

Kind = Literal["number", "only", "choice", "denial"]
Slot = tuple[Kind, int, int, str]  # the terms that hold the value, and the value

_LONGEST = 24  # terms
_MOST_WORDS = 4  # of a value
_BOUNDS = ("before", "after", "ceiling", "floor")
_ANSWERS = re.compile(r"(?i)(?:repl(?:y|ies)|answers?|responds?|responses?)\Z")


class Claim(NamedTuple):
    kind: Kind
    frame: tuple[object, ...]
    value: str
    span: Span  # of the value
    clause: Span
    names_things: bool  # the frame has a name or a path in it


def _number(term: Term) -> str:
    """10:00 and 10, or 1,000 and 1000, are one value."""
    return re.sub(r":00\Z|,(?=\d{3})|\A0(?=\d)", "", term.key)


def _numbers(terms: Sequence[Term]) -> Iterator[Slot]:
    """A bound, or what is said of a subject. "Never use port 22" leaves room for "Never use port 80"."""
    for at, term in enumerate(terms):
        words = [sum(one.is_a("word") for one in part) for part in (terms[:at], terms[at + 1 :])]
        if not term.is_a("number") or re.search(r"\d[-/]\d+[-/]\d", term.key):
            continue
        bounded = words[0] > 0 and has(terms[at - 1 : at], *_BOUNDS)
        stated = not has(terms, "negation") and words[1] <= 2 and words[0] >= 2 - has(terms[:at], "link")
        if bounded or stated:
            yield "number", at, at + 1, _number(term)


def _only_values(terms: Sequence[Term]) -> Iterator[Slot]:
    """Where someone lives, a time zone, the language to answer in."""
    for at, term in enumerate(terms[:4] if not has(terms, "negation") else ()):
        answers_in = term.key == "in" and at > 0 and _ANSWERS.match(terms[at - 1].text)
        start = next((one for one in range(at + 1, len(terms)) if terms[one].is_a("word")), len(terms))
        words = [one for one in terms[start:] if one.is_a("word")]
        named = all(one.is_a("name", "number", "value") or one.text[0].isupper() for one in words)
        if (term.is_a("single") or answers_in) and named and 0 < len(words) <= _MOST_WORDS:
            yield "only", start, len(terms), " ".join(one.key for one in words)


def _choices(terms: Sequence[Term]) -> Iterator[Slot]:
    """One thing and not another, at the end of the clause."""
    at = len(terms) - 3 - has(terms[-3:-2], "comma")
    if at > 0 and terms[at].is_a("word") and terms[-2].is_a("negation") and terms[-1].is_a("word"):
        yield "choice", at, len(terms), terms[at].key


def _frame(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(term.key for term in terms if not term.is_a("firm", "colon") or term.is_a("negation"))


def _claims_of(terms: Sequence[Term]) -> Iterator[tuple[Kind, tuple[object, ...], str, Sequence[Term]]]:
    for kind, start, end, value in (*_numbers(terms), *_only_values(terms), *_choices(terms)):
        rest = [term for term in terms[:start] if kind != "only" or not term.is_a("link", "owner")]
        # CET, UTC+1 and Europe/Paris may be one zone, so only values of one form are set against each other.
        form: object = (any("/" in term.text for term in terms[start:end]), any(map(str.isdigit, value)))
        form = tuple(sorted((value, terms[-1].key))) if kind == "choice" else form
        yield kind, (_frame(rest), _frame(terms[end:]), form), value, terms[start:end]
    denials = [term for term in terms if term.is_a("negation") and not term.is_a("without")]
    bare = [term for term in terms if term not in denials and not term.is_a("firm")]
    if sum(term.is_a("word") for term in bare) >= 2 and len(denials) <= 1 and not has(terms, "colon"):
        yield "denial", _frame(bare), str(bool(denials)), terms


def claims(text: str) -> Iterator[Claim]:
    """Of an index line, only the hook is read."""
    hook = leading_link(text)[1]
    for sentence in statements(text[hook:]):
        if sentence.leans_back or MASK in sentence.text or has(sentence.terms, "hedge", "cancel"):
            continue
        offset, parts = hook + sentence.span[0], cut_at(sentence.terms, "end")
        for number, part in enumerate(parts):
            terms = [term for term in part if not term.is_a("filler", "mark")]
            terms = terms[1:] if has(terms[:1], "owner") and has(terms[1:2], "trait", "single") else terms
            if not 2 <= len(terms) <= _LONGEST:
                continue
            # A fact may be about whatever the text named before it.
            alone = has(terms[:2], "negation", "firm", "trait", "wish", "single") and not (number and sentence.label)
            topic = () if alone else (*sentence.topic, *[_frame(parts[0])] * (number > 0))
            for kind, frame, value, said in _claims_of(terms):
                clause, span = (tuple(at + offset for at in span_of(one)) for one in (part, said))
                named = has([term for term in terms if kind == "denial" or term not in said], "name", "value")
                span = clause if kind == "denial" else span
                yield Claim(kind, (kind, topic, frame), value, (span[0], span[1]), (clause[0], clause[1]), named)


def differ(one: str, other: str) -> bool:
    """Whether two values exclude each other. 3.11 and 3.11.4 do not, nor UTC+8 and GMT+8."""
    digits = [re.findall(r"\d+", value) for value in (one, other)]
    if all(digits):
        return any(ours != theirs for ours, theirs in zip(*digits, strict=False)) or (":" in one) != (":" in other)
    shorter, longer = sorted((set(one.split()), set(other.split())), key=len)
    return not shorter <= longer


def is_other_value(old: str, new: str) -> bool:
    """Whether the new text is the old one but for one value."""

    def settled(text: str) -> set[tuple[object, ...]]:
        return {(one.frame, text[: one.span[0]], text[one.span[1] :]) for one in claims(text)}

    if old != new and settled(old) & settled(new):
        return True
    sides = [list(read_terms(text, languages_of(text))) for text in (old, new)]
    for end in (0, -1):
        while all(sides) and sides[0][end].text == sides[1][end].text:
            del sides[0][end], sides[1][end]
    return all(0 < len(side) <= _MOST_WORDS and all(term.is_a("word") for term in side) for side in sides)
