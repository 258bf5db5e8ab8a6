"""Commits the batches of several stores, one after another, and shows how each ended."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import typer

from memory_hygiene.cli import console
from memory_hygiene.cli.plans import show_outcome
from memory_hygiene.context import quoted
from memory_hygiene.errors import HygieneError, RefusedError
from memory_hygiene.merge.commit import Applied, Mode, commit
from memory_hygiene.merge.inbox import Approval
from memory_hygiene.merge.lessons import note_answers
from memory_hygiene.merge.writer import is_in_doubt


def _commit(approval: Approval, mode: Mode) -> Applied:
    context = approval.context
    via_agent = mode.via_agent or (not mode.direct and is_in_doubt(context))
    mode = replace(mode, allow_loss=approval.allow_loss, via_agent=via_agent)
    return commit(context, approval.plan, approval.proposals, mode, approval.reviewed, approval.seen_losses)


def rehearse(approvals: Sequence[Approval], mode: Mode) -> None:
    """Raises what the commits would raise, and writes nothing."""
    for approval in approvals:
        try:
            _commit(approval, replace(mode, dry_run=True))
        except RefusedError as error:
            raise RefusedError(f"in {quoted(approval.context.path)}, {error.cause}", error.remedy) from None


def _show(applied: Applied, dry_run: bool, heading: Sequence[str]) -> int:
    stream = sys.stdout if applied.agent_edits is None else sys.stderr
    screen = console.screen(stream)
    for line in heading:
        screen.add(line, hang=2)
    console.write(screen.take(), stream)
    try:
        show_outcome(applied, dry_run)
    except typer.Exit as failed:
        return failed.exit_code
    return 0


def commit_each(approvals: Sequence[Approval], mode: Mode, said: Sequence[str] = ()) -> tuple[list[Applied], int]:
    """What was applied, and the exit status. A store that refuses does not stop the others. `said` opens the output."""
    done: list[Applied] = []
    status = 0
    for approval in approvals:
        path = quoted(approval.context.path)
        try:
            applied = _commit(approval, mode)
        except HygieneError as error:
            if len(approvals) == 1:
                raise
            console.complain(f"{path}: {error}")
            status = max(status, error.exit_code)
            continue
        heading = [*(() if done else said), *(["", f"In {path}:"] if len(approvals) > 1 else ())]
        done.append(applied)
        if approval.proposals:
            status = max(status, _show(applied, mode.dry_run, heading))
        if not mode.dry_run:
            note_answers(applied)
    return done, status
