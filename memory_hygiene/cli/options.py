"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from memory_hygiene.hosts import LOCAL_HOSTS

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
HostOption = Annotated[str | None, typer.Option("--host", metavar="HOST", help=f"One of {', '.join(LOCAL_HOSTS)}.")]
JudgeOption = Annotated[
    str | None,
    typer.Option(
        "--judge",
        metavar="JUDGE",
        help="Also ask a model: agent (your agent's own), agent:NAME, command:CMD, anthropic:MODEL or openai:MODEL.",
    ),
]
JudgeUrlOption = Annotated[
    str | None, typer.Option("--judge-url", metavar="URL", help="The judge's base URL, such as a local server's.")
]
MemoryLimitOption = Annotated[int | None, typer.Option(metavar="N", help="The ceiling of MEMORY.md.")]
UserLimitOption = Annotated[int | None, typer.Option(metavar="N", help="The ceiling of USER.md.")]
MaxEntriesOption = Annotated[int | None, typer.Option(metavar="N", help="Note a file with more entries. Default: 5.")]
MaxEntryCharsOption = Annotated[int | None, typer.Option(metavar="N", help="Flag a longer entry. Default: 400.")]
TargetOption = Annotated[int | None, typer.Option(metavar="PERCENT", help="Make room down to this fill. Default: 80.")]
DirectOption = Annotated[bool, typer.Option("--direct", help="Write the memory files, and not through the agent.")]
ViaAgentOption = Annotated[bool, typer.Option("--via-agent", help="Print the memory edits for the agent to make.")]
