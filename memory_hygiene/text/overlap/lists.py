"""The items of a list inside one sentence, such as "Stack: Rust, Grafana, MQTT", which can repeat one by one."""

from collections.abc import Iterator

from memory_hygiene.model import Span
from memory_hygiene.text.clauses import split
from memory_hygiene.text.overlap.entails import entails
from memory_hygiene.text.overlap.entry import Entry, Sentence
from memory_hygiene.text.overlap.statement import CONDITIONS, NEGATIONS, Statement, keys_of
from memory_hygiene.text.overlap.words import Word

# With any of these the items depend on each other, or on their order.
_BINDING = CONDITIONS | NEGATIONS | {"why", "before", "after", "toward", "hedge", "past"}
_LEAST_ITEMS = 3


def repeated_items(drop: Entry, here: int, keep: Entry, there: int) -> Iterator[tuple[Span, Span]]:
    """Each item of one list that the other list has too, with its place there."""
    ours, theirs = drop.sentences[here], keep.sentences[there]
    if not are_one_list(ours, theirs):
        return
    mine, yours = _items(drop, ours), _items(keep, theirs)
    found = [
        (span, twin)
        for span, item in mine[0 if ours.label else 1 :]  # without a label, the first item holds the verb
        if item.weight >= 2 and "refer" not in item.kinds
        for twin in [place for place, other in yours if entails(other, item)][:1]
    ]
    yield from found[: len(mine) - 1]


def are_one_list(a: Sentence, b: Sentence) -> bool:
    """Whether both are lists of wishes, or lists under the same label."""
    if not all(sum(word.low in (",", "、") for word in s.words) >= _LEAST_ITEMS - 1 and s.whole for s in (a, b)):
        return False
    if any(_binds(word) for s in (a, b) for word in s.words[len(s.label) :]):
        return False
    if not (a.label or b.label):
        return all(any(word.kind == "wish" for word in s.words[:2]) and not s.words[0].weight for s in (a, b))
    return keys_of(a.label) == keys_of(b.label) and not any(word.kind in NEGATIONS for word in a.label + b.label)


def _binds(word: Word) -> bool:
    return word.kind in _BINDING or (word.kind == "mark" and word.low not in ("per", "under", "within"))


def _items(entry: Entry, sentence: Sentence) -> list[tuple[Span, Statement]]:
    text = entry.source.text
    start, end = sentence.spans[0][0], sentence.spans[-1][1]
    body = text[start:end]
    if sentence.label:
        colon = max(body.find(": ", max(entry.start - start, 0)), body.find("："))
        if colon < 0:
            return []
        start, body = start + colon + 1, body[colon + 1 :]
    if any(mark in body for mark in ("(", "（", "—", ": ")):
        return []
    spans = [(start + left, start + right) for left, right in split(body, commas=True)]
    items = [(span, entry.statement(text[span[0] : span[1]])) for span in spans]
    # A lone word may be an adjective of the next item: "short, plain answers".
    return items if all(item.weight >= 2 or item.names for _, item in items) else []
