"""The `setup` command."""

from pathlib import Path
from typing import Annotated

import typer

from memory_hygiene.cli import console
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


def _set_guards(
    path: str | None, host: str | None, remove: bool, dry_run: bool, file: Path | None, state: Path | None
) -> None:
    from memory_hygiene.config import load_config, state_root
    from memory_hygiene.setup.agents import find_agents
    from memory_hygiene.setup.guard import HOOKS, hook_command, set_hook

    agents = [agent for agent in find_agents(path, host, load_config(file)) if agent.host in HOOKS]
    if not agents:
        cause = f"found no Hermes or Claude Code {f'in {path}' if path else 'on this machine'}"
        raise UsageError(cause, "Name a Hermes home or a Claude Code memory folder. Other hosts have no guard.")
    for agent in agents:
        command = None if remove else hook_command(agent.host, state_root(state))
        console.say(*set_hook(agent.host, agent.folder, command, dry_run))


def setup(
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="Whose agent. Default: every agent found.")
    ] = None,
    skill: Annotated[bool, typer.Option("--skill", help="Install the agent's skill, and download nothing.")] = False,
    guard: Annotated[bool, typer.Option("--guard", help="Add the guard to the agent's hooks.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="With --guard: take it out again.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --guard: only show the change.")] = False,
    vocabulary: Annotated[
        Path | None, typer.Option("--vocabulary", metavar="FILE", help="Use this copy of o200k_base.tiktoken.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a skill that you edited, keeping a copy.")] = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
) -> None:
    """Fetch the vocabulary for exact token counts, or install the agent's skill or guard.

    \b
    Examples:
      memory-hygiene setup
      memory-hygiene setup --vocabulary o200k_base.tiktoken
      memory-hygiene setup --skill ~/.hermes
      memory-hygiene setup --guard
    """
    if not skill and (force or (not guard and (path is not None or host))):
        raise UsageError("PATH, --host and --force only apply to the skill", "Add --skill, or leave them out.")
    if (remove or dry_run) and (skill or vocabulary or not guard):
        raise UsageError("--remove and --dry-run only apply to the guard", "Give --guard, and nothing else to set up.")
    if guard:
        _set_guards(path, host, remove, dry_run, config, state_dir)
    if vocabulary or not (skill or guard):
        from memory_hygiene.setup.vocabulary import install_vocabulary

        typer.echo(install_vocabulary(vocabulary), err=True)
    if skill:
        _install_skills(path, host, force, config, state_dir)
