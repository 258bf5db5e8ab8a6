"""Draws the README's terminal pictures from real runs on examples/hermes. It needs the dev extra."""

import io
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import pexpect
from rich.console import Console
from rich.text import Text

ROOT = Path(__file__).parent.parent
COLUMNS = 88


def start(home: str, command: str) -> pexpect.spawn:
    arguments = ["-m", "memory_hygiene", command, "--now", "2026-12-25"]
    environment = {"HOME": home, "PATH": os.environ["PATH"], "TERM": "xterm", "PYTHONPATH": str(ROOT)}
    return pexpect.spawn(sys.executable, arguments, env=environment, dimensions=(50, COLUMNS), encoding="utf-8")


def draw(name: str, title: str, output: str) -> None:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    output = re.sub(r"(?s)\A.*\x1b\[K", "", output)  # the progress line
    console.print(Text.from_ansi(output.strip()), overflow="fold")
    picture = re.sub(r"(?s)@font-face \{.*?\}", "", console.export_svg(title=title, unique_id=name))
    (ROOT / "docs/pictures" / f"{name}.svg").write_text(picture, "utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = os.path.join(os.path.realpath(scratch), "maren")
        shutil.copytree(ROOT / "examples/hermes", Path(home, ".hermes"))
        draw("audit", "memory-hygiene audit", start(home, "audit").read().replace("\r", ""))
        walk = start(home, "merge")
        walk.expect_exact("\n> ")
        draw("merge", "memory-hygiene merge", walk.before.replace("\r", "").rpartition("to make.\n")[2])
        walk.close(force=True)


if __name__ == "__main__":
    main()
