"""Procedures: a matching local skill is extended, or a new one is made."""

import json
import os
import re
from pathlib import Path

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations.note import holds
from memory_hygiene.destinations.paths import located, refusal, root_of, slug
from memory_hygiene.detect.compare import best_match
from memory_hygiene.model import Destination
from memory_hygiene.stores.skills import SKILL_FILE
from memory_hygiene.templating import render
from memory_hygiene.text.inert import one_line

TRIGGER_CHARS = 57  # what the agent's skill index shows of a description
MAX_CHARS = 100_000
_NAME = r"[a-z0-9][a-z0-9._-]{0,63}"


def trigger(text: str) -> str:
    """The words before the first step, which say when the procedure applies."""
    lead = re.split(r"[:：\n]|\s1[.)]\s|→|->", text.strip("*#- \n"), maxsplit=1)[0].strip("*# ")
    return one_line(lead if len(lead) > 3 else text, TRIGGER_CHARS)


def _taken(study: Study) -> set[str]:
    return {name for skill in study.surroundings.skills or () for name in (skill.name, skill.path.parent.name)}


def skill_path(study: Study, folder: str, text: str) -> str:
    own = [skill for skill in study.surroundings.skills or () if skill.local and skill.enabled]
    match = best_match(text, [f"{skill.name} {skill.description}" for skill in own]) if own else None
    if match is not None:
        return str(own[match].path.relative_to(root_of(study)))
    name = slug(re.sub(r"(?i)^(how )?to ", "", trigger(text)), ascii_only=True)
    if len(name) < 3 or name in _taken(study) or os.path.lexists(root_of(study) / folder / name):
        name = f"{name or 'procedure'}-{digest(text)[:6]}"
    return f"{folder}/{name}/{SKILL_FILE}"


def allowed_skill(study: Study, destination: Destination) -> Path:
    folder = study.host.skills_folder if study.host else None
    path = located(study, destination)
    if not folder or os.path.isabs(destination.path) or root_of(study) / folder not in path.parent.parents:
        raise refusal(destination, "is not in this agent's skills folder")
    inside = path.relative_to(root_of(study) / folder)
    existing = next((skill for skill in study.surroundings.skills or () if skill.path == path), None)
    if existing:
        if not existing.local or not existing.enabled:
            raise refusal(destination, "is a hub, bundled, external or disabled skill")
        return path
    names = inside.parts[:-1]
    if path.name != SKILL_FILE or len(names) > 2 or not all(re.fullmatch(_NAME, name) for name in names):
        raise refusal(destination, f"is not of the form {folder}/lower-case-name/{SKILL_FILE}")
    if Path(os.path.realpath(path)) != Path(os.path.realpath(root_of(study) / folder)) / inside:
        raise refusal(destination, "leads through a symlink")
    if names[-1] in _taken(study) or os.path.lexists(path) or os.path.lexists(path.parent.parent / SKILL_FILE):
        raise refusal(destination, "collides with another skill")
    return path


def addition(path: Path, content: str, text: str) -> str:
    if holds(content, text):
        return ""
    when = trigger(text)
    # A JSON string is a YAML string, whatever the memory text holds.
    name, description = (json.dumps(value, ensure_ascii=False) for value in (path.parent.name, when))
    return render(
        "destinations/skill.md.j2", new=not content, name=name, description=description, trigger=when, text=text
    )
