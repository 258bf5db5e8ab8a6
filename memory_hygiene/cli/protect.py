"""The commands that keep a rule from being lost: `pin` and `guard`."""

from typing import TYPE_CHECKING, Annotated

import typer

from memory_hygiene.cli import console
from memory_hygiene.cli.options import ConfigOption, HostOption, NowOption, StateOption
from memory_hygiene.errors import UsageError
from memory_hygiene.text.inert import one_line

if TYPE_CHECKING:
    from memory_hygiene.context import StoreContext
    from memory_hygiene.state.ledger import Pin

_SHOWN = 5


def _candidates(context: "StoreContext", pins_only: bool) -> list[tuple["Pin", str]]:
    """Each entry or pin, with where it stands."""
    from memory_hygiene.analysis.pins import pin_of

    study = context.study(context.load(), context.ledger())
    own = (item for item in study.items if item.entry.file not in study.scanned)
    pins = study.ledger.pins if pins_only else [pin_of(study, item) for item in own]
    labels = {item.id: item.label for item in study.items}
    return [(pin, labels.get(pin["id"], f"{pin['file']} (changed or dropped)")) for pin in pins]


def _line(pin: "Pin", label: str) -> str:
    return f"{one_line(label, 120)}: {one_line(pin['text'], 400)}"


def _list(contexts: list["StoreContext"]) -> None:
    from memory_hygiene.context import quoted

    pinned = {one: _candidates(one, pins_only=True) for one in contexts if one.ledger().pins}
    for context, pins in pinned.items():
        console.say(*[f"{quoted(context.path)}:"] * (len(contexts) > 1), *(_line(*pin) for pin in pins))
    if not pinned:
        console.tell("Nothing is pinned.")


def _the_one(contexts: list["StoreContext"], text: str, pins_only: bool) -> tuple["StoreContext", "Pin", str]:
    """An entry that is exactly TEXT wins over those that only hold it. Errors do not quote TEXT: it may be a secret."""
    from memory_hygiene.detect.secrets.masking import mask
    from memory_hygiene.merge.departures import contains

    text = mask(text).text
    found = [
        (context, pin, label)
        for context in contexts
        for pin, label in _candidates(context, pins_only)
        if contains(pin["text"], text)
    ]
    found = [one for one in found if contains(text, one[1]["text"])] or found
    if not found and pins_only:
        raise UsageError("no pinned entry holds that text", "`memory-hygiene pin --list` shows them.")
    if not found:
        raise UsageError(
            "no entry holds that text", "Give its exact words. For a file beside memory, give that file as PATH."
        )
    if len({(context.path, pin["file"], pin["text"]) for context, pin, _ in found}) > 1:
        listed = "; ".join(one_line(label, 80) for _, _, label in found[:_SHOWN])
        raise UsageError(f"{len(found)} entries hold that text ({listed})", "Give more words, or name the store.")
    return found[0]


def pin(
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="Words that only this entry has.")] = None,
    path: Annotated[str | None, typer.Argument(metavar="[PATH]", help="A store. Default: all of them.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show the pins. It takes a PATH, and no TEXT.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the pin off.")] = False,
    host: HostOption = None,
    config: ConfigOption = None,
    state_dir: StateOption = None,
    now: NowOption = None,
) -> None:
    """Keep an entry as it is: no change to it is proposed, and any change is an error.

    \b
    Examples:
      memory-hygiene pin "force-push"
      memory-hygiene pin --list ~/.hermes
      memory-hygiene pin --remove "force-push"
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.context import editable_contexts
    from memory_hygiene.merge import pinning

    run = start(config, state_dir, now, host=host)
    if listing:
        if remove or path:
            raise UsageError("--list takes no TEXT and no --remove", "Write: memory-hygiene pin --list [PATH]")
        return _list(editable_contexts(run, text))
    if not text or not text.strip():
        raise UsageError("there is no text to look for", "Give a few words of the entry, or --list.")
    context, found, label = _the_one(editable_contexts(run, path), text, pins_only=remove)
    if remove:
        pinning.unpin(context, found["id"])
    elif (item := pinning.pin_entry(context, found["id"])).suspect or item.masked.secrets:
        console.tell("It holds a secret or possible poison. Audits will go on saying so, and propose no change.")
    return console.say(f"{'Unpinned' if remove else 'Pinned'} {_line(found, label)}")


def guard(
    host: Annotated[str, typer.Argument(metavar="HOST", help="hermes or claude-code.")],
    config: ConfigOption = None,
    state_dir: StateOption = None,
) -> None:
    """A host's hook: refuse a write that adds a secret or poison, or changes a pinned entry.

    It reads the host's JSON on stdin, and prints a refusal or nothing. `setup --guard` installs it.

    \b
    Example:
      memory-hygiene guard hermes < call.json
    """
    from memory_hygiene.guard import HOOKS, run_hook

    if host not in HOOKS:
        raise UsageError(f"there is no guard for {one_line(host, 40)!r}", f"Give {' or '.join(HOOKS)}.")
    run_hook(host, state_dir)
