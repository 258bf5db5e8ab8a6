"""How the command behaves as a process: its streams, its locale, its help and its last resort."""

import os
import subprocess
import sys

import pexpect
import pytest

import memory_hygiene
from memory_hygiene.cli import main
from tests.product import COMMAND, hermes_home, run

EVENT = "Migrated the café wiki to the new server on 2026-03-02."
COMMANDS = [
    "audit", "merge", "plan", "apply", "undo", "recover", "log", "diff", "find", "restore", "purge", "verify", "status",
    "explain", "setup", "schedule install", "schedule show", "schedule remove",
]  # fmt: skip


@pytest.fixture
def home(tmp_path):
    return hermes_home(tmp_path / "home", [EVENT])


def test_version():
    assert run("--version", now=None, expect=0).out == f"memory-hygiene {memory_hygiene.__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    assert f"\n    memory-hygiene {command}" in run(*command.split(), "--help", now=None, expect=0).out


def test_the_shell_completes_commands():
    asked = {"_MEMORY_HYGIENE_COMPLETE": "complete_bash", "COMP_WORDS": "memory-hygiene re", "COMP_CWORD": "1"}
    assert subprocess.check_output(COMMAND, env={**os.environ, **asked}, text=True).split() == ["recover", "restore"]


def test_a_closed_pipe_ends_quietly(home):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "audit", home], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_output_is_utf8_in_the_c_locale(home):
    bare = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "café" in subprocess.check_output([*COMMAND, "audit", home], env=bare).decode()


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_on_a_terminal(home, variables, coloured):
    environment = {**os.environ, "TERM": "xterm", **variables}
    shown = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "audit", str(home)], env=environment).read()
    assert b"date-stamp" in shown
    assert (b"\x1b[0m" in shown) == coloured


def test_a_bug_quotes_no_memory_and_shows_no_traceback(home, monkeypatch, capsys):
    def broken(*_):
        raise KeyError(EVENT)

    monkeypatch.setattr("memory_hygiene.night.audit.run_rules", broken)
    with pytest.raises(SystemExit) as stop:
        main(["audit", str(home)])
    said = capsys.readouterr().err
    assert (stop.value.code, said.count("\n")) == (2, 1)
    assert "KeyError" in said
    assert "wiki" not in said


def test_an_unchanged_night_loads_nothing_heavy(home):
    run("audit", home, expect=0)
    listed = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "audit", home], capture_output=True)
    loaded = {line.rpartition("|")[2].strip() for line in listed.stderr.decode().splitlines()}
    assert "typer" in loaded
    assert not loaded & {
        "git",
        "jinja2",
        "tiktoken",
        "markdown_it",
        "anthropic",
        "openai",
        "rich",
        "charset_normalizer",
    }
