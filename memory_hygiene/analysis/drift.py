"""Checks what memory names against what is there. It only looks: nothing that an entry says is run."""

import os

from memory_hygiene.analysis.study import Study
from memory_hygiene.text.references import Reference, references


def _path_exists(name: str) -> bool | None:
    try:
        os.lstat(os.path.expanduser(name))
    except (FileNotFoundError, NotADirectoryError):
        return False
    except (OSError, ValueError):
        return None
    return True


def exists(study: Study, reference: Reference) -> bool | None:
    """None where that cannot be told."""
    around = study.surroundings
    if reference.kind == "path":
        return _path_exists(reference.name)
    if reference.kind == "skill" and around.skills is not None:
        return any(reference.name in (skill.name, skill.path.parent.name) for skill in around.skills)
    if reference.kind == "cron job" and around.job_ids is not None:
        return reference.name in around.job_ids
    # With no list to look in, only its having been there before says anything.
    return False if reference.key in study.ledger.references and not around.remarks else None


def note_references(study: Study) -> None:
    """Remember what memory names and has ever been seen, so that its going can be told from its being elsewhere."""
    before = set(study.ledger.references)
    named = (reference for item in study.items if not item.entry.kept_by_host for reference in references(item.text))
    study.ledger.references = sorted({one.key for one in named if one.key in before or exists(study, one)})
