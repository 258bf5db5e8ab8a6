"""Works out every byte that a set of approved proposals would write, and refuses what must not be."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memory_hygiene.destinations import env, note, skill
from memory_hygiene.destinations.paths import root_of
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.edits.checks import check_texts, target_of
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import afters_of, edits_of, lay_out, obstacles, secrets_of
from memory_hygiene.merge.edits.losses import find_losses
from memory_hygiene.merge.edits.routes import unpointed
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Category, Destination, Document, Edit, Store
from memory_hygiene.state.journal import Change
from memory_hygiene.stores.base import EditableHost
from memory_hygiene.stores.files import decode, line_end, read_bytes
from memory_hygiene.stores.order import gainers_first
from memory_hygiene.text.pointer import pointer_to


@dataclass(frozen=True, slots=True)
class Batch:
    inputs: MergeInput
    choices: list[Choice]
    edits: list[Edit]
    memory: list[Change]
    others: list[Change]  # destinations, and skills that are folded in
    losses: list[str]


def memory_edits(inputs: MergeInput, choices: Sequence[Choice]) -> list[Edit]:
    """With a pointer to any folder that gets lasting text and has none."""
    study = inputs.study
    edits = [edit for choice in choices for edit in edits_of(study, choice)]
    afters = {item: after for one in choices for item, after in zip(one.offer.items, afters_of(one), strict=True)}
    memory = [afters.get(item, item.text) or "" for item in study.items if item.entry.loaded]
    index = study.store.with_role("memory")
    for choice in choices:
        for folder in unpointed(study, choice.proposal, memory):
            own = study.store.document(choice.proposal.file)
            document = own if own and own.loaded else index
            if document:
                memory.append(pointer_to(folder))
                edits.append(Edit(document.name, None, memory[-1]))
    return edits


def check_ceilings(store: Store, documents: Sequence[Document], host: EditableHost, sight: bool = True) -> None:
    for after in documents:
        before = store.document(after.name) or after
        if after.limit and after.size > max(after.limit, before.size):
            cause = f"this would take {after.name} to {after.size:,}, over its ceiling of {after.limit:,}"
            raise RefusedError(cause, f"Make room first. Or: {host.limit_setting(after)}")
        unseen = [sum(not entry.loaded for entry in document.entries) for document in (before, after)]
        if sight and after.loaded and unseen[1] > unseen[0]:
            raise RefusedError(f"this would put more of {after.name} out of the agent's sight", "Make room first.")


def memory_changes(
    host: EditableHost, store: Store, edits: Sequence[Edit], documents: Sequence[Document]
) -> list[Change]:
    before = {document.name: document.raw for document in store.documents}
    return [
        Change(document.path, before[document.name], document.raw, True, host.separator)
        for document in gainers_first(documents, edits)
        if document.path
    ]


def _appended(path: Path, raw: bytes | None, choice: Choice, destination: Destination) -> bytes | None:
    content = decode(raw)[0]
    if destination.kind == "env":
        added = env.addition(content, env.assignments(destination.text, secrets_of(choice)))
    else:
        added = (skill if destination.kind == "skill" else note).addition(path, content, destination.text)
    if destination.kind == "skill" and len(content + added) > skill.MAX_CHARS:
        raise RefusedError(f"{path} would grow past what its host accepts", "Name a new skill.")
    if not added:
        return raw
    added = added if not content or content.endswith("\n") else f"\n{added}"
    return (raw or b"") + added.replace("\n", line_end(raw)).encode()


def _other_changes(inputs: MergeInput, choices: Sequence[Choice]) -> list[Change]:
    before: dict[Path, bytes | None] = {}
    after: dict[Path, bytes | None] = {}
    private = set()
    for choice in choices:
        for destination in choice.proposal.destinations:
            if destination.kind not in ("memory", "topic"):
                path = target_of(inputs, destination)
                if path not in before:
                    before[path] = after[path] = read_bytes(path)
                after[path] = _appended(path, after[path], choice, destination)
                private |= {path} if destination.kind == "env" else set()
    changes = [
        Change(path, before[path], after[path], private=path in private)
        for path in after
        if after[path] != before[path]
    ]
    for choice in choices:
        if choice.offer.proposal.category is Category.TINY_SKILL and choice.proposal.action != "KEEP":
            path = root_of(inputs.study) / choice.offer.proposal.file
            if path in before:
                raise RefusedError(
                    f"{choice.label} removes a skill that another proposal extends", "Approve one of them."
                )
            changes.append(Change(path, read_bytes(path), None, remove_folder=True))
    return changes


def _blamed(choice: Choice, error: RefusedError) -> RefusedError:
    return RefusedError(f"{choice.label}: {error.cause}", error.remedy)


def prepare(inputs: MergeInput, choices: Sequence[Choice]) -> Batch:
    for choice in choices:
        try:
            check_texts(inputs, choice)
        except RefusedError as error:
            raise _blamed(choice, error) from None
    host, store = inputs.host, inputs.study.store
    edits = memory_edits(inputs, choices)
    try:
        documents = lay_out(host, store, edits)
    except RefusedError:
        for position, obstacle in obstacles(host, inputs.study, choices).items():
            raise _blamed(choices[position], obstacle) from None
        raise
    check_ceilings(store, documents, host)
    memory = memory_changes(host, store, edits, documents)
    losses = find_losses(inputs.study, choices, inputs.context.cache.vouched)
    return Batch(inputs, list(choices), edits, memory, _other_changes(inputs, choices), losses)
