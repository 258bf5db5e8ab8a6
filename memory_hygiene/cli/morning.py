"""The `merge` command."""

from typing import Annotated

import typer

from memory_hygiene.cli import console, options
from memory_hygiene.errors import UsageError


def merge(
    paths: options.PathsArgument = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Ask about every entry, so that any can be edited.")
    ] = False,
    target: options.TargetOption = None,
    direct: options.DirectOption = False,
    via_agent: options.ViaAgentOption = False,
    memory_limit: options.MemoryLimitOption = None,
    user_limit: options.UserLimitOption = None,
    max_entries: options.MaxEntriesOption = None,
    max_entry_chars: options.MaxEntryCharsOption = None,
    judge: options.JudgeOption = None,
    judge_url: options.JudgeUrlOption = None,
    host: options.HostOption = None,
    config: options.ConfigOption = None,
    state_dir: options.StateOption = None,
    now: options.NowOption = None,
) -> None:
    """Make the decisions of all stores, best first, with one key each: Read, Propose, Dedupe, Commit.

    Nothing changes before the last confirmation, and your answers are kept if you quit.

    \b
    Examples:
      memory-hygiene merge
      memory-hygiene merge ~/.hermes --target 70
    """
    from memory_hygiene.cli.start import start

    if direct and via_agent:
        raise UsageError("--direct and --via-agent exclude each other", "Give one of them.")
    run = start(
        config, state_dir, now, judge, judge_url, host=host, target=target, memory_limit=memory_limit,
        user_limit=user_limit, max_entries=max_entries, max_entry_chars=max_entry_chars,
    )  # fmt: skip
    if not console.is_interactive():
        remedy = (
            "Run `memory-hygiene inbox` and `memory-hygiene answer N`, or in a script `memory-hygiene plan --out FILE`"
            " and `memory-hygiene apply FILE --approve p1,p3`."
        )
        raise UsageError("merge needs a terminal, so nothing was changed", remedy)
    from memory_hygiene.cli.walk import walk
    from memory_hygiene.merge.commit import Mode
    from memory_hygiene.merge.decisions import read_reviews

    reviews, problems = read_reviews(run, paths or [], everything, for_merge=True)
    for problem in problems:
        console.complain(problem)
    status = walk(reviews, Mode(direct=direct, via_agent=via_agent), everything) if reviews else 0
    raise typer.Exit(status or 2 * any([problems, *(review.inputs.problems for review in reviews)]))
