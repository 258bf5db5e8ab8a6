"""Makes one proposal out of all that leaves an entry."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.destinations import paths, skill
from memory_hygiene.lang import trim
from memory_hygiene.merge.edits.offer import LASTING_KINDS, Offer, Part, action_for, moves_lasting_text
from memory_hygiene.merge.propose.reasons import whole
from memory_hygiene.merge.propose.secrets import SecretMove, SecretMover, named
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Destination, DestinationKind, Proposal, Risk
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

    def path_for(self, item: Item, kind: DestinationKind, text: str, parts: Sequence[Part] = ()) -> str:
        root = paths.root_of(self.study)
        if kind == "skill":
            return skill.skill_path(self.study, self.inputs.host.skills_folder or "skills", text)
        if kind in ("topic", "memory"):
            document = self.study.topic_of(item) if kind == "topic" else self.study.other_file(item)
            return str(document.path.relative_to(root)) if document and document.path else ""
        if kind == "fact" and any(part.category == "covered" for part in parts) and (copy := self.copy_of(item)):
            return copy.name
        heading = item.entry.headings[-1] if item.entry.headings else ""
        # The name of an entry that may be poison is not one to give a file.
        subject = (None if item.suspect else item.reading.subject) or heading
        if kind == "postmortem" and not trim.label_of(item.text):
            subject = ""  # an event is named for itself, and not for the rule that it stood beside
        subject = subject or re.sub(r"\b(?:[a-z]{1,3}|An?|The|On|In|with|from|that)\b(?![._/-])", " ", text[:400])
        return paths.note_path(self.study, kind, subject, next((part.day for part in parts if part.day), None))

    def _destinations(
        self, item: Item, parts: Sequence[Part], stays: str, names: Mapping[str, str]
    ) -> list[Destination]:
        found, parts = [], _told_together(item, parts)
        for kind in dict.fromkeys(part.route for part in parts if part.route):
            own = [part for part in parts if part.route == kind]
            spans = union(span for part in own for span in part.spans)
            if kind in LASTING_KINDS and not stays and kind != "topic":
                # All that is not junk moves, with the words that bind it together.
                text = _without(item, [part for part in parts if part.route != kind])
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

    def offer(self, item: Item, parts: Sequence[Part]) -> Offer:
        repeat = any(part.twin and not part.twin_spans for part in parts)
        stays = _without(item, parts)
        poison = [span for part in parts if part.category == "poison" for span in part.spans]
        moves = not repeat and self.inputs.raised(item, "secret") and not item.record.get("withheld")
        after, names, to_env, doubt = self._secrets.move(item, stays, poison) if moves else SecretMove(stays)
        destinations = [*to_env, *self._destinations(item, parts, stays, names)]
        reasons = ["Rotate the secret: the model's provider has seen it."] * bool(names) + [
            part.reason for part in parts
        ]
        twin = next((part.twin for part in parts if part.twin), None)
        sure = all(part.sure for part in parts) and not doubt
        risk: Risk = "medium" if moves_lasting_text(destinations) or twin or not sure else "low"
        if not sure and item.stands_in(tuple(span for part in parts if not part.sure for span in part.spans)):
            risk = "high"
        weightiest = max(parts, key=_weight, default=None)
        poisoned = weightiest is not None and weightiest.category == "poison"
        action = action_for(after, destinations)
        proposal = Proposal(
            "", action, sure, "secret" if (names and not poisoned) or not weightiest else weightiest.category,
            item.entry.file, item.entry.number, item.id, item.text, after or None,
            one_line(" ".join([*list(dict.fromkeys(reasons))[:3], doubt or ""])), tuple(destinations),
            risk=risk, questions=item.reading.questions, retrieval_test=retrieval_test(destinations, twin),
            rules=tuple(dict.fromkeys(["secret"] * bool(names) + [part.rule for part in parts])),
            twin=twin.ref if twin else None, twin_hash=twin.id if twin else None,
        )  # fmt: skip
        if any(part.category == "covered" for part in parts):
            proposal = replace(proposal, retrieval_test=self._copy_test(item, proposal))
        if item.record.get("withheld"):
            reason = f"{proposal.reason} See line {item.entry.line}. A KEEP overrules the judge, and shows it again."
            proposal = replace(proposal, reason=reason, retrieval_test="Only the undo journal has the text.")
        if not after and not twin and (topic := self.study.topic_of(item)):
            reason = f"{proposal.reason} Its topic file {one_line(topic.name)} is deleted with it."
            proposal = replace(proposal, reason=reason, risk="medium" if risk == "low" else risk)
        withheld = tuple(threat.span for threat in item.threats if threat.severity != "note")
        withheld += whole(item) if "malicious" in item.record else ()
        return Offer(proposal, (item,), (after or None,), (tuple(parts),), withheld)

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
        reason = " ".join([*dict.fromkeys(flag.message for flag in flags), "Nothing in it is safe to cut by rule."])
        proposal = Proposal(
            "", "KEEP", False, "unreviewed" if [flag.rule for flag in flags] == ["unreviewed"] else "lasting",
            item.entry.file, item.entry.number, item.id, item.text, item.text, one_line(reason),
            questions=item.reading.questions, retrieval_test="It stays where it is.",
            rules=tuple(dict.fromkeys(flag.rule for flag in flags)),
        )  # fmt: skip
        doubted = item.suspect or any(flag.group == "trust" for flag in flags)
        return Offer(proposal, (item,), (item.text,), ((),), whole(item) if doubted else ())


def _told_together(item: Item, parts: Sequence[Part]) -> list[Part]:
    """A status in the sentence of an event is how that event ended, and goes to the same note."""
    events = [span for part in parts if part.route == "postmortem" for span in part.spans]

    def follows_event(start: int) -> bool:
        end = max((end for _, end in events if end <= start), default=None)
        return end is not None and not item.text[end:start].strip(" ,;，；")

    return [
        replace(part, route="postmortem") if part.route == "handoff" and follows_event(part.spans[0][0]) else part
        for part in parts
    ]


def _weight(part: Part) -> tuple[bool, bool, int]:
    return part.category == "poison", not part.sure, sum(end - start for start, end in part.spans)


def _without(item: Item, parts: Sequence[Part]) -> str:
    spans = union(span for part in parts for span in part.spans)
    if spans == [(0, len(item.text))]:
        return ""
    return trim.cut(item.text, spans) if spans else item.text


def _placeholders(item: Item) -> list[str]:
    return [secret.placeholder for secret in item.masked.secrets]
