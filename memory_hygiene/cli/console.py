"""Data goes to stdout, and messages and progress to stderr."""

import os
import shlex
import sys
import time
from typing import TextIO

from memory_hygiene.report.screen import PROGRAM, Screen
from memory_hygiene.text.inert import one_line, visible

_WIDEST = 110  # longer lines are hard to read
_QUIET_SECONDS = 0.7  # a short run shows no progress
_REDRAW_SECONDS = 0.1


class ClosedPipeError(Exception):
    """The reader has gone, as `head` does."""


def _columns(stream: TextIO) -> int:
    try:
        return os.get_terminal_size(stream.fileno()).columns or 80
    except (OSError, ValueError):
        return 80


def screen(stream: TextIO | None = None) -> Screen:
    stream = stream or sys.stdout
    capable = stream.isatty() and os.environ.get("TERM") != "dumb"
    colour = (capable or bool(os.environ.get("FORCE_COLOR"))) and not os.environ.get("NO_COLOR")
    program = os.environ.get("MEMORY_HYGIENE_COMMAND") or PROGRAM  # scripts/run puts nothing on the PATH
    return Screen(min(_columns(stream), _WIDEST) if stream.isatty() else None, colour, shlex.quote(program))


class _Progress:
    """One line on a terminal, which any other output wipes first."""

    def __init__(self) -> None:
        self.due, self.shown = time.monotonic() + _QUIET_SECONDS, False

    def __call__(self, text: str) -> None:
        if time.monotonic() >= self.due and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            print(f"\r\x1b[K{one_line(text, _columns(sys.stderr) - 1)}", end="", file=sys.stderr, flush=True)
            self.due, self.shown = time.monotonic() + _REDRAW_SECONDS, True

    def wipe(self) -> None:
        if self.shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self.shown = False


progress = _Progress()


def write(text: str, stream: TextIO | None = None) -> None:
    """For text that a report has made inert already."""
    progress.wipe()
    try:
        print(text, end="", file=stream or sys.stdout, flush=True)
    except BrokenPipeError:
        raise ClosedPipeError from None


def say(*lines: str) -> None:
    write("".join(f"{visible(line)}\n" for line in lines))


def tell(message: str) -> None:
    write(f"{visible(message)}\n", sys.stderr)


def complain(message: str) -> None:
    tell(f"memory-hygiene: {message}")


def is_interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
