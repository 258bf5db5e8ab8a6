"""Turns choices into edits, and edits into the files as they would then be."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations.paths import refusal, root_of
from memory_hygiene.detect.secrets.masking import Masked, refill
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.model import Category, Destination, Document, Edit, Store
from memory_hygiene.stores.base import EditableHost, absent_topic


def secrets_of(choice: Choice) -> Masked:
    """What the placeholders of a proposal stand for. A section has none."""
    return choice.offer.items[0].masked if len(choice.offer.items) == 1 else Masked("")


def document_for(study: Study, choice: Choice, destination: Destination) -> Document:
    """The file of the store that a `memory` or `topic` destination names."""
    own = study.store.document(choice.proposal.file)
    if choice.offer.restores and own and own.path == root_of(study) / destination.path:
        return own
    roles = ("topic",) if destination.kind == "topic" else ("memory", "user")
    path = root_of(study) / destination.path
    for document in study.store.documents:
        is_global = destination.kind == "memory" and destination.path == document.name == study.store.global_file
        if is_global or (document.role in roles and document.path == path):
            if document.name == choice.proposal.file:
                break
            if document.damage:
                raise refusal(destination, "is not valid UTF-8", "Convert it first; audit says how.")
            if destination.kind == "memory" and not document.loaded:
                raise refusal(destination, "is a file that the agent does not load")
            return document
    raise refusal(destination, f"is not another {destination.kind} file here")


def afters_of(choice: Choice) -> Sequence[str | None]:
    """What stays of each entry, masked. An edited section becomes its first entry."""
    proposal, offer = choice.proposal, choice.offer
    if proposal.action == "KEEP":
        return [item.text for item in offer.items]
    if proposal.after == offer.proposal.after and offer.proposal.action != "KEEP":
        return offer.afters
    return [proposal.after, *[None] * len(offer.items)][: len(offer.items)]


def edits_of(study: Study, choice: Choice) -> list[Edit]:
    proposal, masked = choice.proposal, secrets_of(choice)
    if proposal.action == "KEEP":
        return []
    edits = [
        Edit(item.entry.file, item.entry.number, after and refill(after, item.masked))
        for item, after in zip(choice.offer.items, afters_of(choice), strict=True)
        if after != item.text
    ]
    edits += [
        Edit(document_for(study, choice, destination).name, None, refill(destination.text, masked))
        for destination in proposal.destinations
        if destination.kind in ("memory", "topic")
    ]
    return (
        [Edit(proposal.file, None, None, choice.offer.spare)]
        if choice.offer.proposal.category is Category.REPAIR
        else edits
    )


def lay_out(host: EditableHost, store: Store, edits: Sequence[Edit]) -> list[Document]:
    """The documents that these edits change."""
    rendered = host.render(store, edits) if edits else {}
    return [
        host.parse(document, rendered[document.name])
        for document in store.documents
        if rendered.get(document.name, document.raw) != document.raw
    ]


def obstacles(host: EditableHost, study: Study, choices: Sequence[Choice]) -> dict[int, RefusedError]:
    """By position, the choices that the host cannot write. All the others can be written together.

    Halving finds them with a few renderings of the files, where trying each would take one for each choice.
    """
    found: dict[int, RefusedError] = {}
    accepted: list[Edit] = []
    pending = [range(len(choices))] if choices else []
    while pending:
        some = pending.pop()
        try:
            edits = [*accepted, *(edit for at in some for edit in edits_of(study, choices[at]))]
            host.render(study.store, edits)
            accepted = edits
        except RefusedError as error:
            if len(some) == 1:
                found[some[0]] = error
            else:
                pending += [some[len(some) // 2 :], some[: len(some) // 2]]
    return found


def store_with(host: EditableHost, store: Store, contents: Mapping[Path, bytes | None]) -> Store:
    """The store, had these files held these bytes. A file that it does not have is a topic file coming back."""
    documents = {document.path: document for document in store.documents}
    for path, raw in contents.items():
        name = str(path.relative_to(store.root)) if store.root and path.is_relative_to(store.root) else path.name
        documents[path] = host.parse(documents.get(path) or absent_topic(name, path), raw)
    return replace(store, documents=tuple(documents.values()))
