"""Checks what memory names against what is there. It only looks: nothing that an entry says is run."""

import os

from memory_hygiene.analysis.study import Dead, Study
from memory_hygiene.text.references import Reference, references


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
            if there is False and item.may_edit_wording:
                dead.append(Dead(item, reference, reference.kind != "path" or reference.key in seen_before))
    study.ledger.references = sorted(seen)
    return dead
