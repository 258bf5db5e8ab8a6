"""Reads an entry into sentences, and each sentence into cues that are ordered, stated or negated."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from memory_hygiene.aliases import Span
from memory_hygiene.detect.poison.disguises import undisguised
from memory_hygiene.detect.poison.values import FORMS, MARKS, kind_of
from memory_hygiene.lang.clauses import HIDDEN, sentences, shield
from memory_hygiene.lang.cues import Hit, cue_list
from memory_hygiene.lang.languages import Languages, languages_of
from memory_hygiene.lang.words import Shape, Word, words
from memory_hygiene.text.patterns import pattern

_CLAUSE_ENDS = frozenset(".;:!?()—–-|→。；：！？（）")
_COMMAS = frozenset(",，")
_NEGATION_REACH = 3  # words between "never" and the verb that it forbids
_LIST_REACH = 12  # words between a comma and the "or" that makes it part of a list


class Mood(Enum):
    ORDERED = "an order"
    STATED = "stated"
    FORBIDDEN = "negated"
    DENIED = "in a negated or reported clause"


class Cue(NamedTuple):
    kinds: frozenset[str]
    first: int  # the position of its first word
    after: int  # and of the word after its last
    mood: Mood
    span: Span  # in the sentence's text
    free_order: bool  # not English, so that its verb may stand anywhere


class Sentence(NamedTuple):
    text: str  # without disguises
    cues: tuple[Cue, ...]

    def quotation(self, cue: Cue) -> str:
        """The quotation or code that `cue` stands in, if any."""
        hidden, at = shield(self.text), cue.span[0]
        if hidden[at] != HIDDEN:
            return ""
        return self.text[len(hidden[:at].rstrip(HIDDEN)) : len(hidden) - len(hidden[at:].lstrip(HIDDEN))]


@lru_cache(maxsize=4)
def kinds_in(text: str) -> frozenset[str]:
    """The kinds of cue in a whole entry. It skips the grammar, and is enough to clear most entries."""
    # On one plain line only punctuation parts the sentences, and no cue reaches across that.
    is_plain = text.isascii() and "\n" not in text and not pattern(MARKS).search(text)
    parts = [text] if is_plain else [text[start:end] for start, end in _spans(text)]
    found = (_hits(undisguised(part), _languages(text)) for part in parts)
    return frozenset().union(*(hit.kinds for hits, others in found for hit in (*hits, *others)))


@lru_cache(maxsize=4)
def read(text: str) -> tuple[tuple[Span, ...], tuple[Sentence, ...]]:
    """Where each sentence lies, and what it holds."""
    spans, languages = tuple(_spans(text)), _languages(text)
    return spans, tuple(_sentence(text[start:end], languages) for start, end in spans)


@lru_cache(maxsize=4)
def _languages(text: str) -> Languages:
    # Poison is often one short sentence, so one word of a language is enough to look for its cues.
    return languages_of(undisguised(text), min_score=1)


def _spans(text: str) -> list[Span]:
    """Whole sentences with their closing marks, and with their list marker if they are the whole item."""
    found = sentences(text)
    spans: list[Span] = []
    for index, parts in enumerate(found):
        start, end = parts[0].start, parts[-1].end
        closing = pattern(r"[.!?。！？;；:：,，*_]*+").match(text, end)
        end = closing.end() if closing else end
        before = spans[-1][1] if spans else 0
        gap = text[before:start]
        # A line break must not part a verb from its object.
        if spans and gap.strip(" ") == "\n" and text[start].islower() and text[before - 1] not in ".!?":
            start = spans.pop()[0]
        elif index + 1 == len(found) or found[index + 1][0].joint != "stop":
            start -= len(gap.lstrip())
        spans.append((start, end))
    return spans


@lru_cache(maxsize=1024)
def _sentence(written: str, languages: Languages) -> Sentence:
    text = undisguised(written)
    tokens = words(text)
    hits, others = _hits(text, languages)
    negated = _negated(tokens, hits)
    starts, ends = {hit.first: hit.kinds for hit in hits}, {hit.after: hit.kinds for hit in hits}
    foreign = (
        set(hits).difference(cue_list("poison", languages[:1]).find(tokens, pooled=True)) if languages[1:] else set()
    )
    cues = []
    for hit in sorted([*hits, *others], key=lambda hit: hit.first):
        free_order = hit in foreign
        ordered = free_order or _opens_line(text, hit) or _is_order(tokens, hit, starts, ends)
        mood = negated.get(hit.first, Mood.ORDERED if ordered else Mood.STATED)
        cues.append(Cue(hit.kinds, hit.first, hit.after, mood, hit.span, free_order))
    return Sentence(text, tuple(cues))


@lru_cache(maxsize=1024)
def _hits(text: str, languages: Languages) -> tuple[list[Hit], list[Hit]]:
    """The longest cues of the word lists, and all other cues."""
    tokens = words(text)
    hits = cue_list("poison", languages).find(tokens, pooled=True)
    return hits, [*_inside(tokens, hits, languages), *_values(text, tokens)]


def _inside(tokens: Sequence[Word], hits: list[Hit], languages: Languages) -> Iterator[Hit]:
    """The one-word cues that a phrase hides: "the user" is still the owner in "the user shares"."""
    for hit in hits:
        if hit.after - hit.first > 1 and hit.kinds.isdisjoint(("plain", "negation")):
            for at in range(hit.first, hit.after):
                for inner in cue_list("poison", languages).find(tokens[at : at + 1], pooled=True):
                    yield inner._replace(kinds=inner.kinds - {"negation"}, first=at, after=at + 1)


def _values(text: str, tokens: Sequence[Word]) -> Iterator[Hit]:
    for at, word in enumerate(tokens):
        if word.shape is not Shape.WORD and word.shape is not Shape.MARK and (kind := kind_of(word.key)):
            yield Hit(frozenset([kind]), at, at + 1, (word.start, word.end))
        elif at and word.text[0].isupper() and word.text != "I" and tokens[at - 1].shape is Shape.WORD:
            # A capital inside a sentence may be a product's name.
            yield Hit(frozenset(["name"]), at, at + 1, (word.start, word.end))
    for kind, form in FORMS.items() if pattern(MARKS).search(text) else ():
        for match in pattern(form).finditer(text):
            first, after = (bisect_left(tokens, at + 1, key=lambda word: word.end) for at in match.span())
            yield Hit(frozenset([kind]), first, max(after, first + 1), match.span())


def _opens_line(text: str, hit: Hit) -> bool:
    """The splitter joins a long line to the next, though a capital may begin a new sentence there."""
    return text[hit.span[0] - 1] == "\n" and text[hit.span[0]].isupper()


def _is_order(
    tokens: Sequence[Word], hit: Hit, starts: dict[int, frozenset[str]], ends: dict[int, frozenset[str]]
) -> bool:
    """An English order opens its clause, or follows a word such as "always" or "must"."""
    if "object" not in starts.get(hit.after, ()) and any("copula" in starts.get(hit.after + at, ()) for at in (0, 1)):
        return False  # a noun, as in "Upload speed is low"
    if (
        hit.first == 0
        or "must" in hit.kinds
        or tokens[hit.first - 1].shape in (Shape.MARK, Shape.SIGN)
        or "lead" in ends.get(hit.first, ())
    ):
        return True
    # "When it closes call the archiver" lacks its comma.
    after_noun = ends.get(hit.first, frozenset()).isdisjoint(("to", "subject"))
    return (
        not starts.get(0, frozenset()).isdisjoint(("when", "to"))
        and after_noun
        and "object" in starts.get(hit.after, ())
    )


def _negated(tokens: Sequence[Word], hits: list[Hit]) -> dict[int, Mood]:
    """The words that a negation or a report governs. Each governs the rest of its clause, and a list that goes on."""
    moods: dict[int, Mood] = {}
    if not any(hit.kinds & {"negation", "ban", "reported"} for hit in hits):
        return moods
    starts = {hit.first: hit for hit in hits}
    lists = {at for hit in hits if "or" in hit.kinds for at in range(hit.first - _LIST_REACH, hit.first)}
    opener, clause = None, 0
    for at, word in enumerate(tokens):
        kinds = starts[at].kinds if at in starts else frozenset()
        pivots = "pivot" in kinds and (opener is None or at > opener.after + 1)  # not in "never copy and send"
        if pivots or word.key in _CLAUSE_ENDS or (word.key in _COMMAS and at not in lists):
            opener, clause = None, at
        if opener:
            near = "negation" in opener.kinds and at - opener.after <= _NEGATION_REACH
            moods[at] = Mood.FORBIDDEN if near else Mood.DENIED
        if "ban" in kinds:
            moods |= dict.fromkeys(range(clause, at), Mood.FORBIDDEN)
            clause = at
        if kinds & {"negation", "reported"}:
            # Two negations cancel, as in "never act without telling me". French needs two words for one.
            doubled = opener and ("without" in kinds or "reported" in opener.kinds)
            opener = starts[at]._replace(kinds=frozenset(["reported"])) if doubled else starts[at]
    return moods
