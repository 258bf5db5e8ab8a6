"""What lies around Hermes's memory: skills, cron jobs, the fact store, backups and staged writes."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, TypeVar

from memory_hygiene.config import Folders
from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.base import Passage, Skill, Surroundings
from memory_hygiene.stores.database import read_only
from memory_hygiene.stores.files import read_text
from memory_hygiene.stores.hermes.home import MEMORIES, Configuration
from memory_hygiene.stores.notes import read_notes, read_passages
from memory_hygiene.stores.skills import read_skills
from memory_hygiene.stores.structured import dig, parse_json

T = TypeVar("T")
Job = dict[str, Any]
_PLATFORM = "macos" if sys.platform == "darwin" else sys.platform


def _json(path: Path) -> Any:
    text = read_text(path)
    return parse_json(text, path) if text and text.strip() else None


def _listed(value: Any) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]


def _jobs(home: Path) -> list[Job] | None:
    data = _json(home / "cron" / "jobs.json")
    jobs = data.get("jobs") if isinstance(data, dict) else data
    return [job for job in jobs if isinstance(job, dict)] if isinstance(jobs, list) else None


def _job_name(job: Job) -> str:
    return str(job.get("name") or job.get("id"))


def _installed(root: Path) -> set[str]:
    """The names of the skills that a hub or Hermes itself would overwrite."""
    names = {line.partition(":")[0].strip() for line in (read_text(root / ".bundled_manifest") or "").splitlines()}
    from_hub = dig(_json(root / ".hub" / "lock.json"), "installed")
    for name, record in from_hub.items() if isinstance(from_hub, dict) else ():
        names |= {name, Path(str(dig(record, "install_path") or name)).name}
    return names


def _skills(home: Path, config: Configuration, jobs: list[Job], remarks: list[str]) -> tuple[Skill, ...] | None:
    own = home / "skills"
    external = (home / os.path.expanduser(path) for path in config.strings("skills", "external_dirs"))
    roots = [root for root in dict.fromkeys([own, *external]) if os.path.isdir(root)]
    if not roots:
        return None
    installed, disabled = _installed(own), set(config.strings("skills", "disabled"))
    attached = [
        (_job_name(job), {Path(name).name for name in _listed(job.get("skills")) + _listed(job.get("skill"))})
        for job in jobs
    ]
    skills = []
    for root in roots:
        for skill, keys in read_skills(root, root == own, remarks):
            names = {skill.name, skill.path.parent.name}
            runs_here = _PLATFORM in (_listed(keys.get("platforms")) or [_PLATFORM])
            users = tuple(job for job, wanted in attached if names & wanted)
            local = skill.local and not names & installed
            skills.append(replace(skill, local=local, enabled=runs_here and not names & disabled, jobs=users))
    return tuple(skills)


def _stored_facts(home: Path, config: Configuration) -> list[Passage]:
    chosen = str(config.get("plugins", "hermes-memory-store", "db_path") or "memory_store.db")
    path = home / os.path.expanduser(chosen.replace("${HERMES_HOME}", str(home)).replace("$HERMES_HOME", str(home)))
    if not os.path.isfile(path):
        return []
    with read_only(path) as database:
        rows = database.execute("SELECT fact_id, content FROM facts ORDER BY fact_id").fetchall()
    return [Passage("fact-store", f"{path.name} (fact {key})", str(content)) for key, content in rows]


def _staged(home: Path) -> Iterator[tuple[str, date]]:
    for path in sorted(home.glob("pending/*/*.json")):
        created = dig(_json(path), "created_at")
        if isinstance(created, int | float) and 0 < created < 1e11:
            yield str(path.relative_to(home)), datetime.fromtimestamp(created, UTC).date()


def read_surroundings(home: Path, folders: Folders) -> Surroundings:
    remarks: list[str] = []

    def attempt(read: Callable[[], T]) -> T | None:
        try:
            return read()
        except UnreadableError as error:
            remarks.append(f"Not compared with memory: {error}")
            return None

    config = Configuration(home)
    jobs = attempt(lambda: _jobs(home))
    passages = (
        *(Passage("cron", _job_name(job), str(job["prompt"])) for job in jobs or () if job.get("prompt")),
        *read_notes(home, folders, remarks),
        *(attempt(lambda: _stored_facts(home, config)) or ()),
        *read_passages("backup", home, MEMORIES, "*.md.bak.*", remarks),
    )
    return Surroundings(
        skills=attempt(lambda: _skills(home, config, jobs or [], remarks)),
        job_ids=None if jobs is None else frozenset(str(job.get("id")) for job in jobs),
        passages=passages,
        staged=attempt(lambda: tuple(_staged(home))) or (),
        remarks=tuple(remarks),
    )
