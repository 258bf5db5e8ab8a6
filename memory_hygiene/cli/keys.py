"""Asks the owner: one key, or a text to edit."""

import os
import shlex
import subprocess
import sys
import tempfile
import termios
import tty
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from memory_hygiene.cli import console
from memory_hygiene.errors import UsageError
from memory_hygiene.report.screen import Segment
from memory_hygiene.text.inert import visible

_BREAK = " ¶ "


def _menu(choices: Mapping[str, str]) -> str:
    """Lines break only between choices."""
    screen = console.screen()
    rows: list[list[Segment]] = [[]]
    for key, meaning in choices.items():
        choice = [(f"[{key}]", "key"), (f" {meaning}  ", "")]
        if sum(len(text) for text, _ in (*rows[-1], *choice)) - 2 > (screen.width or 80):
            rows.append([])
        rows[-1] += choice
    for row in rows:
        screen.add(*row, wrap=False)
    return screen.take()


def press(choices: Mapping[str, str], digits: Mapping[str, str] | None = None) -> str:
    """Wait for one of these keys. Enter, an arrow, a paste and whatever was typed ahead choose nothing.

    The `digits` share one place in the menu.
    """
    menu = _menu({**({f"1-{len(digits)}": digits["1"]} if digits else {}), **choices})
    choices = {**choices, **(digits or {})}
    descriptor = sys.stdin.fileno()
    saved = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor, termios.TCSAFLUSH)
        console.write(f"{menu}> ")
        while (key := os.read(descriptor, 1024).decode("utf-8", "replace").lower()) not in choices:
            if key in ("", "\x04"):
                raise KeyboardInterrupt
    except KeyboardInterrupt:
        console.write("\n")
        raise
    finally:
        with suppress(termios.error):  # the terminal may have closed
            termios.tcsetattr(descriptor, termios.TCSADRAIN, saved)
    console.say(choices[key])
    return key


def confirm(action: str, remedy: str) -> bool:
    if not console.is_interactive():
        raise UsageError("there is no terminal to ask in, so nothing was changed", remedy)
    return press({"y": action, "n": "leave it"}) == "y"


def edit_line(prompt: str, text: str) -> str:
    """An empty answer keeps the text, since some line editors cannot start with one."""
    import readline

    shown = visible(text).replace("\n", _BREAK)
    readline.set_startup_hook(lambda: readline.insert_text(shown))
    try:
        answer = input(prompt).strip()
    except EOFError:
        answer = ""
    finally:
        readline.set_startup_hook()
    if answer in ("", shown):
        return text
    return answer.replace(_BREAK, "\n") if "\n" in text else answer


def edit_text(text: str) -> str:
    """In $VISUAL or $EDITOR if there is one, else on the spot. `text` is masked, so a file may hold it."""
    if editor := os.environ.get("VISUAL") or os.environ.get("EDITOR"):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "entry.md")
            file.write_text(f"{text}\n", "utf-8")
            try:
                failed = subprocess.run([*shlex.split(editor), file], check=False).returncode
                return text if failed else file.read_text("utf-8-sig").strip()
            except (OSError, ValueError):
                console.tell(f"Could not edit with {editor}.")
    return edit_line("Text: ", text)
