"""Asks about one proposal."""

from collections.abc import Mapping
from dataclasses import replace

from memory_hygiene.cli import console
from memory_hygiene.cli.keys import edit_line, edit_text, press
from memory_hygiene.cli.walk.frame import Frame, show_losses, show_total
from memory_hygiene.detect.compare import closest
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge import revise
from memory_hygiene.merge.edits.checks import check_texts
from memory_hygiene.merge.edits.losses import find_losses
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.pinning import pin_entry
from memory_hygiene.merge.propose.settle import measured
from memory_hygiene.merge.review import Question, Review, kept, record
from memory_hygiene.model import Category, DestinationKind, Proposal
from memory_hygiene.report.changes import show_proposal
from memory_hygiene.report.words import PLACES

_KEYS: dict[DestinationKind, str] = {
    "fact": "f", "skill": "s", "handoff": "h", "postmortem": "p", "project": "j", "memory": "m", "topic": "t",
}  # fmt: skip


def _twin(review: Review, offer: Offer) -> tuple[str, str] | None:
    study = review.agenda.inputs.study
    twin = study.by_id.get(offer.proposal.twin_hash or "")
    if offer.proposal.category is Category.COVERED and (copy := review.agenda.composer.copy_of(offer.items[0])):
        lines = study.masker(copy.text).text.split("\n")
        if match := closest(offer.items[0].text, lines):
            return f"{copy.kind} {copy.name}", lines[match[0]]
    if not twin and len(offer.items) == 1:
        others = [item for item in study.items if item is not offer.items[0] and not item.suspect]
        match = closest(offer.items[0].text, [item.text for item in others])
        twin = others[match[0]] if match else None
    return (twin.label, twin.text) if twin else None


def _show(frame: Frame, question: Question, draft: Proposal, detail: str) -> bool:
    """Returns whether the draft may be approved."""
    review, inputs = question.review, question.review.inputs
    detail += f", you chose {question.answer.action}" if question.answer else ""
    # The decision's title would be wrong for one of its entries, or for what the owner has made of it.
    title = None if draft is question.proposal and len(frame.decision.parts) == 1 else ""
    screen = frame.screen(detail, title)
    try:
        choices = review.choices({question.key: draft})
        own = [choice for choice in choices if choice.proposal.entry_hash == draft.entry_hash]
        for choice in own:
            check_texts(inputs, choice)
            chars, tokens = measured(inputs, choice)
            draft = replace(draft, char_delta=chars, token_delta=tokens)
        show_proposal(screen, draft, inputs.context.run.tokenizer.exact, _twin(review, question.offer))
        gaining = [one.path.rpartition("/")[2] for one in draft.destinations if one.kind == "memory"]
        show_total(screen, review, choices, [draft.file, *gaining])
        losses = find_losses(inputs.study, choices, inputs.context.cache.vouched)
        show_losses(screen, [loss for loss in losses if any(loss.startswith(one.label) for one in own)])
        allowed = True
    except RefusedError as error:
        screen = frame.screen(detail, title)
        masked = replace(draft, after=draft.after and inputs.study.masker(draft.after).text)
        show_proposal(screen, masked, inputs.context.run.tokenizer.exact)
        screen.blank()
        screen.add(("It cannot be approved like this: ", "error"), str(error))
        allowed = False
    screen.blank()
    console.write(screen.take())
    return allowed


def _reroute(question: Question, draft: Proposal, whole: bool) -> Proposal:
    composer, offer = question.review.agenda.composer, question.offer
    kinds = {_KEYS[kind]: kind for kind in revise.kinds_for(composer, offer) if not (whole and kind == "topic")}
    key = press({**{key: PLACES[kind] for key, kind in kinds.items()}, "x": PLACES["history"], "b": "back"})
    if key == "b":
        return draft
    kind = kinds.get(key)
    draft = revise.moved_whole(composer, offer, kind) if whole else revise.rerouted(composer, offer, draft, kind)
    there = next((one for one in draft.destinations if one.kind == kind), None)
    if there and kind not in ("memory", "topic"):
        return revise.with_path(draft, there.kind, edit_line("File: ", there.path))
    return draft


def _edit(offer: Offer, draft: Proposal) -> Proposal:
    drifted = draft.category is Category.DRIFT
    from_scratch = (drifted or not draft.after) and draft.author != "owner" and not offer.withheld
    start = draft.before if from_scratch and (drifted or not draft.destinations) else draft.after or ""
    return revise.reworded(draft, text) if (text := edit_text(start)) != start else draft


def _keys(offer: Offer, draft: Proposal, allowed: bool) -> dict[str, str]:
    keys = {"a": "approve"} if allowed and draft.action != "KEEP" else {}
    if offer.restores:
        return keys | {"k": "keep memory as it is"}
    drifted = draft.category is Category.DRIFT
    keys["k"] = "keep, it is still true" if drifted else "keep"
    if offer.items:
        keys |= {"e": "say what is true now" if drifted else "edit", "d": "destination"}
    if len(offer.items) == 1 and not offer.withheld and not offer.items[0].masked.secrets:
        keys |= {"m": "move it whole", "p": "pin"}
    return keys


def ask_proposal(frame: Frame, question: Question, ways_on: Mapping[str, str], detail: str = "") -> str:
    """Record the answer, and return the key that ended the question. An edit is shown before it can be approved."""
    offer, answer, draft = question.offer, question.answer, question.proposal
    question.review.seen.update(item.id for item in offer.items)
    if answer and answer.action != "KEEP":
        draft = revise.as_answered(draft, answer)
    while True:
        allowed = _show(frame, question, draft, detail)
        ways = {key: one for key, one in ways_on.items() if key != "r" or draft is question.proposal}
        key = press(_keys(offer, draft, allowed) | ways)
        if key == "e":
            draft = _edit(offer, draft)
        elif key in "dm":
            draft = _reroute(question, draft, whole=key == "m")
        else:
            break
    if key == "p":
        console.say(f"Pinned {pin_entry(question.review.context, offer.items[0].id).label}.")
    if key in "akps":
        record({question: None if key == "s" else draft if key == "a" else kept(offer.proposal)})
    return key
