"""Drives the product through its command line, in this process, and builds the homes to drive it on."""

import io
import json
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from memory_hygiene.cli import main

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "memory_hygiene"]  # for a test that needs a process of its own
TODAY = "2026-12-25"
DELIMITER = "\n§\n"
_CLOCKLESS = ("explain", "guard", "schedule", "setup")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*args, now=TODAY, stdin="", expect=None):
    """`expect` is the exit status, or a tuple of the allowed ones."""
    args = [*map(str, args), *(["--now", now] if now and args[0] not in _CLOCKLESS else [])]
    out, err = io.StringIO(), io.StringIO()
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        mock.patch.dict(os.environ, MEMORY_HYGIENE_DEBUG="1"),
    ):
        try:
            main(args)
        except SystemExit as stop:
            result = Result(stop.code or 0, out.getvalue(), err.getvalue())
    assert expect is None or result.code in (expect if isinstance(expect, tuple) else (expect,)), result
    return result


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def hermes_home(root, memory=(), user=(), files=None):
    own = {f"memories/{name}": DELIMITER.join(texts) for name, texts in (("MEMORY.md", memory), ("USER.md", user))}
    return write_files(root, {**own, **(files or {})})


def entries(home, name="MEMORY.md"):
    return [text for text in (home / "memories" / name).read_text("utf-8").split(DELIMITER) if text]


def contents(root):
    """Every file's bytes, and None for a folder. Hermes's lock files are left out: nobody may delete those."""
    paths = (path for path in sorted(root.rglob("*")) if not path.name.endswith(".md.lock"))
    return {str(path.relative_to(root)): None if path.is_dir() else path.read_bytes() for path in paths}


def findings(store, *args, now=TODAY):
    return run("audit", store, "--format", "json", *args, now=now, expect=(0, 1)).json["stores"][0]["findings"]


def flagged(store, *args, now=TODAY):
    """The rules above a note."""
    return {one["rule"] for one in findings(store, *args, now=now) if one["severity"] != "note"}


def make_plan(store, *args, now=TODAY):
    """The plan's file, beside the store, and its data."""
    file = Path(store).parent / "plan.json"
    run("plan", store, "--out", file, *args, now=now, expect=0)
    return file, json.loads(file.read_text("utf-8"))


def merge_all(store, *args, now=TODAY):
    return run("apply", make_plan(store, now=now)[0], "--yes", "--direct", *args, now=now, expect=0)


def merge_offered(store, *args, now=TODAY):
    """Approves every change that is offered, recommended or not."""
    file, plan = make_plan(store, now=now)
    ids = ",".join(one["id"] for one in plan["proposals"] if one["action"] != "KEEP")
    return run("apply", file, "--approve", ids, "--direct", *args, now=now, expect=0)
