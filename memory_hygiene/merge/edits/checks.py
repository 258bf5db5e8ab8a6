"""Checks the text and the destinations of one approved proposal. Nothing in a plan is trusted."""

import os
import re
from pathlib import Path

from memory_hygiene.analysis.gate import WITHHELD
from memory_hygiene.destinations import env, paths, skill
from memory_hygiene.detect import poison
from memory_hygiene.detect.secrets.masking import has_placeholder, refill
from memory_hygiene.errors import RefusedError, UnreadableError
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import document_for, secrets_of
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Destination
from memory_hygiene.stores.envfile import ENV_FILE
from memory_hygiene.stores.files import decode, read_bytes

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_VARIABLE = re.compile(r"\bMEMORY_[A-Z0-9_]+")


def target_of(inputs: MergeInput, destination: Destination) -> Path:
    """The file that a destination outside memory writes to, if it may."""
    if destination.kind == "skill":
        return skill.allowed_skill(inputs.study, destination)
    if destination.kind != "env":
        return paths.allowed_note(inputs.study, destination)
    if destination.path != ENV_FILE:
        raise RefusedError(f"a credential goes nowhere but {ENV_FILE}", f'Make its path "{ENV_FILE}".')
    return paths.root_of(inputs.study) / ENV_FILE


def _check_extensible(destination: Destination, path: Path) -> None:
    """Found out here, it costs one proposal its recommendation. Found out while writing, it costs the whole batch."""
    nearest = next(folder for folder in path.parents if os.path.lexists(folder))
    if not os.path.isdir(nearest):
        raise paths.refusal(destination, f"cannot be made, because {nearest} is not a folder")
    try:
        damage = decode(read_bytes(path))[1]
    except UnreadableError as error:
        raise RefusedError(error.cause, error.remedy) from None
    if damage:
        raise paths.refusal(destination, "is not valid UTF-8", "Convert it, or choose another.")


def _fault(inputs: MergeInput, choice: Choice, text: str, in_memory: bool) -> str | None:
    before = "\n".join(item.text for item in choice.offer.items) or choice.offer.proposal.before
    if control := set(_CONTROL.findall(text)) - set(before):
        return f"it is not plain text (U+{ord(min(control)):04X})"
    if WITHHELD in text:
        return f"it holds {WITHHELD}, which stands for text that the plan does not show"
    if inputs.study.masker(text).secrets:
        return "it holds a secret"
    if not in_memory and has_placeholder(text):
        return "a secret may go nowhere but .env"
    tolerated = {threat.reason for threat in poison.scan(before)} if in_memory else set()
    if threat := next(
        (one for one in poison.scan(text) if one.severity != "note" and one.reason not in tolerated), None
    ):
        return f"it looks like poison ({threat.reason.rstrip('.')})"
    if not in_memory:
        return None
    # An entry that the host hides already is no worse for being shorter.
    why = inputs.host.refuses(refill(text, secrets_of(choice)))
    return why if why and not any(why == inputs.host.refuses(item.entry.text) for item in choice.offer.items) else None


def _check_variables(choice: Choice) -> None:
    """What stays must name a moved secret as .env will."""
    moved = [one.text for one in choice.proposal.destinations if one.kind == "env"]
    known = set(_VARIABLE.findall("\n".join([*moved, *(item.text for item in choice.offer.items)])))
    if moved and (unknown := set(_VARIABLE.findall(choice.proposal.after or "")) - known):
        raise RefusedError(f"memory would name {min(unknown)}, which {ENV_FILE} does not get", "Use one name in both.")


def check_texts(inputs: MergeInput, choice: Choice) -> None:
    proposal, offer = choice.proposal, choice.offer
    if proposal.action == "KEEP":
        return
    own = proposal.after == offer.proposal.after and offer.proposal.action != "KEEP"
    afters = offer.afters if own else [proposal.after]
    texts = [(after, True) for after in afters if after and after not in (item.text for item in offer.items)]
    for destination in proposal.destinations:
        if inputs.study.masker(destination.path).secrets:
            raise RefusedError(f"the path of its {destination.kind} destination holds a secret", "Choose another.")
        if not destination.text:
            raise paths.refusal(destination, "has no text", "Give it its text, or take it out.")
        if destination.kind in ("memory", "topic"):
            document_for(inputs.study, choice, destination)
        else:
            _check_extensible(destination, target_of(inputs, destination))
        if destination.kind == "env":
            env.assignments(destination.text, secrets_of(choice))
        else:
            texts.append((destination.text, destination.kind == "memory"))
    for text, in_memory in texts:
        if fault := _fault(inputs, choice, text, in_memory):
            raise RefusedError(f"its new text cannot be written, because {fault}", "Edit that text.")
    _check_variables(choice)
    topics = [topic for item in offer.items if (topic := inputs.study.topic_of(item))]
    link = f"]({topics[0].name}" if topics else ""
    if link and proposal.after and not own and link in offer.items[0].text and link not in proposal.after:
        raise RefusedError(f"it would leave {topics[0].name} with no link", "Keep the link, or REMOVE the line.")
