"""Applies a plan on the word of a script or an agent, which must say what it approves."""

from collections.abc import Sequence

from memory_hygiene.context import Run, context_at
from memory_hygiene.errors import UsageError
from memory_hygiene.merge.commit import Applied, Mode, approved, commit
from memory_hygiene.model import Plan


def apply_approved(run: Run, plan: Plan, listed: Sequence[str], yes: bool, mode: Mode) -> Applied:
    """Only an entry that was approved by its id counts as reviewed."""
    ids = [one for group in listed for one in group.replace(",", " ").split()]
    if not ids and not yes:
        raise UsageError("nothing is approved, so nothing was changed", "Give --approve p1,p3 or --yes.")
    if ids and yes:
        raise UsageError("--approve and --yes exclude each other", "Give one of them.")
    context = context_at(run, plan.store, run.config.flags.get("host") or plan.host)
    proposals = approved(plan, ids or None)
    return commit(context, plan, proposals, mode, [proposal.entry_hash for proposal in proposals if ids])
