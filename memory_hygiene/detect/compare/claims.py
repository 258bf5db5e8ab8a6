"""The pieces of a sentence that can repeat by themselves: the items of a list, and a bracket that describes a name."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_hygiene.detect.compare.core import has_own_verb
from memory_hygiene.detect.compare.entry import Entry
from memory_hygiene.detect.compare.statement import CONDITIONS, NEGATIONS, Statement
from memory_hygiene.detect.compare.words import Word
from memory_hygiene.lang.clauses import Part, parse, shield
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

# With any of these the items depend on each other, or on their order.
_BINDING = CONDITIONS | {"why", "hedge", "past", "instead"}
_LEAD = frozenset(("user", "wish", "strong", "stop", "light"))
_ATTACHED = frozenset(("place", "with", "without", "toward", "pivot", "before", "after", "mark", "refer"))
_THE_USER = ("user", "the_user", "he", "she")
_LONGEST_LABEL = 80
_LEAST_ASIDE = 3


class Claim(NamedTuple):
    """A piece, worded as a statement of its own with the label and the verb that it leans on."""

    statement: Statement
    span: Span
    loose: bool  # whether the rest of its sentence reads and means the same without it


class _Item(NamedTuple):
    span: Span  # with the "and" that opens it
    text: str
    words: list[Word]


def items_of(entry: Entry, at: int) -> list[Claim]:
    """The items of a sentence under a label or about the user. Together they say all that the sentence says."""
    sentence, (start, parts) = entry.sentences[at], _parsed(entry, at)
    text = entry.source.text
    body = max((n for n, part in enumerate(parts) if part.joint == "colon" and part.start < _LONGEST_LABEL), default=0)
    if not sentence.whole or not parts or any(part.joint != "comma" for part in parts[body + 1 :]):
        return []
    label = text[start : start + parts[body].start]
    items = _joined(
        entry, [item for part in parts[body:] for item in _split(entry, start + part.start, start + part.end)]
    )
    told = len(items) > 1 and all(has_own_verb(item.words, sentence) for item in items[1:])
    if (
        not items
        or any(_binds(item, told) for item in items)
        or any(item.words[0].kind in _ATTACHED for item in items[1:])
    ):
        return []
    if len(items) == 1:  # only a label that goes on to later items needs to outlive its first
        goes_on = body and at + 1 < len(entry.sentences) and entry.is_joined(at, at + 1)
        return [Claim(sentence, items[0].span, True)] if goes_on else []
    first = items[0].words
    if not (body or _lead(first) or (told and (first[0].low in _THE_USER or has_own_verb(first, sentence)))):
        return []
    return list(_claims(entry, sentence, label, items))


def _claims(entry: Entry, sentence: Statement, label: str, items: list[_Item]) -> Iterator[Claim]:
    subject = "user " if items[0].words[0].kind == "user" else ""
    verbs = [n == 0 or has_own_verb(item.words, sentence) for n, item in enumerate(items)]
    denied = [any(word.kind in NEGATIONS for word in item.words) for item in items]
    head = 0
    for n, item in enumerate(items):
        head = n if verbs[n] else head
        lead = _lead(items[head].words)
        bare = not lead and not has_own_verb(items[head].words, sentence)
        if n == head:
            opening = subject if n else ""
        elif (denied[n - 1] and not denied[n]) or (denied[head] and not bare) or not (lead or bare):
            # It may be one more thing that is forbidden, or may hang on a verb that is not known.
            yield Claim(sentence, item.span, False)
            continue
        else:
            opening = " ".join(word.raw or word.low for word in lead) + " "
        last = n == len(items) - 1
        carries = not last and not verbs[n + 1] and ((n == head and not bare) or denied[n] > denied[n + 1])
        statement = entry.statement(label + opening + item.text)
        loose = not carries and not (n == 0 and subject) and ((verbs[n] and not bare) or _stands_alone(items, n))
        yield Claim(statement, item.span, loose)


def _parsed(entry: Entry, at: int) -> tuple[int, list[Part]]:
    spans, text = entry.sentences[at].spans, entry.source.text
    start, end = max(spans[0][0], entry.start), spans[-1][1]
    return start, parse(shield(text[start : end + (text[end : end + 1] in (")", "）"))]))


def _split(entry: Entry, start: int, end: int) -> Iterator[_Item]:
    """A part, or the two statements that an "and" joins in it. "Salt and pepper" stays one item."""
    text = entry.source.text
    edges = [(start, start)]
    for token in pattern(r"\(.*?\)|\S++").finditer(shield(text[start:end])):
        left, right = start + token.start(), start + token.end()
        if token[0].isalpha() and entry.lexicon.kinds.get(token[0].lower()) == "and":
            rest = entry.statement(text[right:end])
            if left == start:
                edges = [(left, right)]
            elif rest.words and has_own_verb(rest.words, rest) and not rest.commands(rest.words):
                edges.append((left, right))
    for (left, right), (following, _) in zip(edges, [*edges[1:], (end, end)], strict=True):
        said = text[right:following].rstrip()
        if words := entry.statement(said).words:
            yield _Item((left, right + len(said)), said, words)


def _joined(entry: Entry, items: list[_Item]) -> list[_Item]:
    """An adjective belongs to the item after it: "short, direct answers"."""
    joined: list[_Item] = []
    manner = entry.lexicon.tags["manner"]
    for item in items:
        last = joined[-1] if joined else None
        if last and last.words[-1].exact in manner and all(w.exact in manner for w in last.words if w.weight):
            joined[-1] = _Item((last.span[0], item.span[1]), f"{last.text}, {item.text}", last.words + item.words)
        else:
            joined.append(item)
    return joined


def _binds(item: _Item, told: bool) -> bool:
    """`told` is whether each item has its own verb, and so keeps its "usually" or its "or" to itself."""
    kinds, lows = (CONDITIONS | {"why"}, ("then",)) if told else (_BINDING, ("then", "or", "only"))
    return item.words[0].low == "not" or any(word.kind in kinds or word.low in lows for word in item.words)


def _lead(words: list[Word]) -> list[Word]:
    """The opening "the user prefers", which later items share. "The user's sister" is someone else."""
    lead = words[: next((at for at, word in enumerate(words) if word.kind not in _LEAD), len(words))]
    if any(word.kind == "wish" for word in lead):
        return lead
    users = [word for word in lead if word.kind == "user"]
    following = words[len(lead)].kind if len(lead) < len(words) else ""
    return users[:1] if users and lead[-1].kind != "stop" and (lead[-1].kind != "user" or following == "is") else []


def _stands_alone(items: list[_Item], at: int) -> bool:
    """A lone word may be an adjective of the next item, and then neither can go without the other."""

    def unsure(item: _Item) -> bool:
        content = [word for word in item.words if word.weight]
        return (
            len(content) == 1
            and content[0].kind == "term"
            and not (content[0].capital or content[0].low.endswith(("s", "ing")))
        )

    return not (at and unsure(items[at - 1])) and not (at < len(items) - 1 and unsure(items[at]))


def asides_of(entry: Entry, at: int) -> Iterator[Claim]:
    """Each bracket that lists what a name stands for, as that name and its words."""
    if not entry.sentences[at].whole or "(" not in entry.sentences[at].text:
        return
    text, (start, parts) = entry.source.text, _parsed(entry, at)
    for aside in (aside for part in parts for aside in part.asides if len(aside.parts) >= _LEAST_ASIDE):
        span = start + aside.parts[0].start, start + aside.parts[-1].end
        name = text[start : start + aside.start].rstrip().rpartition(" ")[2]
        own_name = aside.parts[1].joint in ("dash", "colon") and text[span[0]].isupper()
        statement = entry.statement(text[span[0] : span[1]] if own_name else f"{name} {text[span[0] : span[1]]}")
        if (own_name or name[:1].isupper()) and statement.kinds.isdisjoint(_BINDING | NEGATIONS):
            yield Claim(statement, span, True)
