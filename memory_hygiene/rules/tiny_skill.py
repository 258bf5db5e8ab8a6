"""A skill of a few dozen tokens only states a rule. Warning.

The agent loads a skill when it looks relevant, so an "always" rule there is mostly unseen. `merge` offers to fold it
into memory and remove its folder. Only a local skill with no support files and no cron job counts.
"""

import re
from collections.abc import Iterator

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect import poison
from memory_hygiene.detect.stale import read
from memory_hygiene.lang.clauses import steps
from memory_hygiene.model import Category, Cut, Finding
from memory_hygiene.rules.support import hermes, skill
from memory_hygiene.stores.base import Skill
from memory_hygiene.text.inert import one_line

_CHARS = 280  # some 60 tokens
_EMPTY_WORDS = "when whenever asked user needed relevant about style rule preference convention"
_HEADING = r"(?m)^#+ (.*)$"
_TRIGGER = (
    r"(?i)(?:(?:use|load|apply|applies)(?: this| it| skill)* )?"
    r"((?:only )?(?:when|whenever|if|for|before|after|while|on|in) .*)"
)

FLAGGED = (
    hermes(
        "Use tabs.",
        beside=skill("units", "Always use metric units."),
        shown="A skill that says only “Always use metric units.”",
    ),
)
QUIET = (
    hermes(
        "Use tabs.",
        beside=skill("units", "1. Read the table.\n2. Convert it.\n3. Save it."),
        shown="A skill with steps",
    ),
)


def _stems(text: str) -> set[str]:
    return {word[:3] for word in re.findall(r"\w{4,}|[^\W\x00-\u2e7f]", text.casefold())}


def _framing(study: Study, skill: Skill, body: str) -> Iterator[str]:
    """What the description and the headings add to the body: where its rule applies, or a rule of their own."""
    said = _stems(f"{skill.name} {body} {_EMPTY_WORDS}")
    description = " ".join(skill.description.split())
    trigger = re.fullmatch(_TRIGGER, description)
    for text in (trigger[1] if trigger else description, *re.findall(_HEADING, skill.body)):
        is_rule = any(clause.standing for clause in read(text, study.today).clauses)
        if not _stems(text) <= said and (is_rule or trigger or text is not description):
            scope = re.fullmatch(_TRIGGER, text) or not is_rule
            yield f"{text[0].upper()}{text[1:].rstrip('.: ')}{':' if scope else '.'}"


def _as_entry(study: Study, skill: Skill) -> str:
    """The skill's rule as memory would have it, or "" if there is more to the skill."""
    body = re.sub(_HEADING, "", skill.body).strip()
    if len(body) > _CHARS or "```" in body or re.search(r"(?m)^ *\d+[.)] ", body) or steps(body):
        return ""
    clauses = read(body, study.today).clauses
    if not any(clause.standing for clause in clauses) or not all(clause.lasting for clause in clauses):
        return ""
    text = " ".join([*_framing(study, skill, body), body])
    return "" if study.masker(f"{text}\n{skill.body}").secrets or poison.scan(text) else text


def check(study: Study) -> Iterator[Finding]:
    for one in study.surroundings.skills or ():
        foldable = one.local and one.enabled and not one.has_support_files and not one.jobs
        if foldable and len(one.body) <= 2 * _CHARS and study.store.root and (text := _as_entry(study, one)):
            file = str(one.path.relative_to(study.store.root))
            message = f"The skill {one.name} only states a rule, which belongs in memory."
            fold = Cut((), Category.TINY_SKILL, f"{message} Fold it in and remove its folder.", text=text)
            subject = digest(file, one.body)
            yield Finding("tiny-skill", "warning", file, message, excerpt=one_line(text), subject=subject, cuts=(fold,))
