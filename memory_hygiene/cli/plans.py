"""The `plan` and `apply` commands."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memory_hygiene.cli import console, options

if TYPE_CHECKING:
    from memory_hygiene.merge.commit import Applied


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    json = "json"


def plan(
    path: options.PathArgument = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the plan as JSON, for `apply`.")] = None,
    form: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.text,
    every_entry: Annotated[bool, typer.Option("--all", help="Give every entry a proposal, to be edited.")] = False,
    drafts: Annotated[
        Path | None, typer.Option(metavar="FILE", help='Your own wordings: JSON lines of "file", "entry" and "after".')
    ] = None,
    target: options.TargetOption = None,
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
    """Print the proposals of a merge, and ask nothing. It changes no memory.

    \b
    Examples:
      memory-hygiene plan ~/.hermes
      memory-hygiene plan ~/.hermes --out plan.json
      memory-hygiene plan ~/.hermes --judge agent --out plan.json
    """
    from memory_hygiene.cli.lines import read_lines
    from memory_hygiene.cli.start import start
    from memory_hygiene.context import one_context, quoted
    from memory_hygiene.merge.planfile import dump_plan, save_plan
    from memory_hygiene.merge.propose.agenda import make_agenda
    from memory_hygiene.model import Draft
    from memory_hygiene.report import changes, markdown

    run = start(
        config, state_dir, now, judge, judge_url, host=host, target=target, memory_limit=memory_limit,
        user_limit=user_limit, max_entries=max_entries, max_entry_chars=max_entry_chars,
    )  # fmt: skip
    rows = read_lines(drafts, {"file": str, "entry": int, "after": str}) if drafts else []
    context = one_context(run, path).with_default_judge()
    agenda = make_agenda(context, every_entry, [Draft(*row) for row in rows])
    made = agenda.plan()
    if out:
        save_plan(made, out, agenda.inputs.study.store)
    if form is Format.text:
        console.write(changes.render_plan(made, agenda.inputs.study.store, console.screen()))
    else:
        console.write(dump_plan(made) if form is Format.json else markdown.render_plan(made))
    if out and made.proposals:
        command = f"memory-hygiene apply {quoted(os.fspath(out))}{context.options}"
        screen = console.screen(sys.stderr)
        screen.add("\nNext, with the ids that you approve, or with --yes for all that are recommended:")
        sample = min(made.proposals, key=lambda one: (one.author != "draft", one.action == "KEEP"))
        screen.command("  ", f"{command} --approve {sample.id}")
        console.write(screen.take(), sys.stderr)
    if agenda.inputs.problems:
        raise typer.Exit(2)


def show_outcome(applied: "Applied", dry_run: bool = False) -> None:
    """With edits for the agent, stdout holds those alone."""
    from memory_hygiene.cli.outcome import show_applied, show_batch
    from memory_hygiene.merge.edits.losses import additions
    from memory_hygiene.text.inert import one_line

    stream = sys.stdout if applied.agent_edits is None else sys.stderr
    screen = console.screen(stream)
    if dry_run:
        show_batch(screen, applied.batch, applied.after, withhold=True)
        screen.blank()
        screen.add("A dry run: nothing was written.")
    else:
        show_applied(screen, applied)
    for addition in additions(applied.batch.choices):
        screen.add(("An addition: ", "warning"), one_line(addition), hang=2)
    console.write(screen.take(), stream)
    if applied.agent_edits is not None:
        console.write(applied.agent_edits.rstrip("\n") + "\n")
    if applied.failed_retrievals:
        raise typer.Exit(1)


def apply(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A plan from `plan --out`. It may be edited.")],
    approve: Annotated[list[str] | None, typer.Option(metavar="IDS", help="The proposals, such as p1,p3.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve every recommended change.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and show the change, and write nothing.")] = False,
    allow_loss: Annotated[bool, typer.Option("--allow-loss", help="Accept edits that drop lasting text.")] = False,
    direct: options.DirectOption = False,
    via_agent: options.ViaAgentOption = False,
    memory_limit: options.MemoryLimitOption = None,
    user_limit: options.UserLimitOption = None,
    host: options.HostOption = None,
    config: options.ConfigOption = None,
    state_dir: options.StateOption = None,
    now: options.NowOption = None,
) -> None:
    """Apply the approved proposals of a plan, whole or not at all.

    \b
    Examples:
      memory-hygiene apply plan.json --approve p1,p3
      memory-hygiene apply plan.json --yes --dry-run
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.merge.approval import apply_approved
    from memory_hygiene.merge.commit import Mode
    from memory_hygiene.merge.planfile import load_plan

    run = start(config, state_dir, now, host=host, memory_limit=memory_limit, user_limit=user_limit)
    mode = Mode(dry_run, allow_loss, direct, via_agent)
    show_outcome(apply_approved(run, load_plan(file), approve or (), yes, mode), dry_run)
