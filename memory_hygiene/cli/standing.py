"""The `verify`, `status` and `explain` commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from memory_hygiene.cli import console
from memory_hygiene.cli.options import ConfigOption, HostOption, NowOption, PathsArgument, StateOption
from memory_hygiene.errors import HygieneError, UsageError

if TYPE_CHECKING:
    from memory_hygiene.context import Run, StoreContext


def _for_each(run: "Run", paths: list[str] | None, action: Callable[["StoreContext", bool], int]) -> None:
    """One store that cannot be read does not hide the others. `action` is told whether there are several."""
    from memory_hygiene.context import find_contexts

    contexts, problems = find_contexts(run, paths or [])
    worst = 0
    for context in contexts:
        try:
            if not context.host.remote:
                worst = max(worst, action(context, len(contexts) > 1))
            else:
                console.say(f"{context.path}: a remote store, which only `audit` reads")
        except HygieneError as error:
            problems.append(str(error))
    for problem in problems:
        console.complain(problem)
    raise typer.Exit(2 if problems else worst)


def verify(
    paths: PathsArgument = None,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Say whether the last merge held. Exit 1 if it did not.

    \b
    Example:
      memory-hygiene verify ~/.hermes
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.night import verify as verifying

    def action(context: "StoreContext", several: bool) -> int:
        verdict = verifying.verify(context)
        console.say(f"{context.path}: " * several + verdict.lines[0], *(f"  {line}" for line in verdict.lines[1:]))
        return int(verdict.failed)

    _for_each(start(config, state_dir, now, host=host), paths, action)


def status(
    paths: PathsArgument = None,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Give one line for each store: fill, trend, open findings and last audit.

    \b
    Example:
      memory-hygiene status
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.night.verify import status_line

    def action(context: "StoreContext", several: bool) -> int:
        console.say(status_line(context))
        return 0

    _for_each(start(config, state_dir, now, host=host), paths, action)


def explain(
    rule: Annotated[str | None, typer.Argument(metavar="[RULE]", help="Default: list every rule.")] = None,
    text: Annotated[str | None, typer.Option(help="Show how this text is judged, step by step.")] = None,
    now: NowOption = None,
) -> None:
    """Print a rule's manual with examples, or how a text is judged.

    \b
    Examples:
      memory-hygiene explain near-ceiling
      memory-hygiene explain --text "Drafts under review are in docs/review."
    """
    from memory_hygiene.report import manual

    if text is not None:
        from memory_hygiene.context import moment
        from memory_hygiene.report.trace import render_trace

        if rule or not text.strip():
            raise UsageError("explain takes a rule or a text", 'Write `explain RULE` or `explain --text "..."`.')
        console.write(render_trace(text, moment(now).date(), console.screen()))
        return
    console.write(manual.render_rule(rule, console.screen()) if rule else manual.render_index(console.screen()))
