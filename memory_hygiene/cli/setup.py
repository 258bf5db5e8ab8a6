"""The `setup` command."""

from pathlib import Path
from typing import Annotated

import typer

from memory_hygiene.cli.options import ConfigOption, HostOption, StateOption
from memory_hygiene.errors import RefusedError, UsageError


def _install_skills(path: str | None, host: str | None, force: bool, file: Path | None, state: Path | None) -> None:
    from memory_hygiene.config import load_config, state_root
    from memory_hygiene.setup.skill import find_targets, install_skill

    config = load_config(file)
    # The agent's shell may have another home folder, and must still share the nightly audit's history.
    options = ["--state-dir", str(state_root(state)), *(["--config", str(config.file)] if config.file else [])]
    refusals = []
    for target in find_targets(path, host, config):
        try:
            typer.echo(install_skill(target, options, force), err=True)
        except RefusedError as error:
            refusals.append(error)
    if refusals:
        raise RefusedError("; ".join(error.cause for error in refusals), refusals[0].remedy)


def setup(
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="With --skill: whose agent. Default: every agent found.")
    ] = None,
    skill: Annotated[bool, typer.Option("--skill", help="Install the agent's skill, and download nothing.")] = False,
    vocabulary: Annotated[
        Path | None, typer.Option("--vocabulary", metavar="FILE", help="Use this copy of o200k_base.tiktoken.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a skill that you edited, keeping a copy.")] = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
) -> None:
    """Fetch the vocabulary for exact token counts, or install the agent's skill.

    \b
    Examples:
      memory-hygiene setup
      memory-hygiene setup --vocabulary o200k_base.tiktoken
      memory-hygiene setup --skill ~/.hermes
    """
    if not skill and (path is not None or force or host):
        raise UsageError("PATH, --host and --force only apply to the skill", "Add --skill, or leave them out.")
    if vocabulary or not skill:
        from memory_hygiene.setup.vocabulary import install_vocabulary

        typer.echo(install_vocabulary(vocabulary), err=True)
    if skill:
        _install_skills(path, host, force, config, state_dir)
