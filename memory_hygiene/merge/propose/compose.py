"""Makes one proposal out of all that leaves an entry."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from memory_hygiene.analysis.item import Item
from memory_hygiene.destinations import paths, skill
from memory_hygiene.lang import trim
from memory_hygiene.merge.edits.offer import LASTING_KINDS, Offer, action_for, moves_lasting_text
from memory_hygiene.merge.propose.remainder import remainder
from memory_hygiene.merge.propose.safety import is_recommended
from memory_hygiene.merge.propose.secrets import SecretMove, SecretMover, named
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Category, Cut, Destination, DestinationKind, Proposal, Risk
from memory_hygiene.stores.base import Passage
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.spans import union

_TESTS = {
    "skill": "The agent's skill index lists the skill, which has the steps.",
    "fact": "A line in memory names the folder of {path}, which has the text.",
    "project": "A line in memory names the folder of {path}, which has the text.",
    "topic": "The index still links to {path}, which has the text.",
    "memory": "{path} is loaded on every turn, and has the text.",
    "env": "Memory names the variable, and {path} has its value.",
    "handoff": "The handoff note has the text.",
    "postmortem": "The postmortem has the text.",
}


def retrieval_test(destinations: Sequence[Destination], twin: Item | None = None) -> str:
    tests = [_TESTS[destination.kind].format(path=destination.path) for destination in destinations]
    tests += [f"{twin.label} is still loaded."] if twin else []
    return " ".join(dict.fromkeys(tests)) or "`memory-hygiene find` shows the text in the history."


class Composer:
    def __init__(self, inputs: MergeInput) -> None:
        self.inputs, self.study = inputs, inputs.study
        self._secrets = SecretMover(self.study, inputs.host)

    def path_for(self, item: Item, kind: DestinationKind, text: str, cuts: Sequence[Cut] = ()) -> str:
        root = paths.root_of(self.study)
        if kind == "skill":
            return skill.skill_path(self.study, self.inputs.host.skills_folder or "skills", text)
        if kind in ("topic", "memory"):
            document = self.study.topic_of(item) if kind == "topic" else self.study.other_file(item)
            return str(document.path.relative_to(root)) if document and document.path else ""
        if kind == "fact" and any(cut.category is Category.COVERED for cut in cuts) and (copy := self.copy_of(item)):
            return copy.name
        heading = item.entry.headings[-1] if item.entry.headings else ""
        # The name of an entry that may be poison is not one to give a file.
        subject = ("" if item.suspect else trim.label_of(item.text).rpartition(" > ")[2]) or heading
        if kind == "postmortem" and not trim.label_of(item.text):
            subject = ""  # an event is named for itself, and not for the rule that it stood beside
        subject = subject or re.sub(r"\b(?:[a-z]{1,3}|An?|The|On|In|with|from|that)\b(?![._/-])", " ", text[:400])
        return paths.note_path(self.study, kind, subject, next((cut.day for cut in cuts if cut.day), None))

    def _destinations(self, item: Item, cuts: Sequence[Cut], stays: str, names: Mapping[str, str]) -> list[Destination]:
        found = []
        for kind in dict.fromkeys(cut.route for cut in cuts if cut.route):
            own = [cut for cut in cuts if cut.route == kind]
            spans = union(span for cut in own for span in cut.spans)
            if kind in LASTING_KINDS and not stays and kind != "topic":
                # All that is not junk moves, with the words that bind it together.
                text = remainder(item, [cut for cut in cuts if cut.route != kind])
            else:
                text = trim.excerpt(item.text, spans)
            if item.entry.kind == "row" and item.entry.context and kind != "memory":
                text = f"{self.study.masker(item.entry.context).text}\n{text}"
            text = named(
                text, names if kind == "memory" else dict.fromkeys(_placeholders(item), "(withheld)") | dict(names)
            )
            if text:
                found.append(Destination(kind, self.path_for(item, kind, text, own), text))
        return found

    def offer(self, item: Item, cuts: Sequence[Cut]) -> Offer:
        repeat = any(cut.twin and not cut.twin_spans for cut in cuts)
        stays = remainder(item, cuts)
        poison = [span for cut in cuts if cut.category is Category.POISON for span in cut.spans]
        moves = not repeat and self.inputs.raised(item, "secret") and not item.record.get("withheld")
        after, names, to_env, doubt = self._secrets.move(item, stays, poison) if moves else SecretMove(stays)
        destinations = [*to_env, *self._destinations(item, cuts, stays, names)]
        after = _with_skill_named(item, cuts, after, destinations)
        reasons = ["Rotate the secret (get a new one): the model's provider has seen it."] * bool(names) + [
            cut.reason for cut in cuts
        ]
        twin = next((self.study.by_ref[cut.twin] for cut in cuts if cut.twin), None)
        recommended = is_recommended(item.entry.file, item, cuts, doubted_secret=bool(doubt))
        proposal = Proposal(
            id="",
            action=action_for(after, destinations),
            recommended=recommended,
            category=_category(cuts, bool(names)),
            file=item.entry.file,
            entry=item.entry.number,
            entry_hash=item.id,
            before=item.text,
            after=after or None,
            reason=one_line(" ".join([*list(dict.fromkeys(reasons))[:3], doubt or ""])),
            destinations=tuple(destinations),
            risk=_risk(item, cuts, recommended, destinations),
            questions=item.reading.questions,
            retrieval_test=retrieval_test(destinations, twin),
            rules=tuple(dict.fromkeys(["secret"] * bool(names) + self._rules(item, cuts))),
            twin=twin.ref if twin else None,
            twin_hash=twin.id if twin else None,
        )
        if any(cut.category is Category.COVERED for cut in cuts):
            proposal = replace(proposal, retrieval_test=self._copy_test(item, proposal))
        if item.record.get("withheld"):
            reason = f"{proposal.reason} See line {item.entry.line}. If the judge is wrong, answer KEEP to see it."
            proposal = replace(proposal, reason=reason, retrieval_test="Only the undo journal has the text.")
        if not after and not twin and (topic := self.study.topic_of(item)):
            reason = f"{proposal.reason} Its topic file {one_line(topic.name)} is deleted with it."
            proposal = replace(proposal, reason=reason, risk="high")
        withheld = tuple(threat.span for threat in item.threats if threat.severity != "note")
        withheld += item.whole if "malicious" in item.record else ()
        return Offer(proposal, (item,), (after or None,), (tuple(cuts),), withheld)

    def _rules(self, item: Item, cuts: Sequence[Cut]) -> list[str]:
        """The findings that these cuts answer."""
        kinds = {cut.category for cut in cuts}
        answered = [flag.rule for flag in self.inputs.flags(item) if any(cut.category in kinds for cut in flag.cuts)]
        return (
            answered
            + ["near-ceiling"] * (Category.ROOM in kinds)
            + ["contradiction"] * (Category.CONTRADICTION in kinds)
        )

    def _copy_test(self, item: Item, proposal: Proposal) -> str:
        others = proposal.retrieval_test if proposal.destinations or proposal.twin else ""
        copy = self.copy_of(item)
        return f"The {copy.kind} {one_line(copy.name)} has the text. {others}".strip() if copy else others

    def copy_of(self, item: Item) -> Passage | None:
        """What says the same outside memory."""
        return next((covered.passage for covered in self.study.covered if covered.item is item), None)

    def keep(self, item: Item) -> Offer:
        """For an entry that is flagged, and in which nothing can safely be cut."""
        flags = [flag for flag in self.inputs.flags(item) if flag.severity != "note" or flag.rule == "unreviewed"]
        category = Category.UNREVIEWED if [flag.rule for flag in flags] == ["unreviewed"] else Category.LASTING
        reason = " ".join(
            [
                *dict.fromkeys(flag.message for flag in flags),
                "The tool sees no safe way to shorten it, but you can edit it.",
            ]
        )
        proposal = Proposal(
            "", "KEEP", False, category,
            item.entry.file, item.entry.number, item.id, item.text, item.text, one_line(reason),
            questions=item.reading.questions, retrieval_test="It stays where it is.",
            rules=tuple(dict.fromkeys(flag.rule for flag in flags)),
        )  # fmt: skip
        doubted = item.suspect or any(flag.group == "trust" for flag in flags)
        return Offer(proposal, (item,), (item.text,), ((),), item.whole if doubted else ())


def _weight(cut: Cut) -> tuple[bool, bool, int]:
    return cut.category is Category.POISON, not cut.proven, sum(end - start for start, end in cut.spans)


def _category(cuts: Sequence[Cut], moves_secret: bool) -> Category:
    weightiest = max(cuts, key=_weight).category if cuts else Category.SECRET
    return Category.SECRET if moves_secret and weightiest is not Category.POISON else weightiest


def _risk(item: Item, cuts: Sequence[Cut], recommended: bool, destinations: Sequence[Destination]) -> Risk:
    if not recommended:
        return "high" if item.stands_in(tuple(span for cut in cuts for span in cut.spans)) else "medium"
    return "medium" if moves_lasting_text(destinations) or any(cut.twin for cut in cuts) else "low"


def _with_skill_named(item: Item, cuts: Sequence[Cut], after: str, destinations: Sequence[Destination]) -> str:
    """Rules that stood beside some steps need to know where those went."""
    skills = [PurePath(one.path).parent.name for one in destinations if one.kind == "skill"]
    steps = next((cut.spans[0] for cut in cuts if cut.category is Category.PROCEDURE), None)
    if not (after and skills and steps):
        return after
    label = trim.label_of(item.text[slice(*steps)]) or "Steps"
    pointer = f"{label}: see the skill `{skills[0]}`."
    return f"{after} {pointer}" if steps[0] else f"{pointer} {after}"


def _placeholders(item: Item) -> list[str]:
    return [secret.placeholder for secret in item.masked.secrets]
