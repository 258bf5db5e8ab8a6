"""The commands that look back, or go back: `undo`, `recover`, `log`, `diff`, `find`, `restore` and `purge`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memory_hygiene.cli import console
from memory_hygiene.cli.options import (
    ConfigOption,
    DirectOption,
    HostOption,
    NowOption,
    PathArgument,
    StateOption,
    ViaAgentOption,
)

if TYPE_CHECKING:
    from memory_hygiene.analysis.study import Study
    from memory_hygiene.context import StoreContext
    from memory_hygiene.history.purge import Everywhere, Purge

MergeOption = Annotated[
    str | None, typer.Option("--merge", metavar="ID", help="A merge from `log`. Default: the last.")
]


def _context(
    path: str | None, host: str | None, config: Path | None, state: Path | None, now: str | None
) -> "StoreContext":
    from memory_hygiene.cli.start import chosen_context, start

    return chosen_context(start(config, state, now, host=host), path)


def _show(headline: str, before: "Study", after: "Study", changes: bool, done: bool = True) -> None:
    from memory_hygiene.cli.outcome import show_fill
    from memory_hygiene.report.changes import show_diff

    screen = console.screen()
    screen.add((headline, "bold"))
    if changes:
        show_diff(screen, before.snapshot_against(after), after.snapshot_against(before))
    show_fill(screen, before, after, done)
    console.write(screen.take())


def _hand_over(context: "StoreContext", edits: str, then: str = "") -> None:
    said = ("Memory is unchanged. Give the agent these edits.", context.editable.advice_on_edits, then)
    console.tell(" ".join(filter(None, said)))
    console.write(edits.rstrip("\n") + "\n")


def undo(
    path: PathArgument = None,
    merge_id: MergeOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    direct: DirectOption = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Reverse a merge, and keep what the agent has written since.

    \b
    Examples:
      memory-hygiene undo
      memory-hygiene undo ~/.hermes --merge 2026-12-25-1 --yes
    """
    from memory_hygiene.cli.keys import confirm
    from memory_hygiene.context import quoted
    from memory_hygiene.history import undo as reversing
    from memory_hygiene.merge import bookkeeping

    context = _context(path, host, config, state_dir, now)
    if not yes:
        bookkeeping.settle(context)
        preview = reversing.preview(context, merge_id)
        merge_id = preview.merge["id"]
        _show(f"Undoing merge {merge_id} would do this:", preview.before, preview.after, changes=True, done=False)
        if not confirm("undo it", "Add --yes."):
            return
    undone = reversing.undo(context, merge_id, direct)
    if undone.agent_edits:
        again = f"memory-hygiene undo {context.arguments} --merge {undone.merge['id']}"
        _hand_over(context, undone.agent_edits, f"When it has made them, finish with: {again}")
        return
    _show(f"Merge {undone.merge['id']} is undone.", undone.before, undone.after, changes=False)
    for note in undone.notes_left:
        console.say(f"The moved text also stays in {quoted(str(note))}, because the agent has written there since.")


def recover(
    path: PathArgument = None,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Finish or roll back an interrupted merge.

    \b
    Example:
      memory-hygiene recover ~/.hermes
    """
    from memory_hygiene.merge import bookkeeping

    context = _context(path, host, config, state_dir, now)
    with context.folder.lock(context.settings.lock_timeout):
        news = bookkeeping.recover(context)
    console.say(news or "No merge was interrupted.")


def log(
    path: PathArgument = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N", help="How many commits.")] = 30,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """List the merges, and the nights on which memory had changed.

    \b
    Example:
      memory-hygiene log ~/.hermes -n 5
    """
    from memory_hygiene.report.changes import show_log
    from memory_hygiene.stores.base import EditableHost

    context = _context(path, host, config, state_dir, now)
    screen, commits = console.screen(), context.history.log(limit)
    show_log(screen, commits)
    console.write(screen.take())
    if not commits:
        kept = isinstance(context.host, EditableHost)
        console.tell("There is no history yet. An audit starts it." if kept else "This kind of store has no history.")


def diff(
    path: PathArgument = None,
    merge_id: MergeOption = None,
    commit: Annotated[str | None, typer.Option(metavar="ID", help="A commit from `log`, such as a night's.")] = None,
    live: Annotated[bool, typer.Option("--live", help="What has changed since the last commit.")] = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Show memory before and after a merge or a night.

    \b
    Examples:
      memory-hygiene diff
      memory-hygiene diff ~/.hermes --live
    """
    from memory_hygiene.history.versions import compared
    from memory_hygiene.report.changes import show_diff

    title, before, after = compared(_context(path, host, config, state_dir, now), merge_id, commit, live)
    screen = console.screen()
    screen.add((title, "bold"))
    if not show_diff(screen, before, after):
        screen.add("No memory file differs.")
    console.write(screen.take())


def find(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A few words of it, in any case.")],
    path: PathArgument = None,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Say where a text is, or where it went and when. Exit 1 if it is nowhere.

    A secret is found too, and is shown masked.

    \b
    Example:
      memory-hygiene find "force-push"
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.context import editable_contexts, quoted
    from memory_hygiene.errors import UsageError
    from memory_hygiene.history import find as finding

    if not text.strip():
        raise UsageError("there is no text to find", "Give a few words of the entry.")
    contexts, found = editable_contexts(start(config, state_dir, now, host=host), path), False
    for context in contexts:
        if lines := finding.find(context, text):
            console.say(*[f"{quoted(context.path)}:"] * (len(contexts) > 1), *lines)
            found = True
    if not found:
        console.tell("That text is neither in memory, nor beside it, nor in the history.")
        raise typer.Exit(1)


def restore(
    path: PathArgument = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", metavar="ID", help="From `find`, or a `vanished` finding.")
    ] = None,
    text: Annotated[str | None, typer.Option("--text", help="Words that only this entry had.")] = None,
    direct: DirectOption = False,
    via_agent: ViaAgentOption = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Bring an entry back from the history. `undo` reverses this too.

    \b
    Examples:
      memory-hygiene restore --text "force-push"
      memory-hygiene restore ~/.hermes --id 3fa9c1d2e4b5a6f7
    """
    from memory_hygiene.history import restore as restoring

    context = _context(path, host, config, state_dir, now)
    restored = restoring.restore(context, ids or [], text, direct, via_agent)
    if restored.agent_edits is None:
        _show("Restored.", restored.before, restored.after, changes=True)
    else:
        _hand_over(context, restored.agent_edits)


def _show_purge(done: "Purge", store: str = "") -> None:
    from memory_hygiene.report.words import counted

    counts = counted(done.history, "commit"), counted(done.reports, "report"), counted(len(done.journals), "journal")
    console.say(f"Purged from {counts[0]}, {counts[1]} and {counts[2]}{store and f' of {store}'}.")
    if done.journals:
        console.say(f"These merges can no longer be undone: {', '.join(done.journals)}.")
    if done.still_in:
        console.say(f"It is still in {', '.join(done.still_in)}, and masked from now on. `merge` moves it to .env.")


def _show_everywhere(done: "Everywhere") -> None:
    from memory_hygiene.context import quoted
    from memory_hygiene.report.words import counted

    for store, one in done.purged.items():
        if one.history or one.reports or one.journals or one.still_in:
            _show_purge(one, quoted(store))
    console.say(f"Went through the history of {counted(len(done.purged), 'store')}.")
    for problem in done.problems:
        console.tell(problem)
    if done.traces.unsearched:
        console.say("These are compressed or unreadable, and may hold it:")
        console.say(*(f"  {quoted(path)}" for path in done.traces.unsearched))
    if done.traces.holding:
        console.say("It still stands in these files, which were not changed. Rotate it, then edit or delete them:")
        console.say(*(f"  {quoted(path)}" for path in done.traces.holding))
    else:
        console.say("It stands in no file that could be searched.")


def _secret_from_stdin() -> str | None:
    from getpass import getpass

    if sys.stdin and sys.stdin.isatty():
        value = getpass("The secret (not shown), or Enter for what the detector finds: ")
    else:
        value = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if sys.stdin else ""
    return value.strip() or None


def purge(
    path: PathArgument = None,
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help="Purge every store, and list the files that still hold it.")
    ] = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Take a secret out of the history, reports and journals.

    It takes the value from stdin, and asks for it on a terminal. With no value, it removes what today's detector
    finds. A merge whose journal held the secret can no longer be undone.

    \b
    Examples:
      memory-hygiene purge ~/.hermes
      pass show staging/db | memory-hygiene purge --everywhere
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.errors import UsageError
    from memory_hygiene.history import purge as purging

    if everywhere:
        if path is not None:
            raise UsageError("--everywhere takes no path", "Give one of the two.")
        result = purging.purge_everywhere(start(config, state_dir, now, host=host), _secret_from_stdin())
        _show_everywhere(result)
        raise typer.Exit(2 if result.problems else 0)
    done = purging.purge(_context(path, host, config, state_dir, now), _secret_from_stdin())
    _show_purge(done)
    if done.copies:
        console.say(f"These hold it too, and are yours to edit: {', '.join(done.copies)}.")
