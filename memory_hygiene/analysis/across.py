"""Sets the stores of one run beside each other: values that differ, and rules that several projects repeat."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.item import Item, read_entry
from memory_hygiene.analysis.study import Disagreement, Rival, SharedRule, Study
from memory_hygiene.detect.compare import says
from memory_hygiene.detect.compare.claims import Claim, claims, differ
from memory_hygiene.lang.clauses import leading_link
from memory_hygiene.model import Document, Span
from memory_hygiene.text.spans import touches

FEWEST_PROJECTS = 3
_MOST_RIVALS = 3


@dataclass(eq=False)
class Peer:
    """One store. It is masked and read in full only if its raw text has something in common with another's."""

    name: str
    host: str
    is_project: bool
    documents: Sequence[Document]  # those in the prompt
    read: Callable[[], Study | None]
    disagreements: list[Disagreement] = field(default_factory=list)
    shared_rules: list[SharedRule] = field(default_factory=list)

    @cached_property
    def texts(self) -> list[str]:
        return [entry.text for document in self.documents for entry in document.entries if entry.loaded]

    @cached_property
    def study(self) -> Study | None:
        return self.read()

    @cached_property
    def items(self) -> list[Item]:
        """What may be quoted in another store's report."""
        names = {document.name for document in self.documents}
        return [
            item
            for item in (self.study.items if self.study else ())
            if item.entry.file in names and item.entry.loaded and item.entry.kind != "code"
            if not (item.suspect or item.entry.context or item.record.get("withheld"))
        ]


class Holder(NamedTuple):
    peer: Peer
    item: Item
    value: str
    span: Span  # of the value
    clause: Span

    def as_rival(self) -> Rival:
        spelled, clause = (self.item.text[start:end] for start, end in (self.span, self.clause))
        return Rival(f"{self.peer.name} ({self.item.label})", self.value, spelled, clause.replace("**", ""))


def are_compared(one: Holder, other: Holder) -> bool:
    """A project and the global file that it loads are compared in that project's own audit."""
    pair = one.peer, other.peer
    loads_it = pair[0].host == pair[1].host and (one.item.beside or other.item.beside)
    projects = sum(peer.is_project for peer in pair)
    return pair[0] is not pair[1] and projects < 2 and not (projects and loads_it)


def note_disagreement(topic: str, holders: Sequence[Holder]) -> None:
    holders = [one for one in holders if "disagrees" not in one.item.record.get("kept", ())]
    personal = [one for one in holders if not one.peer.is_project]
    for holder in holders:
        others = personal if holder.peer.is_project else holders
        rivals = {one.value: one for one in others if differ(holder.value, one.value) and are_compared(holder, one)}
        told = tuple(one.as_rival() for one in list(rivals.values())[:_MOST_RIVALS])
        if told:
            holder.peer.disagreements.append(Disagreement(holder.item.id, topic, holder.span, told))


def _counts(peer: Peer, item: Item, claim: Claim) -> bool:
    """Two events may differ and both be true, and a project may choose tools of its own."""
    assert peer.study
    reading = read_entry(item.entry, item.text, peer.study.today) if item.beside else item.reading
    clauses = [clause for clause in reading.clauses if touches(clause.span, [claim.clause])]
    general = claim.kind == "only" or any(clause.standing for clause in clauses)
    if not clauses or not all(clause.lasting for clause in clauses):
        return False
    return not peer.is_project or (general and not claim.names_things and claim.kind != "choice")


def _contested(peers: Sequence[Peer]) -> dict[Peer, set[object]]:
    """The frames that a store shares with another, and that are given more than one value."""
    values: defaultdict[object, defaultdict[Peer, set[str]]] = defaultdict(lambda: defaultdict(set))
    for peer in sorted(peers, key=lambda one: one.is_project):
        for text in peer.texts if values or not peer.is_project else ():
            for claim in claims(text):
                if not peer.is_project or claim.frame in values:
                    values[claim.frame][peer].add(claim.value)
    found = defaultdict(set)
    for frame, given in values.items():
        # A store with several values for one frame lists things, or has a contradiction of its own.
        single = {peer: min(some) for peer, some in given.items() if len(some) == 1}
        for peer in single if len(set(single.values())) > 1 else ():
            found[peer].add(frame)
    return found


def find_disagreements(peers: Sequence[Peer]) -> None:
    holders = defaultdict(list)
    for peer, frames in _contested(peers).items():
        for item in peer.items:
            for claim in claims(item.text):
                if claim.frame in frames and _counts(peer, item, claim):
                    holders[claim.frame].append(Holder(peer, item, claim.value, claim.span, claim.clause))
    for frame, some in holders.items():
        note_disagreement(digest(repr(frame)), some)


def _rule_in(text: str) -> str:
    """Of an index line, the hook."""
    return text[leading_link(text)[1] :].strip(" :—–-")


def _wording(text: str) -> str:
    return " ".join(re.findall(r"\w+", _rule_in(text).casefold()))


def _rule_holders(peers: Iterable[Peer], wording: str) -> Iterator[tuple[Peer, Item]]:
    for peer in peers:
        rules = (one for one in peer.items if _wording(one.text) == wording and one.stands_in(one.whole))
        item, study = next(rules, None), peer.study
        if item and study and (name := study.store.global_file) and not item.masked.secrets:
            said = (other.text for other in study.items if other.entry.file == name)
            if not any(says(text, _rule_in(item.text)) for text in said):
                yield peer, item


def find_shared_rules(peers: Sequence[Peer]) -> None:
    """Each is noted in its first project only, so that it is asked about once."""
    repeating: defaultdict[tuple[str, str], list[Peer]] = defaultdict(list)
    for peer in peers:
        for wording in dict.fromkeys(map(_wording, peer.texts)) if peer.is_project else ():
            repeating[peer.host, wording].append(peer)
    for (_, wording), some in repeating.items():
        holders = list(_rule_holders(some, wording)) if wording and len(some) >= FEWEST_PROJECTS else []
        declined = any("shared-rule" in item.record.get("kept", ()) for _, item in holders)
        if len(holders) >= FEWEST_PROJECTS and not declined:
            peer, item = holders[0]
            peer.shared_rules.append(SharedRule(item.id, _rule_in(item.text), len(holders)))
