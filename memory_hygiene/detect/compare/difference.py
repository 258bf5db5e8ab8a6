"""Whether a new wording says what an old one said."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from memory_hygiene.detect.compare.changes import Change, Kind, cancellations, changes
from memory_hygiene.detect.compare.pair import CONDITIONS, EDGE, Side, joint_languages, side_by_side
from memory_hygiene.detect.compare.terms import Term, commands, cut_at, has, is_dense, read_terms, span_of, word_keys
from memory_hygiene.lang.languages import Languages

Spelling = tuple[str, ...]

_MOST_REASONS = 3
_BINDING = ("negation", "firm", "only", "before")


class Difference(NamedTuple):
    verdict: Literal["same", "differs", "unsure"]
    dropped: tuple[str, ...]  # the words that only the old text has
    added: tuple[str, ...]
    reason: str


def _spelled(term: Term) -> str:
    """Endings count here: the folder "builds" is not the folder "build"."""
    if term.is_a("value"):
        return term.text
    if term.is_a("break"):
        return term.text if term.text in ("+", "/", "|") else "(" if term.is_a("open") else ";"
    return term.key if term.is_a("number") or not term.is_a("word") else term.text.lower().replace("’", "'")


def spelling(sentence: Sequence[Term]) -> Spelling:
    """A sentence without its filler, capitals and commas. Two that are spelled alike say the same."""
    terms = [term for term in sentence if not term.is_a("filler") and term.text not in ("'", '"', "“", "”", "‘", "’")]
    terms = terms[1:] if has(terms[:1], "comma") else terms  # it followed a "please"
    if len(terms) > 1 and terms[0].is_a("owner") and terms[1].is_a("trait"):
        terms = terms[1:]
    parts = cut_at(terms, "break")
    if len(parts) == 2 and terms[0].is_a(*CONDITIONS) and not has(parts[1], *CONDITIONS):
        terms = [*parts[1], *parts[0]]  # a condition may stand first or last
    # Other commas count: they end the reach of a negation, or part the items of a list.
    return tuple(
        _spelled(term)
        for term, following in pairwise([*terms, EDGE])
        if not (term.key == "comma" and following.is_a("and", "or", "link", "without"))
    )


def _spellings(text: str, languages: Languages) -> list[Spelling]:
    """Prohibitions hold in any order. Other sentences may be steps, or lean on the one before."""
    sentences = cut_at(read_terms(text, languages), "stop")
    order_free = all(one[0].is_a("negation") and not has(one, "refers", "colon") for one in sentences)
    spellings = [*filter(None, map(spelling, sentences))]
    return sorted(spellings) if order_free else spellings


def is_same(old: str, new: str, languages: Languages | None = None) -> bool:
    languages = languages or joint_languages(old, new)
    exact = [[text.count(mark) for mark in ("?", "？", "~~", "|")] for text in (old, new)]
    if exact[0] != exact[1] or _spellings(old, languages) != _spellings(new, languages):
        return False
    return all(command in other for text, other in ((old, new), (new, old)) for command in commands(text))


def _own_words(side: Side, other: Side) -> tuple[str, ...]:
    """The words that the other side lacks, small ones included. Characters of a dense script are put together."""
    theirs = {term.key for term in other.terms}
    groups: list[list[Term]] = []
    for term in side.terms:
        if term.key not in theirs and not term.is_a("break"):
            if not (groups and groups[-1][-1].span[1] == term.span[0] and is_dense(term.text)):
                groups.append([])
            groups[-1].append(term)
    return tuple(dict.fromkeys(side.text[slice(*span_of(group))] for group in groups))


def _listed(verb: str, words: Iterable[str]) -> str:
    return f"{verb} " + ", ".join(f"'{word}'" for word in words)


def _lost_rules(old: Side, new: Side) -> Iterator[Change]:
    """A rule of which little is left, with nothing in the new text that could bind in its place."""
    if len(new.all(*_BINDING)) < len(old.all(*_BINDING)) and not has(new.own, "negative"):
        for clause in cut_at(old.terms, "end"):
            keys = word_keys(clause)
            if has(clause, "negation", "firm") and len(keys) > 1 and 3 * len(keys.intersection(new.keys)) < len(keys):
                yield Change(Kind.DROPPED, f"drops {old.quote(clause)}")


def difference(old: str, new: str, tolerated: Collection[Kind] = ()) -> Difference:
    """`same` and `differs` are what could be shown from the words alone. All else is `unsure`."""
    before, after = side_by_side(old, new)
    if is_same(old, new) and not any(cancellations(before, after)):
        return Difference("same", (), (), "only filler, spelling or free order changed")
    dropped, added = _own_words(before, after), _own_words(after, before)
    shown = changes(before, after)
    if all(change.kind is Kind.ADDED for change in shown):
        shown = [*_lost_rules(before, after), *shown]
    if found := [change for change in shown if change.kind not in tolerated]:
        return Difference("differs", dropped, added, "; ".join(change.reason for change in found[:_MOST_REASONS]))
    said = [_listed(verb, words[:8]) for verb, words in (("without", dropped), ("with", added)) if words]
    reason = f"reworded {' and '.join(said)}" if said else "the same words, rearranged"
    return Difference("unsure", dropped, added, reason)
