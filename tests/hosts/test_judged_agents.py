"""`--judge agent` and `command:`. `hermes` and `openclaw` are the real programs; `claude` and `codex` are stand-ins."""

import json
import os
import re
import sys

import pytest

from tests.hosts.helper import proposal_for
from tests.hosts.test_judged_plan import EVENT, FACT, RULE, TIGHT, WORDY, full
from tests.judge.helper import token
from tests.product import contents, make_plan, run, write_files
from tests.servers.base import Reply, Server, error
from tests.servers.judge import edit

EDITS = {"edits": [edit(1, "shorten", text=TIGHT)]}
CHECKS = {"checks": [{"id": "1", "reason": "ok", "verdict": "Same"}]}
STAND_IN = """
import json, os, sys
call = {"argv": sys.argv[1:], "stdin": sys.stdin.read(), "folder": os.listdir()}
if "--output-schema" in sys.argv:
    call["schema"] = json.load(open(sys.argv[sys.argv.index("--output-schema") + 1]))
print(json.dumps(call), file=open(os.path.expanduser("~/calls"), "a"))
answer = CHECKS if '"before"' in call["stdin"] else EDITS
"""


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The environment is bare, and its PATH has only what a test puts there."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in set(os.environ) - {"HOME", "MEMORY_HYGIENE_STATE_DIR"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def home(tmp_path):
    return full(tmp_path / "home", [WORDY, RULE])


def stand_in(folder, name, ending):
    (folder / name).write_text(f"#!{sys.executable}\nEDITS, CHECKS = {EDITS}, {CHECKS}{STAND_IN}{ending}\n")
    (folder / name).chmod(0o755)


def calls(user_home):
    return [json.loads(line) for line in (user_home / "calls").read_text().splitlines()]


def drafted(store, *args):
    proposal = proposal_for(make_plan(store, "--judge", *args)[1], 1)
    assert (proposal["after"], proposal["verdict"]) == (TIGHT, "same")
    return proposal["author"]


def test_a_command_gets_the_whole_prompt_on_stdin_with_no_shell_and_may_chat(home, programs, user_home):
    stand_in(programs, "model", r'print("Sure {thing}!\n```json\n" + json.dumps(answer) + "\n```\nAnything else?")')
    assert drafted(home, "command:model '$HOME; x' --key=private") == "command:model"
    first, _ = calls(user_home)
    assert first["argv"] == ["$HOME; x", "--key=private"]
    assert all(words in first["stdin"] for words in ('{"edits": [', WORDY, RULE))


def test_claude_runs_with_no_tools_memory_or_session(home, programs, user_home):
    stand_in(programs, "claude", 'print(json.dumps({"is_error": False, "structured_output": answer}))')
    assert drafted(home, "agent:claude") == "agent:claude"
    call = calls(user_home)[0]
    flags = ["-p", "--safe-mode", "--tools", "", "--disallowedTools", "mcp__*", "--no-session-persistence"]
    assert (call["argv"][:7], call["folder"]) == (flags, [])
    assert call["argv"][-4:-1] == ["--output-format", "json", "--json-schema"]
    assert WORDY in call["stdin"] and WORDY not in str(call["argv"])


def test_codex_runs_with_no_shell_memory_hooks_or_transcript(home, programs, user_home):
    stand_in(programs, "codex", "print(json.dumps(answer))")
    drafted(home, "agent:codex")
    call = calls(user_home)[0]
    assert call["argv"][:6] == ["exec", "-", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]
    assert {"features.shell_tool=false", "features.hooks=false", "memories.use_memories=false"} < set(call["argv"])
    assert (call["schema"]["required"], WORDY in call["stdin"]) == (["edits"], True)


def test_a_hermes_that_reads_stdin_gets_the_prompt_there(home, programs, user_home):
    stand_in(programs, "hermes", 'print("--query-file PATH" if "--help" in sys.argv else json.dumps(answer))')
    assert drafted(home, "agent") == "agent:hermes"
    assert WORDY not in str([call["argv"] for call in calls(user_home)])


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        (None, "found no program `model`"),
        ('sys.exit("Not logged in")', "exit status 1: Not logged in"),
        ('sys.exit(call["stdin"][-90:])', "exit status 1. Check"),
        ("import time; time.sleep(60)", "did not answer in"),
        ('print("All clean!")', "not the JSON"),
        ('print(call["stdin"])', "not the JSON"),
    ],
    ids=["missing", "no login", "quotes memory", "time-out", "nonsense", "echo"],
)
def test_a_failure_is_told_and_leaves_the_offline_proposals(tmp_path, programs, ending, said):
    home = full(tmp_path / "home", [f"{FACT} {EVENT}", f"The deploy token is {token()}"], 2200)
    if ending:
        stand_in(programs, "model", ending)
    config = write_files(tmp_path, {"config.toml": f"[judge]\ntimeout = {1 if 'sleep' in str(ending) else 60}\n"})
    judged = ("--judge", "command:model", "--config", config / "config.toml", "--format", "json")
    result = run("plan", home, *judged, expect=2)
    assert said in result.err
    assert result.json["proposals"] == make_plan(home)[1]["proposals"] != []
    assert run("audit", home, *judged, expect=2).json["stores"][0]["score"] is None


@pytest.mark.parametrize("judge", ["agent", "agent:other", "command:", "command:'open"])
def test_a_judge_that_names_no_program_is_a_wrong_call(tmp_path, judge):
    store = write_files(tmp_path / "store", {"MEMORY.md": f"- {RULE}\n"})
    assert "Write --judge" in run("plan", store, "--judge", judge, expect=2).err


class HostModel(Server):
    """The model of a real host, which streams its answers."""

    def answer(self, request):
        if request.path != "/v1/chat/completions":
            return error(404)
        text = json.dumps(CHECKS if '{\\"checks\\"' in request.body else EDITS)
        message = {"role": "assistant", "content": text}
        reply = {"id": "1", "model": "small", "created": 1}
        choice = {"index": 0, "finish_reason": "stop"}
        if not request.json.get("stream"):
            return Reply(reply | {"choices": [choice | {"message": message}]})
        chunk = json.dumps(reply | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]})
        return Reply(f"data: {chunk}\n\ndata: [DONE]\n\n".encode(), headers={"content-type": "text/event-stream"})

    def assert_asked_bare(self):
        """No tools were offered, and no memory was loaded: the check saw its one pair alone."""
        asked = [one for one in self.requests if re.search(r'\{\\"(edits|checks)\\"', one.body)]
        assert [(RULE in one.body, bool(one.json.get("tools"))) for one in asked] == [(True, False), (False, False)]


def test_the_real_hermes_answers_and_leaves_memory_alone(hermes_python, programs, user_home):
    (programs / "hermes").symlink_to(hermes_python.with_name("hermes"))
    home, hooked = full(user_home / ".hermes", [WORDY, RULE]), user_home / "hooked"
    with HostModel(key=None) as model:
        settings = {
            "model": {"provider": "custom", "default": "small", "base_url": f"{model.url}/v1", "context_length": 99999},
            "memory": {"memory_char_limit": 150},
            "hooks": {"pre_llm_call": [{"command": f"/usr/bin/touch {hooked}"}]},
            "hooks_auto_accept": True,
            "security": {"tirith_enabled": False},  # it would be downloaded
        }
        write_files(home, {"config.yaml": json.dumps(settings)})
        before = contents(home / "memories")
        assert drafted(home, "agent") == "agent:hermes"
    model.assert_asked_bare()
    assert (contents(home / "memories"), hooked.exists()) == (before, False)


def test_the_real_openclaw_answers_and_leaves_memory_alone(openclaw_bin, programs, user_home):
    for name in ("openclaw", "node"):
        (programs / name).symlink_to(openclaw_bin / name)
    workspace = write_files(user_home / ".openclaw/workspace", {"MEMORY.md": f"- {WORDY}\n- {RULE}\n"})
    with HostModel(key=None) as model:
        provider = {"baseUrl": f"{model.url}/v1", "apiKey": "none", "api": "openai-completions"}
        settings = {
            "models": {"providers": {"loopback": provider | {"models": [{"id": "small", "name": "small"}]}}},
            "agents": {"defaults": {"model": {"primary": "loopback/small"}}},
        }
        write_files(workspace.parent, {"openclaw.json": json.dumps(settings)})
        before = contents(workspace)
        assert drafted(workspace, "agent", "--memory-limit", "150") == "agent:openclaw"
    model.assert_asked_bare()
    assert contents(workspace) == before
