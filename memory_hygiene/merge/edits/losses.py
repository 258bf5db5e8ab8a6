"""The loss check: what a batch would drop that the tool's own proposals keep. The history does not count."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from memory_hygiene.analysis.compare import audience_of
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.compare import Difference, Kind, contradicted, difference, lost, missing
from memory_hygiene.detect.stale import Clause
from memory_hygiene.lang import trim
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import afters_of
from memory_hygiene.merge.edits.offer import LASTING_KINDS, moves_lasting_text
from memory_hygiene.merge.edits.routes import unpointed
from memory_hygiene.merge.edits.vouching import voucher_key
from memory_hygiene.model import Category, Cut, Proposal, Span
from memory_hygiene.state.cache import Vouchers
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.spans import SpanSet, touches

_ALL_BUT_REVERSAL = frozenset(Kind) - {Kind.REVERSED}


def _bare(text: str) -> str:
    """A value and its name are the same thing here. Secrets are counted apart."""
    return re.sub(r"\[SECRET-\d+\]|\$\{?MEMORY_[A-Z0-9_]+\}?", " ", text)


def _lasting(item: Item, gone: Sequence[Span] = (), within: Sequence[Span] | None = None) -> list[Clause]:
    """The lasting clauses of an entry, without the words in `gone`. A link is guarded elsewhere."""
    clauses, wanted, cuts = [], SpanSet(within or ()), SpanSet([*gone, *item.link])
    for clause in item.reading.clauses:
        start, end = clause.span
        if clause.lasting and (within is None or wanted.touches(clause.span)):
            inside = [(max(a, start) - start, min(b, end) - start) for a, b in cuts.touching(clause.span)]
            clauses.append(clause._replace(text=_bare(trim.cut(clause.text, inside) if inside else clause.text)))
    return [clause for clause in clauses if clause.text.strip()]


def _texts(clauses: Iterable[Clause]) -> list[str]:
    return [clause.text for clause in clauses]


def _dropped(parts: Sequence[Cut]) -> list[Span]:
    return [span for part in parts if part.route not in LASTING_KINDS for span in part.spans]


class _Outcome:
    """Memory as the whole batch leaves it."""

    def __init__(self, study: Study, choices: Sequence[Choice], vouched: Vouchers) -> None:
        self._vouched = vouched
        self.study, self.choices = study, {item: choice for choice in choices for item in choice.offer.items}
        self._afters = {
            item: after for choice in choices for item, after in zip(choice.offer.items, afters_of(choice), strict=True)
        }
        # Where a person or a model has reworded an entry, it may have taken in another.
        self._reworded = [
            item for item, choice in self.choices.items() if _is_edited(choice) and self.text(item) != item.text
        ]
        self._moved = [one.text for choice in choices for one in choice.proposal.destinations if one.kind == "memory"]
        self._twins: defaultdict[Item, list[Item]] = defaultdict(list)
        for twins in study.twins:
            if twins.overlap.kind == "duplicate":
                self._twins[twins.drop].append(twins.keep)
                self._twins[twins.keep].append(twins.drop)

    def text(self, item: Item) -> str:
        return self._afters.get(item, item.text) or ""

    def voucher(self, item: Item) -> dict[str, str] | None:
        """What this entry's change relies on, if a judge proposed that very change."""
        return self._vouched.get(voucher_key(item, self.text(item)))

    def _holds(self, twin: Item | None, merged: str) -> bool:
        """Whether the other copy ends in a way that the judge's check allowed for."""
        if twin is None or merged:
            return twin is not None and voucher_key(twin, self.text(twin)) == merged
        if self.text(twin) == twin.text or self.voucher(twin) is not None:
            return True
        return self.choices[twin].offer.proposal.recommended and not _is_edited(self.choices[twin])

    def is_vouched(self, choice: Choice) -> bool:
        twins = self.voucher(choice.offer.items[0]) if len(choice.offer.items) == 1 else None
        return twins is not None and all(self._holds(self.study.by_id.get(id_), to) for id_, to in twins.items())

    def in_sight(self, item: Item, named: Item | None) -> tuple[list[str], list[str]]:
        """The loaded texts that may have taken in this entry, and those that may have said the same all along."""

        def texts(others: Iterable[Item]) -> list[str]:
            ours = audience_of(self.study, item)
            seen = (other for other in others if other.entry.loaded and audience_of(self.study, other) == ours)
            return [_bare(self.text(other)) for other in seen if other is not item and self.text(other)]

        # The same words under another heading are about another thing.
        beside = [named] if named and named.entry.headings in (item.entry.headings, ()) else []
        beside = [other for other in beside if other.entry.context in (item.entry.context, "")]
        return texts(self._reworded) + self._moved, texts([*self._twins[item], *beside])

    def missing(self, item: Item, clauses: Sequence[str], kept: Sequence[str]) -> list[str]:
        named = self.study.by_id.get(self.choices[item].proposal.twin_hash or "")
        reworded, twins = self.in_sight(item, named)
        kept = [*map(_bare, kept), *reworded]
        if twins and lost(clauses, kept, item.text):
            clauses = [clause for clause in clauses if lost([clause], twins, item.text)]
        return lost(clauses, kept, item.text)


def _is_edited(choice: Choice) -> bool:
    ours, theirs = choice.offer.proposal, choice.proposal
    sides = [(one.after, [(place.kind, place.text) for place in one.destinations]) for one in (ours, theirs)]
    return ours.action == "KEEP" or sides[0] != sides[1]


def _twin_losses(outcome: _Outcome, item: Item, part: Cut, stays: list[str]) -> list[str]:
    """A repeat may go only while its twin still says it, where the agent sees it."""
    twin = outcome.study.by_ref[part.twin] if part.twin else None
    if twin is None or outcome.text(twin) == twin.text or (outcome.text(twin) and outcome.voucher(twin) is not None):
        return []
    own, shared = outcome.choices[twin].offer, SpanSet(part.twin_spans)
    # What the tool itself takes out of the twin was not needed twice either, or has a twin and a check of its own.
    others = [
        span for one in own.cuts[own.items.index(twin)] for span in one.spans if not (one.twin and shared.touches(span))
    ]
    relied_on = _lasting(twin, others, part.twin_spans or None)
    if not part.twin_spans:  # of an exact repeat, the twin's own check follows all but where a rule ends up
        relied_on = [clause for clause in relied_on if clause.standing and _is_edited(outcome.choices[twin])]
    if not (gone := outcome.missing(twin, _texts(relied_on), [outcome.text(twin)])) or not part.twin_spans:
        return gone
    return outcome.missing(item, _texts(_lasting(item, within=part.spans)), stays)


def _secret_losses(choice: Choice, item: Item, gone: list[Span], kept: list[str]) -> Iterator[str]:
    own = choice.offer.proposal
    preserved = "\n".join([own.after or "", *(destination.text for destination in own.destinations)])
    for secret in {secret.placeholder: secret for secret in item.masked.secrets}.values():
        wanted = secret.placeholder in preserved or (own.action == "KEEP" and not touches(secret.span, gone))
        if wanted and not any(secret.placeholder in text for text in kept):
            yield f"drops the {secret.kind} {secret.placeholder}"


def _findable(study: Study, proposal: Proposal) -> list[str]:
    """The destinations' texts to which the agent has a route. Nothing leads to a note about an event."""
    return [
        one.text
        for one in proposal.destinations
        if one.kind in LASTING_KINDS or unpointed(study, replace(proposal, destinations=(one,)), ())
    ]


def _against_starts(choice: Choice, tolerated: Collection[Kind] = ()) -> list[Difference]:
    """An editor of one entry starts from the tool's own proposal, or from the entry."""
    own, after = choice.offer.proposal, choice.proposal.after
    if len(choice.offer.items) != 1 or not after or own.category is Category.SECRET:
        return []
    kept_whole = moves_lasting_text(own.destinations) and own.destinations != choice.proposal.destinations
    starts = dict.fromkeys(filter(None, (None if kept_whole else own.after, own.before)))
    return [difference(start, after, tolerated) for start in starts]


def _is_rewording(choice: Choice, clauses: Sequence[Clause]) -> bool:
    """`unsure` is the editor's call, unless a clause has left no trace at all."""
    passes = any(found.verdict != "differs" for found in _against_starts(choice))
    return passes and not missing(_texts(clauses), [], [_bare(choice.proposal.after or "")])


def _reversals(choice: Choice) -> list[str]:
    """What a check of single clauses misses, such as two names that changed places between them."""
    found = [] if choice.proposal.destinations else _against_starts(choice, _ALL_BUT_REVERSAL)
    return [found[0].reason] if found and all(one.verdict == "differs" for one in found) else []


def additions(choices: Sequence[Choice]) -> Iterator[str]:
    """New words are no loss, but whoever approves an edited plan should hear of them."""
    for choice in choices:
        if choice.proposal.action != "KEEP" and _is_edited(choice):
            found = _against_starts(choice, frozenset(Kind) - {Kind.ADDED})
            if found and all(one.verdict == "differs" for one in found):
                yield f"{choice.label} {found[-1].reason}"


def _losses_of(outcome: _Outcome, choice: Choice) -> Iterator[str]:
    proposal, offer, study = choice.proposal, choice.offer, outcome.study
    stays = [*filter(None, afters_of(choice))]
    for item, parts in zip(offer.items, offer.cuts, strict=True):
        for part in parts:
            yield from _twin_losses(outcome, item, part, stays)
    if not _is_edited(choice):
        return
    findable = [*stays, *_findable(study, proposal)]
    kept = [*stays, *(destination.text for destination in proposal.destinations)]
    if offer.proposal.category is Category.TINY_SKILL:
        yield from lost([offer.proposal.before], findable)
    for item, parts, after in zip(offer.items, offer.cuts, afters_of(choice), strict=True):
        clauses = _lasting(item, _dropped(parts))
        yield from _secret_losses(choice, item, _dropped(parts), kept)
        if _is_rewording(choice, clauses):
            continue
        topic = study.topic_of(item)
        if topic and not after and not any(one.entry.link == topic.name and outcome.text(one) for one in study.items):
            # The topic file goes with its last index line.
            clauses += [clause for other in study.read_topic(topic.name) for clause in _lasting(other)]
        # Whether a fact is really an event is the editor's call. A rule or a procedure is not one.
        facts = [clause.text for clause in clauses if clause.nature == "fact"] if item.reading.clauses else [item.text]
        gone = outcome.missing(item, [clause.text for clause in clauses if clause.nature != "fact"], findable)
        gone += outcome.missing(item, facts, kept)
        # A true copy in a destination does not make up for a false one that the agent reads on every turn.
        yield from gone or contradicted(_texts(clauses), [_bare(after or "")], _bare(item.text)) or _reversals(choice)


def find_losses(study: Study, choices: Sequence[Choice], vouched: Vouchers) -> list[str]:
    outcome = _Outcome(study, choices, vouched)
    for name in {choice.proposal.file for choice in choices if _is_edited(choice)}:
        study.read_topic(name)
    return [
        f"{choice.label}: {one_line(loss, 300)}"
        for choice in choices
        if choice.proposal.action != "KEEP" and not outcome.is_vouched(choice)
        for loss in dict.fromkeys(_losses_of(outcome, choice))
    ]
