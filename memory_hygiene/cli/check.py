"""The `check` command."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memory_hygiene.cli import console, options

if TYPE_CHECKING:
    from memory_hygiene.detect.compare import Difference

_STYLES = {"same": "good", "unsure": "warning", "differs": "error"}


class Format(StrEnum):
    text = "text"
    json = "json"


def _masked(before: str, after: str) -> tuple[str, str]:
    """A value has one placeholder on both sides, so that a changed secret shows as a change."""
    from memory_hygiene.detect.secrets.hits import PLACEHOLDER
    from memory_hygiene.detect.secrets.masking import Masked, mask

    values = [secret.value for text in (before, after) for secret in mask(text).secrets]
    names: dict[str, str] = {}

    def renamed(side: Masked) -> str:
        own = {one.placeholder: names.setdefault(one.value, f"[SECRET-{len(names) + 1}]") for one in side.secrets}
        return PLACEHOLDER.sub(lambda match: own.get(match[0], match[0]), side.text)

    return (renamed(mask(before, known=values)), renamed(mask(after, known=values))) if values else (before, after)


def _show(found: "list[Difference]", form: Format) -> None:
    from memory_hygiene.text.inert import one_line, to_json

    if form is Format.json:
        console.write("".join(f"{to_json(one._asdict(), None)}\n" for one in found))
        return
    screen = console.screen()
    for number, one in enumerate(found, 1):
        screen.add(f"{number:>3}  ", (f"{one.verdict:<9}", _STYLES[one.verdict]), one_line(one.reason), hang=14)
    console.write(screen.take())


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help='JSON lines of "before" and "after". - is stdin.')],
    form: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.text,
    judge: options.JudgeOption = None,
    judge_url: options.JudgeUrlOption = None,
    config: options.ConfigOption = None,
    state_dir: options.StateOption = None,
    now: options.NowOption = None,
) -> None:
    """Tell whether new wordings say what the old ones said: same, differs or unsure.

    The exit status is 1 if any differs.

    \b
    Examples:
      memory-hygiene check pairs.jsonl
      memory-hygiene check - --format json --judge agent:hermes
    """
    from memory_hygiene.cli.lines import read_lines
    from memory_hygiene.cli.start import start
    from memory_hygiene.detect.compare import difference

    run = start(config, state_dir, now, judge, judge_url)
    pairs = [_masked(*pair) for pair in read_lines(file, {"before": str, "after": str})]
    failure = None
    if judge:
        from memory_hygiene.context import find_contexts
        from memory_hygiene.judge import connect

        # A pair has no store, so `agent` means the one that all the owner's stores have.
        hosts = {context.host.name for context in find_contexts(run, ())[0]} if judge == "agent" else set()
        model = connect(judge, run.config.settings().judge, {}, run.progress, hosts.pop() if len(hosts) == 1 else None)
        found, failure = model.differences(pairs), model.failure
    else:
        found = [difference(*pair) for pair in pairs]
    _show(found, form)
    if failure:
        console.complain(f"the judge did not see everything: {failure}. The offline verdicts stand.")
    if any(one.verdict == "differs" for one in found):
        raise typer.Exit(1)
    if failure:
        raise typer.Exit(2)
