"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

PathsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="Stores. Default: the configured ones, else all on this machine."),
]
PathArgument = Annotated[
    str | None, typer.Argument(metavar="[PATH]", help="A store. Default: the only one configured or found.")
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Settings in TOML. Also $MEMORY_HYGIENE_CONFIG.")
]
StateOption = Annotated[
    Path | None,
    typer.Option("--state-dir", metavar="DIR", help="Reports, history and journal. Also $MEMORY_HYGIENE_STATE_DIR."),
]
NowOption = Annotated[str | None, typer.Option("--now", metavar="YYYY-MM-DD", help="Use this date as today.")]
HostOption = Annotated[
    str | None, typer.Option("--host", metavar="HOST", help="hermes, claude-code, openclaw, markdown or export.")
]
