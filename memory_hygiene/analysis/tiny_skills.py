"""Local skills that only state a rule, which the agent would have to load to learn that it applies."""

import re
from collections.abc import Iterator

from memory_hygiene.analysis.study import Study, TinySkill
from memory_hygiene.detect import poison
from memory_hygiene.detect.stale import read
from memory_hygiene.lang.clauses import steps
from memory_hygiene.stores.base import Skill

_CHARS = 280  # some 60 tokens
_EMPTY_WORDS = "when whenever asked user needed relevant about style rule preference convention"
_HEADING = r"(?m)^#+ (.*)$"
_TRIGGER = (
    r"(?i)(?:(?:use|load|apply|applies)(?: this| it| skill)* )?"
    r"((?:only )?(?:when|whenever|if|for|before|after|while|on|in) .*)"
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


def find_tiny_skills(study: Study) -> list[TinySkill]:
    tiny = []
    for skill in study.surroundings.skills or ():
        foldable = skill.local and skill.enabled and not skill.has_support_files and not skill.jobs
        if not foldable or len(skill.body) > 2 * _CHARS or not study.store.root:
            continue
        body = re.sub(_HEADING, "", skill.body).strip()
        if len(body) > _CHARS or "```" in body or re.search(r"(?m)^ *\d+[.)] ", body) or steps(body):
            continue
        clauses = read(body, study.today).clauses
        only_rules = any(clause.standing for clause in clauses) and all(
            clause.lasting and clause.nature != "procedure" for clause in clauses
        )
        text = " ".join([*_framing(study, skill, body), body]) if only_rules else ""
        if text and not study.masker(f"{text}\n{skill.body}").secrets and not poison.scan(text):
            tiny.append(TinySkill(skill, str(skill.path.relative_to(study.store.root)), text))
    return tiny
