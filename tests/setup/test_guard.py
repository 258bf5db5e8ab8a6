"""`setup --guard` adds one hook to a host's settings, and changes nothing else."""

import json

import json5
import pytest
import yaml

from tests.night.nights import SECRET
from tests.product import contents, hermes_home, run, write_files

YAML = [
    "",
    "# Mine\nmodel: local  # cheap\n",
    "hooks:\n  # Lint\n  post_tool_call:\n    - command: lint\nmodel: local\n",
    "hooks:\n  pre_tool_call:\n    # Scan\n    - command: scan\n      matcher: terminal\n\n# End\n",
    "hooks:\n    pre_tool_call:\n    - command: scan\n",
    "hooks: {pre_tool_call: [{command: scan}]}  # terse\n",
    "# Zoë\r\nmodel: local\r\n",
]
EMPTY_HOOKS = ["hooks: {}  # none\nmodel: local\n", "hooks:\nmodel: local", "hooks:\n  pre_tool_call: []\n", "hooks:"]
OTHER = {"matcher": "Bash", "hooks": [{"type": "command", "command": "scan"}]}
JSON = [
    "{}\n",
    json.dumps({"model": "opus 😀", "hooks": {"Stop": [OTHER]}}, indent=2),
    json.dumps({"hooks": {"PreToolUse": [OTHER]}}, indent="\t"),
    json.dumps({"env": {"GITHUB_TOKEN": SECRET}}, separators=(",", ":")),
    '{\n  // Mine\n  "url": "https://example.com/a", /* old */\n  "model": "opus"\n}\n',
]


def installed(store, file):
    """The file with the guard in it, after a second run has changed nothing."""
    shown = run("setup", "--guard", store, expect=0).out
    assert "\n+" in shown
    assert SECRET not in shown
    text = file.read_bytes()
    assert "already" in run("setup", "--guard", store, expect=0).out
    assert file.read_bytes() == text
    return text.decode()


@pytest.mark.parametrize("text", YAML + EMPTY_HOOKS)
def test_hermes(tmp_path, text):
    home = hermes_home(tmp_path, ["Likes tea."], files={"config.yaml": text})
    file, names = home / "config.yaml", contents(home).keys()
    new = installed(home, file)
    hook = yaml.safe_load(new)["hooks"]["pre_tool_call"][0]
    assert hook["matcher"] == "memory"
    assert " guard hermes " in hook["command"]
    assert new.count("#") == text.count("#")
    assert "accept" not in new
    assert contents(home).keys() == names
    run("setup", "--guard", "--remove", home, expect=0)
    assert file.read_bytes().decode() == text if text in YAML else "guard" not in file.read_text()


@pytest.mark.parametrize("text", JSON)
def test_claude_code(user_home, text):
    folder = write_files(user_home / ".claude", {"settings.json": text, "projects/-app/memory/MEMORY.md": "- Tea.\n"})
    file = folder / "settings.json"
    hook = json5.loads(installed(folder / "projects/-app/memory", file))["hooks"]["PreToolUse"][0]
    assert hook["matcher"] == "Write|Edit|MultiEdit"
    assert " guard claude-code " in hook["hooks"][0]["command"]
    run("setup", "--guard", "--remove", expect=0)
    assert file.read_text() == text


def test_claude_code_needs_no_memory_and_no_settings_yet(user_home):
    (user_home / ".claude").mkdir()
    run("setup", "--guard", "--host", "claude-code", expect=0)
    assert json.loads((user_home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"]


def test_only_our_hook_leaves_a_group_that_it_shares(user_home):
    ours = {"type": "command", "command": "memory-hygiene guard claude-code"}
    settings = {"hooks": {"PreToolUse": [{**OTHER, "hooks": [*OTHER["hooks"], ours]}]}}
    folder = write_files(user_home / ".claude", {"settings.json": json.dumps(settings)})
    run("setup", "--guard", "--remove", folder, expect=0)
    assert json.loads((folder / "settings.json").read_text()) == {"hooks": {"PreToolUse": [OTHER]}}


def test_a_new_state_folder_replaces_the_hook_through_a_link_and_keeps_the_mode(tmp_path):
    home, real = hermes_home(tmp_path / "home", ["Likes tea."]), tmp_path / "real.yaml"
    real.touch(0o640)
    (home / "config.yaml").symlink_to(real)
    for name in ("one", "two"):
        run("setup", "--guard", home, "--state-dir", tmp_path / name, expect=0)
    (hook,) = yaml.safe_load(real.read_text())["hooks"]["pre_tool_call"]
    assert hook["command"].endswith("two")
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("text", "flags", "code"),
    [("hooks: [", [], 2), ("hooks: off\n", [], 3), ("a: &x {b: []}\nhooks: *x\n", [], 3), ("a: 1\n", ["--dry-run"], 0)],
)
def test_nothing_is_written_on_a_dry_run_or_where_it_could_do_harm(tmp_path, text, flags, code):
    home = hermes_home(tmp_path, ["Likes tea."], files={"config.yaml": text})
    run("setup", "--guard", home, *flags, expect=code)
    assert (home / "config.yaml").read_text() == text
