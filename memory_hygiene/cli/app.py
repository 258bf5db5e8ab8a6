"""The commands, and the options that may stand before any of them.

Each command imports what it needs when it runs, so that a nightly audit pays for nothing else.
"""

from collections.abc import Callable
from typing import Annotated

import typer

from memory_hygiene import __version__
from memory_hygiene.cli import (
    audit,
    check,
    console,
    inbox,
    morning,
    past,
    plans,
    protect,
    schedule,
    setup,
    standing,
    teach,
)
from memory_hygiene.cli.options import ConfigOption, StateOption

_COMMANDS: tuple[Callable[..., None], ...] = (
    audit.audit, morning.merge, inbox.inbox, inbox.answer, teach.teach,
    plans.plan, plans.apply, check.check, past.undo, past.recover, past.log, past.diff, past.find,
    past.restore, past.purge, standing.verify, standing.status, standing.explain, setup.setup,
    protect.pin, protect.guard,
)  # fmt: skip


def _version(asked: bool) -> None:
    if asked:
        console.say(f"memory-hygiene {__version__}")
        raise typer.Exit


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
      memory-hygiene inbox              the same decisions by number, for a chat
      memory-hygiene schedule install   audit every night

    Exit status: 0 done, 1 findings, 2 wrong call or unreadable store, 3 refused with nothing changed.
    """
    shared = {key: value for key, value in (("config", config), ("state_dir", state_dir)) if value}
    nested = dict.fromkeys(("install", "show", "remove"), shared) if context.invoked_subcommand == "schedule" else {}
    context.default_map = {context.invoked_subcommand or "": {**shared, **nested}}


def build_app(first_word: str | None) -> typer.Typer:
    """Typer inspects every command that it is given, so a call that begins with one gets that one alone."""
    app = typer.Typer(
        callback=root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    named = [command for command in _COMMANDS if command.__name__ == first_word]
    for command in named or _COMMANDS:
        app.command()(command)
    if not named:
        app.add_typer(schedule.app, name="schedule")
    return app
