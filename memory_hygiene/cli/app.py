"""The commands, and the options that may stand before any of them.

Each command imports what it needs when it runs, so that a nightly audit pays for nothing else.
"""

from typing import Annotated

import typer

from memory_hygiene import __version__
from memory_hygiene.cli import audit, console, morning, past, schedule, setup, standing
from memory_hygiene.cli.options import ConfigOption, StateOption

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _version(asked: bool) -> None:
    if asked:
        console.say(f"memory-hygiene {__version__}")
        raise typer.Exit


@app.callback()
def root(
    context: typer.Context,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Keeps AI agents' memory files small, true and safe.

    \b
    Examples:
      memory-hygiene audit              flag what is stale, repeated or unsafe
      memory-hygiene merge              decide what to change, one key each
      memory-hygiene schedule install   audit every night

    Exit status: 0 done, 1 findings, 2 wrong call or unreadable store, 3 refused with nothing changed.
    """
    shared = {key: value for key, value in (("config", config), ("state_dir", state_dir)) if value}
    nested = dict.fromkeys(("install", "show", "remove"), shared)
    context.default_map = {context.invoked_subcommand or "": {**shared, **nested}}


for command in (
    audit.audit, morning.merge, morning.plan, morning.apply, past.undo, past.recover, past.log, past.diff, past.find,
    past.restore, past.purge, standing.verify, standing.status, standing.explain, setup.setup,
):  # fmt: skip
    app.command()(command)
app.add_typer(schedule.app, name="schedule")
