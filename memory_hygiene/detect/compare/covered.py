"""Finds the clauses of memory that a skill, a job's prompt or a note already says."""

from collections.abc import Sequence
from functools import cache

from memory_hygiene.detect.compare.compare import restates
from memory_hygiene.detect.compare.entails import MASK, entails
from memory_hygiene.detect.compare.entry import Entry, body_start
from memory_hygiene.detect.compare.index import Index
from memory_hygiene.detect.compare.pair import matches
from memory_hygiene.detect.compare.values import Cover, Text
from memory_hygiene.detect.compare.words import Reader, reader_for
from memory_hygiene.text.patterns import pattern

# A paragraph, a list item, a heading or a table row; wrapped lines stay together.
_BLOCKS = r"\n(?=[ \t]{0,8}+(?:[-*+#|\n]|\d{1,3}[.)] ))"
_LONGEST_BLOCK = 4000
_LEAST_KEYS = 3  # a shorter clause is found somewhere in any large set of passages
_MOST_CLAUSES = 40


def find_covered(texts: Sequence[Text], passages: Sequence[str]) -> list[Cover]:
    """For each text, the few passages that say most of it.

    A cover is `sure` when the passage leaves out nothing of the clauses, and otherwise a close rewording.
    """
    if not texts or not passages:
        return []
    reader = reader_for(text.text for text in texts)
    blocks = [(number, block) for number, passage in enumerate(passages) for block in _blocks(passage)]
    index = Index([block for _, block in blocks], reader, (reader.keys(text.text) for text in texts))
    keys_of = cache(lambda passage: reader.keys(passages[passage]))
    found: list[Cover] = []
    for number, text in enumerate(texts):
        near: dict[int, list[int]] = {}
        for keys in _queries(text, reader):
            for block in index.search(keys, 0.7, 3):
                near.setdefault(blocks[block][0], []).append(block)
        if near:
            entry = Entry(text, reader)
            for passage, some in sorted(near.items()):
                said = _said(entry, [index.entry(block) for block in dict.fromkeys(some)])
                topical = {
                    at: exact
                    for at, exact in said.items()
                    if all(name in keys_of(passage) for name in _names(entry, at))
                }
                found += _cover(number, entry, passage, topical)
    return found


def _blocks(passage: str) -> list[str]:
    blocks: list[str] = pattern(_BLOCKS).split(passage)
    if max(map(len, blocks)) <= _LONGEST_BLOCK:
        return blocks
    lines = [line for block in blocks for line in (block.split("\n") if len(block) > _LONGEST_BLOCK else [block])]
    step = _LONGEST_BLOCK - 500  # pieces overlap, so that no sentence is only met in halves
    return [line[at : at + _LONGEST_BLOCK] for line in lines for at in range(0, len(line), step)]


def _queries(text: Text, reader: Reader) -> list[set[str]]:
    first = body_start(text.text)
    clauses = [reader.keys(text.text[max(start, first) : end]) for start, end in text.clauses[:_MOST_CLAUSES]]
    return [keys for keys in clauses if len(keys) >= _LEAST_KEYS - (len(clauses) > 1)]


def _said(entry: Entry, blocks: list[Entry]) -> dict[int, bool]:
    """The sentences that the blocks say, and for each whether they leave out nothing of it."""
    said: dict[int, bool] = {}
    for block in blocks:
        for match in matches(entry, block):
            ours, theirs = entry.sentences[match.a], block.sentences[match.b]
            if said.get(match.a) or MASK in ours.text or match.shared < 0.75 * ours.weight:
                continue
            if entails(theirs, ours):
                said[match.a] = True
            elif restates(theirs, ours):
                said[match.a] = False
    return said


def _names(entry: Entry, at: int) -> set[str]:
    """The names that a passage must hold somewhere to be about the same thing as this sentence."""
    return {key for key, firm in entry.topic(at).items() if firm and key.isalpha()}


def _cover(number: int, entry: Entry, passage: int, said: dict[int, bool]) -> list[Cover]:
    for sure in (True, False):
        covered = [at for at, exact in said.items() if exact or not sure]
        if sum(entry.sentences[at].weight for at in covered) >= _LEAST_KEYS:
            whole = all(at in covered or not sentence.content for at, sentence in enumerate(entry.sentences))
            return [Cover(number, passage, entry.source.clauses if whole else entry.spans(covered), whole, sure)]
    return []
