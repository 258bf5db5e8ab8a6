"""OpenClaw's trust record: for each memory file, the hash of what its agent last wrote there.

When the agent writes to a file that no longer has that hash, the record turns `untrusted` and stays so. OpenClaw then
leaves the file out of the prompt, and dreaming ignores a daily note. A file with no record is trusted.
"""

import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Document, Finding
from memory_hygiene.stores.base import WriteRisks
from memory_hygiene.stores.database import read_only
from memory_hygiene.stores.files import read_bytes
from memory_hygiene.stores.markdown.folders import is_locked, real
from memory_hygiene.stores.openclaw.agents import DATABASE, Agent, installations
from memory_hygiene.stores.structured import dig, parse_json
from memory_hygiene.stores.version import Version, dotted, parse_version

State = Literal["unrecorded", "matching", "changed", "untrusted"]

_QUERY = (
    "SELECT value_json FROM plugin_state_entries "
    "WHERE plugin_id = 'core:memory-artifact-provenance' AND namespace = 'workspace-files'"
)
_TESTED = (2026, 9, 6)
_STATE_IN_DOCKER = "/home/node/.openclaw"


def _hash(raw: bytes | None) -> str:
    return hashlib.sha256((raw or b"").decode("utf-8", "replace").encode()).hexdigest()


def way_out(name: str) -> str:
    """Only the agent's own deletion clears a record, and only if the hash matches, which its write sees to."""
    return (
        f'copy {name} aside, tell the agent "Overwrite {name} with the word reset, then delete it with apply_patch", '
        "and put the copy back yourself"
    )


@dataclass(frozen=True, slots=True)
class Trust:
    workspace: Path
    records: Mapping[str, Any] = field(default_factory=dict)  # by the file's name in the workspace
    version: Version = ()
    doubt: str = ""  # why the records are not known
    failed: bool = False  # they are there, and could not be read

    def state(self, name: str, raw: bytes | None) -> State:
        if not (record := self.records.get(name)):
            return "unrecorded"
        if record["originClass"] == "untrusted":
            return "untrusted"
        return "matching" if record["fileHash"] == _hash(raw) else "changed"

    def may_cover(self, name: str) -> bool:
        return os.path.lexists(self.workspace / name) if self.doubt else name in self.records

    def _may_be_mended(self, name: str, raw: bytes | None) -> bool:
        """Some release after the tested one ignores a record whose hash does not match."""
        return self.version > _TESTED and dig(self.records.get(name), "fileHash") != _hash(raw)

    def excludes(self, name: str, raw: bytes | None) -> bool:
        return self.state(name, raw) == "untrusted" and not self._may_be_mended(name, raw)

    def findings(self, document: Document) -> Iterator[Finding]:
        name, state = document.name, self.state(document.name, document.raw)
        if self.failed and document.role == "memory":
            yield Finding("load-at-risk", "warning", name, f"Whether it is loaded could not be checked: {self.doubt}.")
        if state in ("unrecorded", "matching") or (document.raw is None and document.role != "memory"):
            return
        remedy = f"Check that you trust all that it says. Then {way_out(name)}."
        if document.raw is None:
            remedy = f'Tell the agent "Create {name} with the word reset, then delete it with apply_patch".'
        if self.excludes(name, document.raw):
            message = f"OpenClaw has marked it untrusted, and does not load it. {remedy}"
            yield Finding("not-loaded", "error", name, message)
            return
        if state == "changed":
            cause = "Dreaming or an editor has changed it, so OpenClaw stops loading it at the agent's next write."
        else:
            cause = "OpenClaw has marked it untrusted, which keeps it from being loaded."
        if self._may_be_mended(name, document.raw):
            cause += f" That holds for {dotted(_TESTED)}; your {dotted(self.version)} may have mended it."
        yield Finding("load-at-risk", "warning", name, f"{cause} {remedy}", subject=state)

    def risks(self, files: Mapping[Path, bytes | None]) -> WriteRisks:
        outside = agent = ""
        for path, new in files.items():
            name = os.path.relpath(real(path), self.workspace)
            state = self.state(name, read_bytes(path)) if name in self.records else "unrecorded"
            if state == "matching" and self.state(name, new) == "changed":
                outside = name
            elif state == "changed":
                agent = name
        loss = "make OpenClaw mark it untrusted and stop using it"
        return WriteRisks(
            outside and f"after an edit to {outside} from outside, the agent's next write would {loss}",
            agent and f"{agent} has changed since the agent wrote it, so an edit by the agent would {loss}",
            self.doubt and f"the wrong kind of edit to a file can {loss}, and {self.doubt}",
            (outside or agent) and way_out(outside or agent),
        )


def _read(file: Path) -> tuple[list[Any], Version]:
    """The records of all workspaces, and the release that set up the database."""
    with read_only(file) as database:
        records = [parse_json(str(value), file) for (value,) in database.execute(_QUERY)]
        has_meta = database.execute("SELECT 1 FROM pragma_table_info('schema_meta') WHERE name = 'app_version'")
        releases = database.execute("SELECT app_version FROM schema_meta") if has_meta.fetchone() else ()
        version = max((parse_version(release) for (release,) in releases), default=())
    for record in records:
        texts = all(isinstance(dig(record, key), str) for key in ("workspaceKey", "relativePath", "fileHash"))
        if not texts or record.get("version") != 1 or record.get("originClass") not in ("agent", "untrusted"):
            raise UnreadableError(f"{file} has trust records of an unknown form")
    return records, version


def _keys(workspace: Path, state: Path) -> set[str]:
    """A record names its workspace by the hash of the path, as OpenClaw sees it."""
    paths = (workspace, os.path.join(_STATE_IN_DOCKER, os.path.relpath(workspace, state)))
    return {hashlib.sha256(os.fsencode(path)).hexdigest() for path in paths}


def _from_database(agent: Agent, state: Path) -> Trust:
    workspace = agent.workspace
    records, release = _read(state / DATABASE)
    version, keys = max(agent.version, release), _keys(workspace, state)
    if agent._replace(version=version).is_older:
        return Trust(workspace)
    own = {record["relativePath"]: record for record in records if record["workspaceKey"] in keys}
    others = (one.workspace for _, agents, _ in installations(state) for one in agents)
    if not own and {one["workspaceKey"] for one in records}.difference(*(_keys(one, state) for one in others)):
        return Trust(workspace, doubt="its trust records are for a workspace at another path, as in a container")
    return Trust(workspace, own, version)


def read_trust(agent: Agent) -> Trust:
    workspace, state = agent.workspace, agent.state
    if agent.memory_plugin == "none":
        return Trust(workspace)  # it is the plugin that acts on the records
    if agent.memory_plugin != "memory-core":
        return Trust(workspace, doubt="what its memory plugin makes of the trust records is not known")
    if state and (os.path.lexists(state / DATABASE) or is_locked((state / DATABASE).parent)):
        try:
            return _from_database(agent, state)
        except UnreadableError as error:
            return Trust(workspace) if agent.is_older else Trust(workspace, doubt=error.cause, failed=True)
    # Only this machine's own state folder shows by having no database that there are no records. A copy does not.
    if agent.is_older or any(state == folder for folder, _, _ in installations()):
        return Trust(workspace)
    return Trust(workspace, doubt="its trust records were not found (OPENCLAW_STATE_DIR can name their folder)")
