"""The `schedule` commands."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from memory_hygiene.cli.options import ConfigOption, HostOption, PathsArgument, StateOption
from memory_hygiene.errors import HygieneError

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from memory_hygiene.schedule.base import Outcome, Scheduler

app = typer.Typer(help="Run the audit every night at 00:30 UTC.", no_args_is_help=True)


class Kind(StrEnum):
    cron = "cron"
    systemd = "systemd"
    hermes = "hermes"


OnlyOption = Annotated[Kind | None, typer.Option("--with", help="Only this scheduler. Default: all three.")]
HomeArgument = Annotated[
    str | None, typer.Argument(metavar="[PATH]", help="The Hermes home with the job. Default: those on this machine.")
]


def _tell(outcome: "Outcome") -> None:
    for message in outcome.messages:
        typer.echo(message, err=True)
    typer.echo(outcome.output, nl=False)


def _visit(
    kind: Kind | None, path: str | None, config: "Path | None", action: "Callable[[Scheduler], Outcome | None]"
) -> None:
    """A scheduler that cannot be asked does not hide the others."""
    from memory_hygiene.config import load_config
    from memory_hygiene.schedule.choice import existing

    found, errors = False, []
    for scheduler in existing(kind, path, load_config(config)):
        try:
            if outcome := action(scheduler):
                _tell(outcome)
                found = True
        except HygieneError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    if not found:
        typer.echo("No nightly audit is installed.", err=True)


@app.command()
def install(
    paths: PathsArgument = None,
    kind: Annotated[Kind, typer.Option("--with", help="The scheduler.")] = Kind.cron,
    deliver: Annotated[
        str | None,
        typer.Option("--deliver", metavar="TARGET", help="Hermes's chat, such as telegram. Default: all home chats."),
    ] = None,
    inbox: Annotated[
        bool, typer.Option("--inbox", help="Send the numbered decisions, which quote memory, in place of the digest.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what would be installed.")] = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
) -> None:
    """Install the nightly audit, in place of an earlier one. It speaks only when there is news.

    \b
    Examples:
      memory-hygiene schedule install
      memory-hygiene schedule install ~/.hermes --with systemd --dry-run
      memory-hygiene schedule install --with hermes --deliver telegram --inbox
    """
    from memory_hygiene.config import load_config, state_root
    from memory_hygiene.schedule.choice import for_install
    from memory_hygiene.schedule.job import build_job

    settings = load_config(config)
    job = build_job(paths or [], host, settings, state_root(state_dir), inbox)
    scheduler = for_install(kind, paths or [], settings, deliver)
    if dry_run:
        typer.echo(scheduler.preview(job), nl=False)
    else:
        _tell(scheduler.install(job))
    for remark in job.remarks:
        typer.echo(remark, err=True)
    if inbox and kind is Kind.hermes:
        typer.echo("Everyone in that chat will see memory text. To answer there, run `setup --skill` too.", err=True)


@app.command()
def show(
    path: HomeArgument = None, kind: OnlyOption = None, config: ConfigOption = None, state_dir: StateOption = None
) -> None:
    """Print what is installed.

    \b
    Example:
      memory-hygiene schedule show --with cron
    """
    from memory_hygiene.schedule.base import Outcome

    _visit(kind, path, config, lambda scheduler: Outcome((), text) if (text := scheduler.show()) else None)


@app.command()
def remove(
    path: HomeArgument = None, kind: OnlyOption = None, config: ConfigOption = None, state_dir: StateOption = None
) -> None:
    """Remove the nightly audit. Reports and history stay.

    \b
    Example:
      memory-hygiene schedule remove
    """
    _visit(kind, path, config, lambda scheduler: scheduler.remove())
