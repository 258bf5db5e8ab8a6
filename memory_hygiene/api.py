"""The Python API. It returns masked text only, prints nothing, and raises HygieneError."""

import datetime
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memory_hygiene.analysis.result import StoreAudit
from memory_hygiene.config import load_config
from memory_hygiene.context import Run, moment, one_context
from memory_hygiene.errors import UnreadableError
from memory_hygiene.merge.approval import apply_approved
from memory_hygiene.merge.commit import Mode
from memory_hygiene.merge.planfile import load_plan
from memory_hygiene.merge.propose.agenda import make_agenda
from memory_hygiene.model import HostName, Store
from memory_hygiene.night.audit import audit_stores
from memory_hygiene.public import Finding, Plan, internal_plan, public_finding, public_plan
from memory_hygiene.report.json_report import as_data

AnyPath = str | os.PathLike[str]
Day = str | datetime.date | None


@dataclass(frozen=True, slots=True)
class FileSize:
    name: str
    size: int  # as its host counts it
    limit: int | None


@dataclass(frozen=True, slots=True)
class StoreResult:
    path: str
    host: HostName
    files: tuple[FileSize, ...]
    findings: tuple[Finding, ...]
    tokens: int
    score: int | None


@dataclass(frozen=True, slots=True)
class AuditResult:
    stores: tuple[StoreResult, ...]
    problems: tuple[str, ...]  # what could not be audited
    exit_status: int
    data: dict[str, Any] = field(repr=False)  # what `audit --format json` prints


@dataclass(frozen=True, slots=True)
class MergeResult:
    merge_id: str | None  # None where nothing was written
    files: tuple[FileSize, ...]
    agent_edits: str | None
    failed_retrievals: tuple[str, ...] = ()  # moved text that the agent would not find again


def _run(now: Day, config: AnyPath | None, state_dir: AnyPath | None, judge: str | None, host: str | None) -> Run:
    settings = load_config(Path(config) if config else None, host=host)
    return Run(settings, Path(state_dir) if state_dir else None, moment(now), judge)


def _sizes(store: Store) -> tuple[FileSize, ...]:
    return tuple(FileSize(document.name, document.size, document.limit) for document in store.documents)


def _result(one: StoreAudit) -> StoreResult:
    store = one.study.store
    findings = tuple(map(public_finding, one.findings))
    return StoreResult(store.path, store.host, _sizes(store), findings, one.cost.tokens, one.score)


def audit(
    *paths: AnyPath,
    save: bool = True,
    strict: bool = False,
    judge: str | None = None,
    host: str | None = None,
    now: Day = None,
    config: AnyPath | None = None,
    state_dir: AnyPath | None = None,
) -> AuditResult:
    """Audit these stores, else the configured ones, else this machine's. Raises if none of them could be read."""
    done = audit_stores(
        _run(now, config, state_dir, judge, host), [os.fspath(path) for path in paths], save, strict=strict
    )
    if done.failures and not done.stores:
        raise UnreadableError(done.failures[0])
    return AuditResult(tuple(map(_result, done.stores)), tuple(done.problems), done.exit_status(), as_data(done))


def plan(
    path: AnyPath | None = None,
    *,
    judge: str | None = None,
    host: str | None = None,
    now: Day = None,
    config: AnyPath | None = None,
    state_dir: AnyPath | None = None,
) -> Plan:
    """The proposals for one store. To edit one, use `dataclasses.replace`: `apply` checks everything again."""
    run = _run(now, config, state_dir, judge, host)
    return public_plan(
        make_agenda(one_context(run, None if path is None else os.fspath(path)).with_default_judge()).plan()
    )


def apply(
    plan: Plan | AnyPath,
    approve: Sequence[str] = (),
    *,
    yes: bool = False,
    dry_run: bool = False,
    allow_loss: bool = False,
    direct: bool = False,
    via_agent: bool = False,
    now: Day = None,
    config: AnyPath | None = None,
    state_dir: AnyPath | None = None,
) -> MergeResult:
    """Apply the proposals with these ids, or with `yes` every recommended one. `plan` may be a plan's file."""
    loaded = internal_plan(plan) if isinstance(plan, Plan) else load_plan(Path(plan))
    ids = [approve] if isinstance(approve, str) else approve
    mode = Mode(dry_run, allow_loss, direct, via_agent)
    applied = apply_approved(_run(now, config, state_dir, None, None), loaded, ids, yes, mode)
    return MergeResult(
        applied.merge_id, _sizes(applied.after.store), applied.agent_edits, tuple(applied.failed_retrievals)
    )
