"""Proposals about a whole file: mend its form, fold it into memory, or link it."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.study import Study, TinySkill
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.read import MergeInput
from memory_hygiene.model import Destination, Proposal
from memory_hygiene.text.inert import one_line

_HOOK_CHARS = 80


def _repair(name: str) -> Proposal:
    reason = "Rewrite the file in its host's own form. No entry changes."
    return Proposal(
        "", "TRIM", True, "repair", name, None, digest("malformed", name), "", None, reason,
        retrieval_test="Every entry is still loaded.", rules=("malformed",),
    )  # fmt: skip


def _fold(tiny: TinySkill, memory: str) -> Proposal:
    reason = f"The skill {tiny.skill.name} only states a rule. Fold it into memory and remove its folder."
    return Proposal(
        "", "MOVE", False, "tiny-skill", tiny.file, None, tiny.id, tiny.text, None, reason,
        (Destination("memory", memory, tiny.text),), risk="medium",
        retrieval_test="The rule is loaded on every turn.", rules=("tiny-skill",),
    )  # fmt: skip


def _link(study: Study, name: str, index: str) -> Proposal:
    inside = [item for item in study.items if item.entry.file == name and item.entry.kind != "code"]
    safe = next((item.text for item in inside if not item.suspect and item.text == item.entry.text), "")
    title = " ".join(Path(name).stem.replace("[", "").replace("]", "").replace("_", " ").split())
    line = f"[{title}]({quote(name)})" + f" — {one_line(safe, _HOOK_CHARS)}" * bool(safe)
    return Proposal(
        "", "MOVE", False, "orphan", name, None, digest("orphan", name), "", None,
        "No index line leads to this file, so the agent never reads it. Add one.",
        (Destination("memory", index, line),), retrieval_test="The index links to the file.", rules=("orphan",),
    )  # fmt: skip


def file_offers(inputs: MergeInput) -> Iterator[Offer]:
    study, flagged = inputs.study, [(one.rule, one.file) for one in inputs.findings]
    yield from (Offer(_repair(name)) for rule, name in dict.fromkeys(flagged) if rule == "malformed")
    memory = study.store.with_role("memory")
    if memory and memory.path and memory.loaded and not memory.damage and study.store.root:
        path = str(memory.path.relative_to(study.store.root))
        yield from (Offer(_fold(tiny, path)) for tiny in study.tiny_skills if ("tiny-skill", tiny.file) in flagged)
        yield from (Offer(_link(study, name, path)) for rule, name in flagged if rule == "orphan")
