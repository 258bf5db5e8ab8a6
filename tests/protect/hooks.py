"""Calls the guard with the JSON that each host sends. Each function gives the reason for a refusal, or None."""

import json
import os
from unittest import mock

from tests.product import run


def _ask(host, call):
    result = run("guard", host, stdin=json.dumps(call), expect=0)
    assert not result.err
    return result.json if result.out else None


def hermes_guard(home, tool="memory", **arguments):
    call = {"hook_event_name": "pre_tool_call", "tool_name": tool, "tool_input": arguments, "cwd": "/", "extra": {}}
    with mock.patch.dict(os.environ, HERMES_HOME=str(home)):
        answer = _ask("hermes", call)
    assert not answer or answer["action"] == "block"
    return answer and answer["message"]


def claude_guard(tool, file, **arguments):
    call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"file_path": str(file), **arguments}}
    answer = (_ask("claude-code", call) or {}).get("hookSpecificOutput")
    assert not answer or (answer["hookEventName"], answer["permissionDecision"]) == ("PreToolUse", "deny")
    return answer and answer["permissionDecisionReason"]
