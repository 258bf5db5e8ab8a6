"""The loss check: what a batch would drop that the tool's own proposals keep. The history does not count."""

import re
from collections.abc import Iterator, Sequence

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.merge.choice import Choice
from memory_hygiene.merge.layout import afters_of
from memory_hygiene.merge.offer import LASTING_KINDS, Part
from memory_hygiene.model import Span
from memory_hygiene.text import trim
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.loss import lost
from memory_hygiene.text.overlap import says
from memory_hygiene.text.spans import touches


def _bare(text: str) -> str:
    """A value and its name are the same thing here. Secrets are counted apart."""
    return re.sub(r"\[SECRET-\d+\]|\$\{?MEMORY_[A-Z0-9_]+\}?", " ", text)


def _lasting(item: Item, gone: Sequence[Span] = (), within: Sequence[Span] | None = None) -> list[str]:
    """The lasting clauses of an entry, without the words in `gone`."""
    clauses = []
    for clause in item.reading.clauses:
        start, end = clause.span
        if clause.lasting and (within is None or touches(clause.span, within)):
            inside = [(max(a, start) - start, min(b, end) - start) for a, b in gone if a < end and start < b]
            clauses.append(trim.cut(clause.text, inside) if inside else clause.text)
    return [_bare(clause) for clause in clauses if _bare(clause).strip()]


def _dropped(parts: Sequence[Part]) -> list[Span]:
    return [span for part in parts if part.route not in LASTING_KINDS for span in part.spans]


class _Outcome:
    """Memory as the whole batch leaves it."""

    def __init__(self, study: Study, choices: Sequence[Choice]) -> None:
        self.study, self.choices = study, {item: choice for choice in choices for item in choice.offer.items}
        self.afters = {
            item: after for choice in choices for item, after in zip(choice.offer.items, afters_of(choice), strict=True)
        }
        moved = [one.text for choice in choices for one in choice.proposal.destinations if one.kind == "memory"]
        self.loaded = [text for item in study.items if item.entry.loaded and (text := self.text(item))] + moved

    def text(self, item: Item) -> str:
        return self.afters.get(item, item.text) or ""

    def missing(self, clauses: Sequence[str], kept: Sequence[str]) -> list[str]:
        kept = [_bare(text) for text in kept]
        gone = [clause for clause in clauses if lost([clause], kept)] if lost(clauses, kept) else []
        return lost([clause for clause in gone if not any(says(_bare(text), clause) for text in self.loaded)], kept)


def _twin_losses(outcome: _Outcome, item: Item, part: Part, kept: list[str]) -> list[str]:
    """A repeat may go only while its twin still says it, where the agent sees it."""
    twin = part.twin
    if twin is None or twin not in outcome.choices or outcome.text(twin) == twin.text:
        return []
    own = outcome.choices[twin].offer
    if not part.twin_spans:  # an exact repeat: the twin's own check covers the same words
        return []
    others = [one for one in own.parts[own.items.index(twin)] if not one.twin]
    if not outcome.missing(_lasting(twin, _dropped(others), part.twin_spans), [outcome.text(twin)]):
        return []
    return outcome.missing(_lasting(item, within=part.spans), kept)


def _secret_losses(choice: Choice, item: Item, gone: list[Span], kept: list[str]) -> Iterator[str]:
    own = choice.offer.proposal
    preserved = "\n".join([own.after or "", *(destination.text for destination in own.destinations)])
    for secret in {secret.placeholder: secret for secret in item.masked.secrets}.values():
        wanted = secret.placeholder in preserved or (own.action == "KEEP" and not touches(secret.span, gone))
        if wanted and not any(secret.placeholder in text for text in kept):
            yield f"the {secret.kind} {secret.placeholder}"


def _losses_of(outcome: _Outcome, choice: Choice) -> Iterator[str]:
    proposal, offer, study = choice.proposal, choice.offer, outcome.study
    kept = [*filter(None, afters_of(choice)), *(destination.text for destination in proposal.destinations)]
    twin = study.by_id.get(proposal.twin_hash or "")
    if twin and twin.entry.loaded and twin not in offer.items:
        kept.append(outcome.text(twin))
    own = offer.proposal
    edited = own.action == "KEEP" or (proposal.after, [one.text for one in proposal.destinations]) != (
        own.after, [one.text for one in own.destinations]
    )  # fmt: skip
    if own.category == "tiny-skill" and edited:
        yield from outcome.missing([own.before], [one.text for one in proposal.destinations])
    for item, parts, after in zip(offer.items, offer.parts, afters_of(choice), strict=True):
        for part in parts:
            yield from _twin_losses(outcome, item, part, kept)
        topic = study.topic_of(item)
        if edited:
            yield from outcome.missing(_lasting(item, _dropped(parts)) if item.reading.clauses else [item.text], kept)
            yield from _secret_losses(choice, item, _dropped(parts), kept)
        if (
            topic
            and not after
            and not any(other.entry.link == topic.name and outcome.text(other) for other in study.items)
        ):
            # The topic file goes with its last index line.
            inside = [clause for other in study.items if other.entry.file == topic.name for clause in _lasting(other)]
            yield from outcome.missing(inside, kept) if edited else ()


def find_losses(study: Study, choices: Sequence[Choice]) -> list[str]:
    outcome = _Outcome(study, choices)
    return [
        f"{choice.label} drops {one_line(loss, 200)}"
        for choice in choices
        if choice.proposal.action != "KEEP"
        for loss in dict.fromkeys(_losses_of(outcome, choice))
    ]
