"""The `inbox` and `answer` commands: the morning merge for a chat."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from memory_hygiene.cli import console, options
from memory_hygiene.errors import RefusedError, UsageError


class Format(StrEnum):
    text = "text"
    json = "json"


def inbox(
    paths: options.PathsArgument = None,
    everything: Annotated[bool, typer.Option("--all", help="List every decision, and not only the first 7.")] = False,
    form: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.text,
    target: options.TargetOption = None,
    memory_limit: options.MemoryLimitOption = None,
    user_limit: options.UserLimitOption = None,
    judge: options.JudgeOption = None,
    judge_url: options.JudgeUrlOption = None,
    host: options.HostOption = None,
    config: options.ConfigOption = None,
    state_dir: options.StateOption = None,
    now: options.NowOption = None,
) -> None:
    """List the decisions of all stores by number, best first, for `answer`. It changes no memory.

    \b
    Examples:
      memory-hygiene inbox
      memory-hygiene inbox ~/.hermes --all --format json
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.merge.decisions.chat import render_json, render_text
    from memory_hygiene.merge.inbox import read_inbox, save_inbox

    run = start(
        config, state_dir, now, judge, judge_url, host=host, target=target, memory_limit=memory_limit,
        user_limit=user_limit,
    )  # fmt: skip
    found = read_inbox(run, paths or [], everything)
    if found.reviews:
        save_inbox(run, found.shown)
        console.write(render_json(found) if form is Format.json else render_text(found))
    for problem in found.problems:
        console.complain(problem)
    if found.problems or any(review.inputs.problems for review in found.reviews):
        raise typer.Exit(2)


def _numbers(given: Sequence[str]) -> list[int]:
    words = [word for one in given for word in one.replace(",", " ").split()]
    if wrong := next((word for word in words if not (word.isascii() and word.isdigit() and len(word) < 7)), None):
        raise UsageError(f"{wrong!r} is not a number of the inbox", "Write it as: answer 1 3 --keep 2")
    return list(dict.fromkeys(map(int, words)))


def _check_order(arguments: Sequence[str]) -> None:
    """`--keep 2 3` would approve 3, which its writer hardly means."""
    for flag, value, following in zip(arguments, arguments[1:], [*arguments[2:], ""], strict=False):
        stray = following if flag == "--keep" else value if flag.startswith("--keep=") else ""
        if stray[:1].isdigit():
            remedy = "Put the numbers that you approve first, and join those to keep with commas: answer 1 --keep 2,3"
            raise UsageError(f"it is not clear whether to approve or keep {stray}", remedy)


def answer(
    context: typer.Context,
    numbers: Annotated[list[str] | None, typer.Argument(metavar="[N]...", help="The numbers to approve.")] = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="N", help="Decline for good, such as 2 or 2,4.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and show the change, and write nothing.")] = False,
    direct: options.DirectOption = False,
    via_agent: options.ViaAgentOption = False,
    config: options.ConfigOption = None,
    state_dir: options.StateOption = None,
    now: options.NowOption = None,
) -> None:
    """Approve numbers of the last inbox. Each store changes whole or not at all.

    It exits 3, and changes nothing, if an entry has changed since the inbox.

    \b
    Examples:
      memory-hygiene answer 1 3
      memory-hygiene answer 1 --keep 2,4
    """
    from memory_hygiene.cli.committing import commit_each, rehearse
    from memory_hygiene.cli.start import start
    from memory_hygiene.merge.commit import Mode
    from memory_hygiene.merge.edits.choice import NEW_PLAN
    from memory_hygiene.merge.inbox import AGAIN, approvals, load_inbox, mark_answered

    _check_order(context.obj or ())
    approved, kept = _numbers(numbers or ()), _numbers(keep or ())
    if not approved and not kept:
        raise UsageError("nothing is approved, so nothing was changed", "Give numbers from `memory-hygiene inbox`.")
    saved = load_inbox(state_dir)
    run = start(config or (Path(saved["config"]) if saved["config"] else None), state_dir, now, **saved["flags"])
    batches, mode = list(approvals(run, saved, approved, kept)), Mode(dry_run, direct=direct, via_agent=via_agent)
    verbs = dict.fromkeys(approved, "Would approve" if dry_run else "Approved")
    verbs |= dict.fromkeys(kept, "Would decline" if dry_run else "Declined")
    said = [f"{verb} {number}. {saved['items'][number - 1]['title']}" for number, verb in verbs.items()]
    try:
        if len(batches) > 1 and not dry_run:
            rehearse(batches, mode)  # so that a change in one store refuses the whole answer
        done, status = commit_each(batches, mode, said)
    except RefusedError as error:
        cause = re.sub("since the plan( was made)?", "since the inbox", error.cause)
        raise RefusedError(cause, AGAIN if error.remedy == NEW_PLAN else error.remedy) from None
    if not dry_run:
        mark_answered(run, saved, approved + kept, [one.batch.inputs.context.path for one in done])
    raise typer.Exit(status)
