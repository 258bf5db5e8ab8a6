"""Turns the shared options into a Run, and a PATH into the store that it means."""

from pathlib import Path
from typing import Any

from memory_hygiene.cli import console
from memory_hygiene.config import load_config
from memory_hygiene.place import Place, Run, editable_places, moment, one_place, quoted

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


def chosen_place(run: Run, path: str | None) -> Place:
    """With several stores and a terminal, the owner is asked which."""
    places = editable_places(run, path)
    if len(places) == 1:
        return places[0]
    if not console.is_interactive() or len(places) > len(_KEYS):
        return one_place(run, path)
    from memory_hygiene.cli.keys import press

    console.say("Which store?")
    key = press({**{key: quoted(place.path) for key, place in zip(_KEYS, places, strict=False)}, "q": "quit"})
    if key == "q":
        raise SystemExit(0)
    return places[_KEYS.index(key)]
