"""Asks about one proposal."""

from dataclasses import replace

from memory_hygiene.cli import console
from memory_hygiene.cli.keys import edit_line, edit_text, press
from memory_hygiene.cli.walk import frame
from memory_hygiene.detect.compare import closest
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge import revise
from memory_hygiene.merge.edits.checks import check_texts
from memory_hygiene.merge.edits.losses import find_losses
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose.settle import measured
from memory_hygiene.merge.review import Question, Review, kept
from memory_hygiene.model import Category, DestinationKind, Proposal
from memory_hygiene.report.changes import show_proposal

_PLACES: dict[DestinationKind, tuple[str, str]] = {
    "fact": ("f", "facts"),
    "skill": ("s", "a skill"),
    "handoff": ("h", "handoff note"),
    "postmortem": ("p", "postmortem"),
    "project": ("j", "project file"),
    "memory": ("m", "the other memory file"),
    "topic": ("t", "its topic file"),
}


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


def _show(review: Review, question: Question, offer: Offer, draft: Proposal) -> bool:
    """Returns whether the draft may be approved."""
    inputs, screen = review.agenda.inputs, frame.question_step(review, question)
    try:
        choices = review.choices((question, draft))
        own = [choice for choice in choices if choice.proposal.entry_hash == draft.entry_hash]
        for choice in own:
            check_texts(inputs, choice)
            chars, tokens = measured(inputs, choice)
            draft = replace(draft, char_delta=chars, token_delta=tokens)
        show_proposal(screen, draft, inputs.context.run.tokenizer.exact, _twin(review, offer))
        gaining = [one.path.rpartition("/")[2] for one in draft.destinations if one.kind == "memory"]
        frame.show_total(screen, review, choices, [draft.file, *gaining])
        losses = find_losses(inputs.study, choices, inputs.context.cache.vouched)
        frame.show_losses(screen, [loss for loss in losses if any(loss.startswith(one.label) for one in own)])
        allowed = True
    except RefusedError as error:
        screen = frame.question_step(review, question)
        masked = replace(draft, after=draft.after and inputs.study.masker(draft.after).text)
        show_proposal(screen, masked, inputs.context.run.tokenizer.exact)
        screen.blank()
        screen.add(("It cannot be approved like this: ", "error"), str(error))
        allowed = False
    screen.blank()
    console.write(screen.take())
    return allowed


def _reroute(review: Review, offer: Offer, draft: Proposal) -> Proposal:
    composer = review.agenda.composer
    kinds = {_PLACES[kind][0]: kind for kind in revise.kinds_for(composer, offer)}
    key = press({**{key: _PLACES[kind][1] for key, kind in kinds.items()}, "x": "the history alone", "b": "back"})
    if key == "b":
        return draft
    draft = revise.rerouted(composer, offer, draft, kinds.get(key))
    there = next((one for one in draft.destinations if one.kind == kinds.get(key)), None)
    if there and there.kind not in ("memory", "topic"):
        return revise.with_path(draft, there.kind, edit_line("File: ", there.path))
    return draft


def ask_offer(review: Review, question: Question, offer: Offer) -> str:
    """Record the answer, and return the key that ended the question. An edit is shown before it can be approved."""
    answer, draft = review.answers.get(question.key), offer.proposal
    if answer and answer.action != "KEEP":
        draft = replace(draft, action=answer.action, after=answer.after, destinations=answer.destinations)
    drifted = draft.category is Category.DRIFT
    while True:
        allowed = _show(review, question, offer, draft)
        keys = {"a": "approve"} if allowed and draft.action != "KEEP" else {}
        keys["k"] = "keep, it is still true" if drifted else "keep"
        if offer.items:
            keys |= {"e": "say what is true now" if drifted else "edit", "d": "destination"}
        rest = [one for one in review.open_recommendations() if review.position(one) >= review.position(question)]
        bulk = {"r": f"approve all {len(rest)} recommended"} if len(rest) > 1 and draft is offer.proposal else {}
        key = press(keys | frame.WAYS_ON | bulk)
        if key == "e":
            from_scratch = (drifted or not draft.after) and draft.author != "owner" and not offer.withheld
            start = draft.before if from_scratch and (drifted or not draft.destinations) else draft.after or ""
            if (text := edit_text(start)) != start:
                draft = revise.reworded(draft, text)
        elif key == "d":
            draft = _reroute(review, offer, draft)
        else:
            if key == "r":
                review.approve_all(rest)
            elif key in "aks":
                review.answer(question, {"a": draft, "k": kept(offer.proposal)}.get(key))
            return key
