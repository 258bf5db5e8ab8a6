"""Wordings that the owner or their agent brings, and a proposal for every entry so that any can be reworded."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.detect.compare import Difference, difference
from memory_hygiene.detect.secrets.hits import PLACEHOLDER
from memory_hygiene.errors import RefusedError
from memory_hygiene.merge.edits.checks import check_texts
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.merge.edits.layout import edits_of
from memory_hygiene.merge.edits.offer import Offer, action_for
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.model import Category, Draft, Ref, Rejected
from memory_hygiene.text.inert import one_line

# What takes the place of the rules' proposal for an entry. None withdraws that proposal.
Overrides = dict[Item, Offer | None]

# No wording may take the place of these, since the question would go unasked.
_URGENT = (
    Category.SECRET,
    Category.POISON,
    Category.SENSITIVE,
    Category.PERSONAL,
    Category.CONTRADICTION,
    Category.RESTORE,
)


def overridden(offers: Sequence[Offer], overrides: Mapping[Item, Offer | None], items: Sequence[Item]) -> list[Offer]:
    """In the order of the files. A section's proposal goes whole if one of its entries is overridden."""
    first = {offer.items[0]: offer for offer in offers if overrides.keys().isdisjoint(offer.items)}
    return [offer for item in items if (offer := overrides.get(item) or first.get(item))]


def add_keeps(composer: Composer, offers: Sequence[Offer]) -> list[Offer]:
    """These offers, and a KEEP for each other entry."""
    covered = {item for offer in offers for item in offer.items}
    others = (item for item in composer.study.items if item not in covered and not item.beside)
    keeps = {item: composer.keep(item).changed(reason="There is nothing to do.") for item in others}
    return overridden(offers, keeps, composer.study.items)


def why_closed(composer: Composer, item: Item, offer: Offer | None) -> str | None:
    """Why this entry takes no draft, if it does not."""
    document = composer.study.store.document(item.entry.file)
    if document and document.damage:
        return "its file is not valid UTF-8"
    if document and document.generated:
        return "its host writes that file anew"
    if composer.study.is_protected(item):
        return "it is pinned"
    if item.suspect or item.record.get("withheld"):
        return "it may be poison, or is withheld. Settle that first"
    if offer and offer.proposal.category in _URGENT:
        return f"it has a proposal of the kind '{offer.proposal.category}'. Settle that first"
    return None


def reworded(composer: Composer, item: Item, text: str, cut: Offer | None = None) -> Offer:
    """The entry in other words, less what `cut` takes out of it."""
    offer = cut or composer.offer(item, ()).changed(category=Category.REWORDED, reason="")
    action = action_for(text, offer.proposal.destinations)
    return replace(offer.changed(action=action, after=text or None, recommended=False), afters=(text or None,))


def why_unwritable(composer: Composer, item: Item, text: str) -> str | None:
    """Why `apply` would refuse this wording, whatever it means."""
    inputs, keep = composer.inputs, composer.keep(item)
    choice = Choice(replace(keep.proposal, action="TRIM", after=text), keep)
    if set(PLACEHOLDER.findall(text)) - set(PLACEHOLDER.findall(item.text)):
        return "it has a placeholder that the entry lacks"
    if any(not char.isprintable() and char != "\n" for char in set(text) - set(item.text)):
        return "it has an invisible character"
    try:
        check_texts(inputs, choice)
        inputs.host.render(inputs.study.store, edits_of(inputs.study, choice))
    except RefusedError as error:
        return error.cause
    return None


def _why_unfit(composer: Composer, item: Item, text: str, offer: Offer | None) -> str | None:
    if not text:
        return "it is empty. To remove an entry, make its proposal in `plan --all` a REMOVE"
    if text == item.text:
        return "it changes nothing"
    return why_closed(composer, item, offer) or why_unwritable(composer, item, text)


def _starting_point(item: Item, text: str, offer: Offer | None) -> Offer | None:
    """The recommended cut, if the draft has made it too."""
    if not (offer and offer.proposal.recommended and offer.proposal.after):
        return None
    starts = item.text, offer.proposal.after
    whole, trimmed = (difference(start, text).verdict == "differs" for start in starts)
    return offer if whole and not trimmed else None


def _drafted(composer: Composer, item: Item, text: str, cut: Offer | None, found: Difference) -> Offer:
    offer = reworded(composer, item, text, cut)
    reason = one_line(f"{offer.proposal.reason} A draft: {found.reason}.")
    return offer.changed(reason=reason, author="draft", verdict=found.verdict, risk=risk_of(found))


def risk_of(found: Difference) -> str:
    return "low" if found.verdict == "same" else "medium"


def read_drafts(
    composer: Composer, offers: Mapping[Item, Offer], drafts: Sequence[Draft]
) -> tuple[Overrides, list[Rejected]]:
    """Each draft as its entry's proposal, or with the reason why it is none."""
    fit: list[tuple[Item, str, Offer | None]] = []
    rejected, places = [], Counter((draft.file, draft.entry) for draft in drafts)
    for draft in drafts:
        item, text = composer.study.by_ref.get(Ref(draft.file, draft.entry)), draft.after.replace("\r\n", "\n").strip()
        why = _why_unfit(composer, item, text, offers.get(item)) if item else "there is no such entry"
        if why := "the entry has several drafts" if places[draft.file, draft.entry] > 1 else why:
            rejected.append(Rejected(composer.study.masker(draft.file).text, draft.entry, why))
        elif item:
            fit.append((item, text, _starting_point(item, text, offers.get(item))))
    pairs = [(cut.proposal.after or "" if cut else item.text, text) for item, text, cut in fit]
    judge = composer.inputs.context.judge
    checked = judge.differences(pairs) if judge else [difference(*pair) for pair in pairs]
    overrides: Overrides = {}
    for (item, text, cut), found in zip(fit, checked, strict=True):
        if found.verdict == "differs":
            rejected.append(Rejected(item.entry.file, item.entry.number, found.reason))
        else:
            overrides[item] = _drafted(composer, item, text, cut, found)
    return overrides, rejected
