"""`audit` with no arguments, on a machine with several agents."""

import os
import subprocess
import sys

import pytest

from tests.hosts.helper import audited, example
from tests.product import run, write_files

AGENTS = {
    ".hermes": ("hermes", "."),
    ".hermes/profiles/work": ("hermes", "."),
    ".openclaw": ("openclaw", "workspace"),
    ".claude/projects/-work-tram": ("claude-code", "memory"),
}


@pytest.fixture
def machine(user_home):
    """Each store's host, by its path."""
    return {str((example(host, user_home / at) / inner).resolve()): host for at, (host, inner) in AGENTS.items()}


def hosts_of(result):
    return {store["path"]: store["host"] for store in result.json["stores"]}


def lock(monkeypatch, folder):
    """What mode 000 does to anyone but root, who may be running the tests."""

    def guarded(function, itself):
        def call(path, *args, **options):
            if str(path).startswith(f"{folder}/") or (itself and str(path) == str(folder)):
                raise PermissionError(13, "Permission denied", str(path))
            return function(path, *args, **options)

        return call

    for name in ("open", "listdir", "scandir", "stat", "lstat"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name), "stat" not in name))


def test_every_agent_is_found(machine):
    assert hosts_of(run("audit", "--format", "json", expect=1)) == machine
    assert set(hosts_of(run("audit", "--host", "claude-code", "--format", "json")).values()) == {"claude-code"}


def test_an_unreadable_store_is_named_and_does_not_stop_the_others(machine, user_home):
    (user_home / ".claude/projects/-work-bad/memory/MEMORY.md").mkdir(parents=True)
    result = run("audit", "--format", "json", expect=2)
    assert hosts_of(result) == machine
    assert "-work-bad/memory/MEMORY.md" in result.err


@pytest.mark.parametrize(
    "folder", [".claude", ".claude/projects", ".claude/projects/-work-tram", ".openclaw", ".openclaw/workspace"]
)
def test_a_folder_that_is_closed_to_us_is_not_passed_over(machine, user_home, monkeypatch, folder):
    closed = user_home.resolve() / folder
    with monkeypatch.context() as patch:
        lock(patch, closed)
        result = run("audit", "--format", "json", expect=2)
    assert hosts_of(result) == {path: host for path, host in machine.items() if not path.startswith(str(closed))}
    assert str(closed) in result.err


def test_broken_settings_that_may_hide_a_workspace_are_named(user_home):
    example("hermes", user_home / ".hermes")
    write_files(user_home, {".openclaw/openclaw.json": "{agents: "})
    result = run("audit", "--format", "json", expect=2)
    assert list(hosts_of(result).values()) == ["hermes"]
    assert "openclaw.json is not valid JSON5" in result.err


def test_a_machine_with_hermes_alone_imports_no_other_parser_and_no_sdk(user_home):
    example("hermes", user_home / ".hermes")
    command = [sys.executable, "-v", "-m", "memory_hygiene", "audit", "--no-save"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split("'")[1].removeprefix("memory_hygiene.") for line in lines if line.startswith("import '")}
    assert "stores.hermes.host" in imported
    assert not imported & {"stores.markdown.blocks", "stores.export", "judge", "json5", "anthropic", "openai"}


@pytest.mark.parametrize(
    ("project", "sign", "host"),
    [
        ("copy/projects/app", "copy/settings.json", "claude-code"),
        ("copy/projects/app", "copy/projects/app/0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f.jsonl", "claude-code"),
        (".claude-work/projects/app", "other", "claude-code"),
        ("copy/projects/C--code-app", "other", "claude-code"),
        ("copy/projects/app", "copy/projects/app/settings.json", "markdown"),
    ],
)
def test_a_free_form_index_is_told_by_what_lies_around_it(tmp_path, project, sign, host):
    write_files(tmp_path, {f"{project}/memory/MEMORY.md": "- Use tabs.\n", sign: "{}"})
    for path in (tmp_path / project / "memory", (tmp_path / project).parents[1]):
        assert audited(path)["host"] == host
