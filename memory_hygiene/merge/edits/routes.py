"""The routes by which the agent finds moved text again, and the test that follows them after a merge."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations.note import holds
from memory_hygiene.destinations.paths import located
from memory_hygiene.detect.compare import lost
from memory_hygiene.detect.secrets.masking import has_placeholder
from memory_hygiene.detect.stale import read
from memory_hygiene.model import Destination, Proposal
from memory_hygiene.stores import envfile
from memory_hygiene.stores.files import read_text
from memory_hygiene.text.pointer import leads_to


def _needs_pointer(study: Study, proposal: Proposal, destination: Destination) -> bool:
    """Events and passing detail need none, but a rule does, wherever a plan sends it."""
    if destination.kind not in ("handoff", "postmortem"):
        return destination.kind in ("fact", "project")
    if all(clause.standing for clause in read(destination.text, study.today).clauses):
        return True
    item = study.by_id.get(proposal.entry_hash)
    rules = [clause.text for clause in item.reading.clauses if clause.standing] if item else []
    return any(rule in destination.text and lost([rule], [proposal.after or ""]) for rule in rules)


def unpointed(study: Study, proposal: Proposal, memory: Sequence[str]) -> list[Path]:
    """The folders to which this proposal sends lasting text, and that no line of `memory` names."""
    files = [located(study, one) for one in proposal.destinations if _needs_pointer(study, proposal, one)]
    return list(dict.fromkeys(file.parent for file in files if not leads_to("\n".join(memory), file)))


def _follow(study: Study, proposal: Proposal, destination: Destination) -> str | None:
    """What stands in the agent's way, if anything."""
    path = located(study, destination)
    content = read_text(path) or ""
    if destination.kind == "env":
        names = {line.partition("=")[0].strip() for line in destination.text.strip().splitlines()}
        return None if names <= envfile.parse(content).keys() else "it lacks the variable"
    if not has_placeholder(destination.text) and not holds(content, destination.text):
        return "it does not hold the text"
    if destination.kind == "skill":
        listed = any(skill.path == path and skill.enabled for skill in study.surroundings.skills or ())
        return None if listed else "the skill index does not list it"
    if destination.kind == "topic":
        topics = (study.topic_of(item) for item in study.items if item.entry.loaded)
        return None if any(topic and topic.path == path for topic in topics) else "no loaded index line links to it"
    if destination.kind == "memory":
        return None if any(holds(text, destination.text) for text in study.loaded_texts()) else "it is not loaded"
    lost_track = _needs_pointer(study, proposal, destination) and not leads_to("\n".join(study.loaded_texts()), path)
    return "no loaded line names it" if lost_track else None


def retrieval_tests(study: Study, proposals: Sequence[Proposal]) -> Iterator[tuple[Proposal, Destination, str | None]]:
    """`study` is of the files as the merge left them."""
    for proposal in proposals:
        for destination in proposal.destinations:
            yield proposal, destination, _follow(study, proposal, destination)
