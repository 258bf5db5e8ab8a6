"""The last word on proposals: pointers, ids, exact deltas, and that what is recommended can be applied."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memory_hygiene.analysis.item import Item
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.edits.batch import memory_edits
from memory_hygiene.merge.edits.checks import check_texts
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import edits_of, lay_out, obstacles
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.edits.routes import unpointed
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.text.pointer import pointer_to

# Beyond this many characters in all, parsing a file again for each proposal is too slow, and lengths give the delta.
_REPARSE_CHARS = 500_000


def _refused(offer: Offer, error: RefusedError) -> Offer:
    return offer.not_recommended(f"As it stands it would be refused: {error.cause}.")


def vetted(inputs: MergeInput, offer: Offer) -> Offer:
    """What `apply` would refuse is not recommended."""
    try:
        if offer.proposal.recommended:
            check_texts(inputs, Choice(offer.proposal, offer))
    except RefusedError as error:
        return _refused(offer, error)
    return offer


def sizes_after(inputs: MergeInput, offers: Sequence[Offer]) -> dict[str, int]:
    """The size of each file that these offers change."""
    choices = [Choice(offer.proposal, offer) for offer in offers]
    try:
        edits = [edit for choice in choices for edit in edits_of(inputs.study, choice)]
        return {document.name: document.size for document in lay_out(inputs.host, inputs.study.store, edits)}
    except RefusedError:
        refused = obstacles(inputs.host, inputs.study, choices)
        return sizes_after(inputs, [offer for at, offer in enumerate(offers) if at not in refused]) if refused else {}


def counted_on(offers: Iterable[Offer], overrides: Mapping[Item, Offer | None]) -> list[Offer]:
    """The changes that make room before any move does: the recommended ones, and those of a model or a draft."""
    own = [offer for offer in offers if offer.proposal.recommended and overrides.keys().isdisjoint(offer.items)]
    return [*own, *(offer for offer in overrides.values() if offer and offer.proposal.action != "KEEP")]


def _writable(inputs: MergeInput, offers: list[Offer]) -> list[Offer]:
    """One change that its host cannot write must not hold up the others."""
    chosen = [offer for offer in offers if offer.proposal.recommended]
    refused = obstacles(inputs.host, inputs.study, [Choice(offer.proposal, offer) for offer in chosen])
    errors = {chosen[at].proposal.id: error for at, error in refused.items()}
    return [_refused(offer, errors[offer.proposal.id]) if offer.proposal.id in errors else offer for offer in offers]


def _with_pointers(inputs: MergeInput, offers: list[Offer]) -> list[Offer]:
    """The largest move to a folder carries its pointer, and the others depend on that move."""
    memory = inputs.study.loaded_texts()
    carriers: dict[Path, str] = {}
    ranks = [(not offer.proposal.recommended, -len(offer.proposal.before)) for offer in offers]
    for position, offer in sorted(enumerate(offers), key=lambda pair: ranks[pair[0]]):
        for folder in unpointed(inputs.study, offer.proposal, memory):
            if folder in carriers:
                offers[position] = offer.changed(depends_on=(carriers[folder],))
            elif offer.proposal.after is None and len(offer.items) == 1:
                carriers[folder] = offer.proposal.id
                offers[position] = replace(offer.changed(after=pointer_to(folder)), afters=(pointer_to(folder),))
    return offers


def measured(inputs: MergeInput, choice: Choice, among: int = 1) -> tuple[int, int]:
    """What one change alone does to its file, in characters and tokens, with the pointer that it would add."""
    study, proposal, count = inputs.study, choice.proposal, inputs.context.run.tokenizer.count
    needs_pointer = proposal.destinations and not proposal.depends_on and unpointed(study, proposal, ())
    edits = memory_edits(inputs, [choice]) if needs_pointer else edits_of(study, choice)
    document = study.store.document(proposal.file if choice.offer.items or not edits else edits[0].file)
    own = [edit for edit in edits if document and edit.file == document.name]
    if not document or not own:
        return 0, 0
    old = [document.entries[edit.entry - 1].text for edit in own if edit.entry]
    new = [edit.text for edit in own if edit.text]
    tokens = sum(map(count, new)) - sum(map(count, old))
    if (old or new) and len(document.text) * among > _REPARSE_CHARS:
        return sum(map(len, new)) - sum(map(len, old)) + (len(new) - len(old)) * len(inputs.host.separator), tokens
    after = next((one for one in lay_out(inputs.host, study.store, own) if one.name == document.name), document)
    return after.size - document.size, tokens if old or new else count(after.text) - count(document.text)


def _with_deltas(inputs: MergeInput, offer: Offer, among: int) -> Offer:
    try:
        chars, tokens = measured(inputs, Choice(offer.proposal, offer), among)
    except RefusedError as error:
        return _refused(offer, error) if offer.proposal.recommended else offer
    return offer.changed(char_delta=chars, token_delta=tokens)


def _within_ceilings(inputs: MergeInput, offers: list[Offer]) -> list[Offer]:
    """A secret's name can be longer than its value."""
    sizes = sizes_after(inputs, [offer for offer in offers if offer.proposal.recommended])
    over = {
        document.name
        for document in inputs.study.store.documents
        if document.limit and sizes.get(document.name, 0) > max(document.limit, document.size)
    }
    return [
        offer.not_recommended("There is no room for it yet.")
        if offer.proposal.recommended and offer.proposal.file in over and offer.proposal.char_delta > 0
        else offer
        for offer in offers
    ]


def settled(composer: Composer, offers: list[Offer], measure: bool) -> list[Offer]:
    inputs = composer.inputs
    ids = {offer.proposal.entry_hash: f"p{number}" for number, offer in enumerate(offers, 1)}
    offers = [
        vetted(inputs, offer).changed(
            id=ids[offer.proposal.entry_hash],
            depends_on=tuple(ids[other] for other in offer.proposal.depends_on if other in ids),
        )
        for offer in offers
    ]
    offers = _with_pointers(inputs, _writable(inputs, offers))
    if not measure:
        return offers
    return _within_ceilings(inputs, [_with_deltas(inputs, offer, len(offers)) for offer in offers])
