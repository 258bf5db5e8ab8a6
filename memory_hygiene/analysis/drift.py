"""Checks what memory names against what is there. It only looks: nothing that an entry says is run."""

import os
import re

from memory_hygiene.analysis.study import Dead, Study, TinySkill
from memory_hygiene.text import poison
from memory_hygiene.text.clauses import steps
from memory_hygiene.text.reading import read
from memory_hygiene.text.references import Reference, references

TINY_SKILL_CHARS = 280  # some 60 tokens


def _path_exists(name: str) -> bool | None:
    try:
        os.lstat(os.path.expanduser(name))
    except (FileNotFoundError, NotADirectoryError):
        return False
    except (OSError, ValueError):
        return None
    return True


def find_dead(study: Study) -> list[Dead]:
    around = study.surroundings
    skills = {name for skill in around.skills or () for name in (skill.name, skill.path.parent.name)}
    listed = {"skill": None if around.skills is None else skills, "cron job": around.job_ids}
    seen_before, seen = set(study.ledger.references), set()

    def exists(reference: Reference) -> bool | None:
        if reference.kind == "path":
            return _path_exists(reference.name)
        names = listed[reference.kind]
        if names is None:
            # With no list to look in, only its having been there before says anything.
            return False if reference.key in seen_before and not around.remarks else None
        return reference.name in names

    dead = []
    for item in study.items:
        for reference in references(item.text) if not item.entry.pinned else ():
            there = exists(reference)
            if there or reference.key in seen_before:
                seen.add(reference.key)
            if there is False and item.tidy:
                dead.append(Dead(item, reference, reference.kind != "path" or reference.key in seen_before))
    study.ledger.references = sorted(seen)
    return dead


def find_tiny_skills(study: Study) -> list[TinySkill]:
    """Local skills that only state a rule, which the agent would have to load to learn that it applies."""
    tiny = []
    for skill in study.surroundings.skills or ():
        foldable = skill.local and skill.enabled and not skill.has_support_files and not skill.jobs
        if not foldable or len(skill.body) > 2 * TINY_SKILL_CHARS or not study.store.root:
            continue
        text = re.sub(r"(?m)^#+ .*$", "", skill.body).strip()
        if len(text) > TINY_SKILL_CHARS or "```" in text or re.search(r"(?m)^ *\d+[.)] ", text) or steps(text):
            continue
        clauses = read(text, study.today).clauses
        only_rules = any(clause.standing for clause in clauses) and all(
            clause.lasting and clause.nature != "procedure" for clause in clauses
        )
        if only_rules and not study.masker(skill.body).secrets and not poison.scan(text):
            tiny.append(TinySkill(skill, str(skill.path.relative_to(study.store.root)), text))
    return tiny
