"""The `merge` command."""

from memory_hygiene.cli import console, options
from memory_hygiene.cli.plans import show_outcome
from memory_hygiene.errors import UsageError


def merge(
    path: options.PathArgument = None,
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
    """Walk Read, Propose, Dedupe and Commit, with one key for each decision.

    Nothing changes before the last confirmation, and your answers are kept if you quit.

    \b
    Examples:
      memory-hygiene merge
      memory-hygiene merge ~/.hermes --target 70
    """
    from memory_hygiene.cli.start import chosen_context, start

    run = start(
        config, state_dir, now, judge, judge_url, host=host, target=target, memory_limit=memory_limit,
        user_limit=user_limit, max_entries=max_entries, max_entry_chars=max_entry_chars,
    )  # fmt: skip
    if not console.is_interactive():
        remedy = "In a script, run `memory-hygiene plan --out FILE`, then `memory-hygiene apply FILE --approve p1,p3`."
        raise UsageError("merge needs a terminal, so nothing was changed", remedy)
    from memory_hygiene.cli.walk import walk
    from memory_hygiene.merge.writer import is_in_doubt

    context = chosen_context(run, path).with_default_judge()
    via_agent = via_agent or (not direct and is_in_doubt(context))
    if applied := walk(context, direct, via_agent):
        show_outcome(applied)
