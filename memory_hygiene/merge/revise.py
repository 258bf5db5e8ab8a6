"""A proposal as its owner changes it: other words, or another destination."""

from dataclasses import replace

from memory_hygiene.merge.edits.offer import Offer, action_for
from memory_hygiene.merge.propose.compose import Composer, retrieval_test
from memory_hygiene.model import Category, Cut, Destination, DestinationKind, Proposal

_NOWHERE = (Category.POISON, Category.SENSITIVE, Category.PERSONAL)  # these go to the history alone


def _with(proposal: Proposal, after: str | None, destinations: tuple[Destination, ...]) -> Proposal:
    action = action_for(after, destinations)
    test = proposal.retrieval_test if destinations == proposal.destinations else retrieval_test(destinations)
    return replace(proposal, action=action, after=after, destinations=destinations, retrieval_test=test, author="owner")


def reworded(proposal: Proposal, text: str) -> Proposal:
    if text == (proposal.after or ""):
        return proposal
    revised = _with(proposal, text or None, proposal.destinations)
    return replace(revised, retrieval_test=retrieval_test(())) if proposal.action == "KEEP" else revised


def kinds_for(composer: Composer, offer: Offer) -> list[DestinationKind]:
    """Where this host's agent could find the text of this offer."""
    study, item = composer.study, offer.items[0]
    possible: dict[DestinationKind, object] = {
        "fact": True,
        "skill": composer.inputs.host.skills_folder,
        "handoff": True,
        "postmortem": True,
        "project": study.settings.destinations.project,
        "memory": study.other_file(item),
        "topic": study.topic_of(item),
    }
    return [kind for kind, there in possible.items() if there]


def rerouted(composer: Composer, offer: Offer, proposal: Proposal, kind: DestinationKind | None) -> Proposal:
    """Send what leaves to `kind`, or to the history alone. If nothing was to leave, the whole entry does."""
    item = offer.items[0]
    if len(offer.items) > 1 or offer.proposal.author != "rules":
        text = "\n".join(one.text for one in offer.proposal.destinations) or offer.proposal.before
        return _with(
            proposal, proposal.after, (Destination(kind, composer.path_for(item, kind, text), text),) if kind else ()
        )
    cuts = [cut if cut.category in _NOWHERE else replace(cut, route=kind) for cut in offer.cuts[0]]
    fresh = composer.offer(item, cuts or [Cut(item.whole, Category.OTHER, "", route=kind)]).proposal
    own_words = proposal.author == "owner" and proposal.after not in (None, offer.proposal.after)
    return _with(proposal, proposal.after if own_words else fresh.after, fresh.destinations)


def with_path(proposal: Proposal, kind: DestinationKind, path: str) -> Proposal:
    moved = tuple(replace(one, path=path) if one.kind == kind else one for one in proposal.destinations)
    return _with(proposal, proposal.after, moved)


def moved_whole(composer: Composer, offer: Offer, kind: DestinationKind | None) -> Proposal:
    (item,) = offer.items
    fresh = composer.offer(item, [Cut(item.whole, Category.OTHER, "", route=kind)]).proposal
    proposal = replace(offer.proposal, reason="You chose to move the whole entry.", twin=None, twin_hash=None)
    test = fresh.retrieval_test
    return _with(replace(proposal, risk=fresh.risk, retrieval_test=test), fresh.after, fresh.destinations)


def as_answered(proposal: Proposal, answer: Proposal) -> Proposal:
    """A saved answer has only the fields of a plan."""
    same = (answer.after, answer.destinations) == (proposal.after, proposal.destinations)
    return proposal if same else _with(proposal, answer.after, answer.destinations)
