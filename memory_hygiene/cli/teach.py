"""The `teach` command."""

from typing import TYPE_CHECKING, Annotated, cast, get_args

import typer

from memory_hygiene.cli import console, options
from memory_hygiene.errors import UsageError
from memory_hygiene.model import DestinationKind

if TYPE_CHECKING:
    from memory_hygiene.context import StoreContext
    from memory_hygiene.state.ledger import Lesson

_KINDS = (*(kind for kind in get_args(DestinationKind) if kind != "env"), "history")


def described(lesson: "Lesson") -> str:
    from memory_hygiene.report.words import PLACES

    treatment = "stay as they are" if lesson["to"] == "keep" else f"go to {PLACES[lesson['to']]}"
    return f"Entries like “{lesson['like']}” {treatment}."


def _list(contexts: "list[StoreContext]") -> None:
    from memory_hygiene.context import quoted

    lines = [f"{quoted(one.path)}: {described(lesson)}" for one in contexts for lesson in one.ledger().lessons]
    console.say(*lines or ["There are no lessons."])


def _learn(contexts: "list[StoreContext]", lesson: "Lesson") -> None:
    from memory_hygiene.analysis.lessons import is_like
    from memory_hygiene.context import quoted
    from memory_hygiene.merge import lessons

    studies = {context: context.study(context.load(), context.ledger()) for context in contexts}
    for study in studies.values():
        lessons.check_lesson(study, lesson)
    for context, study in studies.items():
        lessons.learn(context, lesson)
        count = sum(is_like(item.text, lesson["like"]) for item in study.items)
        console.say(f"{quoted(context.path)}: {described(lesson)} Entries that fit today: {count:,}.")
    if "*" not in lesson["like"]:
        console.tell("The pattern must fit a whole entry. Put * where any text may stand.")


def teach(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]", help="A store. Default: all that are configured or found.")
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="GLOB", help="The whole entry, in any case, with * for any text.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Such entries stay, and are not called stale.")] = False,
    to: Annotated[str | None, typer.Option(metavar="KIND", help=f"Propose a move to: {', '.join(_KINDS)}.")] = None,
    listed: Annotated[bool, typer.Option("--list", help="Print the lessons.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Drop the lesson with this GLOB.")] = False,
    host: options.HostOption = None,
    config: options.ConfigOption = None,
    state_dir: options.StateOption = None,
    now: options.NowOption = None,
) -> None:
    """Say how to treat a kind of entry, today and whenever the agent writes another.

    A lesson changes no memory by itself, and never silences a secret or poison.

    \b
    Examples:
      memory-hygiene teach --like "Standup:*" --to history
      memory-hygiene teach --like "*release calendar*" --keep ~/.hermes
      memory-hygiene teach --like "Standup:*" --forget
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.context import editable_contexts
    from memory_hygiene.merge import lessons

    if forget and like is None and paths:
        like, *paths = paths  # as in `teach --forget GLOB`
    if [keep, to is not None, listed, forget].count(True) != 1 or (like is None and not listed):
        raise UsageError("that is not one lesson", "Give --like GLOB with --keep, --to KIND or --forget; or --list.")
    if to is not None and to not in _KINDS:
        raise UsageError(f"{to!r} is no place for an entry", f"Choose one of {', '.join(_KINDS)}.")
    run = start(config, state_dir, now, host=host)
    named: list[str | None] = [*paths] if paths else [None]
    contexts = [one for path in named for one in editable_contexts(run, path) if one.editable]
    if like is None or listed:
        _list(contexts)
    elif not forget:
        _learn(contexts, cast("Lesson", {"like": like, "to": to or "keep"}))
    elif sum(lessons.forget(context, like) for context in contexts):
        console.say(f"Forgot the lesson on “{like}”.")
    else:
        raise UsageError("there is no lesson with that pattern", "`memory-hygiene teach --list` prints them.")
