"""Turns the shared options into a Run, and a PATH into the store that it means."""

from pathlib import Path
from typing import Any

from memory_hygiene.cli import console
from memory_hygiene.config import load_config
from memory_hygiene.context import Run, StoreContext, editable_contexts, moment, one_context, quoted

_KEYS = "123456789abcdefghijklmnop"


def start(
    config: Path | None,
    state_dir: Path | None,
    now: str | None,
    judge: str | None = None,
    judge_url: str | None = None,
    **flags: Any,
) -> Run:
    settings = load_config(config, judge={"base_url": judge_url} if judge_url else None, **flags)
    return Run(settings, state_dir, moment(now), judge, console.tell, console.progress)


def chosen_context(run: Run, path: str | None) -> StoreContext:
    """With several stores and a terminal, the owner is asked which."""
    contexts = editable_contexts(run, path)
    if len(contexts) == 1:
        return contexts[0]
    if not console.is_interactive() or len(contexts) > len(_KEYS):
        return one_context(run, path)
    from memory_hygiene.cli.keys import press

    console.say("Which store?")
    key = press({**{key: quoted(context.path) for key, context in zip(_KEYS, contexts, strict=False)}, "q": "quit"})
    if key == "q":
        raise SystemExit(0)
    return contexts[_KEYS.index(key)]
