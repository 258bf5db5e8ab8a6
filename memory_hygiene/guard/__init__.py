"""The hook that a host calls before a write. The agent waits for it, so each step imports only what it needs."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from memory_hygiene.guard import claude_code, hermes

HOOKS = {"hermes": hermes, "claude-code": claude_code}


def _log(state_dir: Path | None, host: str, path: Path | None, failed: bool, cause: str) -> None:
    with suppress(Exception):  # a full disk must not change the answer
        from memory_hygiene.state.guard_log import log_event

        log_event(state_dir, host, path, failed, cause)


def _answer(host: str, state_dir: Path | None) -> str:
    """What the hook prints: the host's form of a refusal, or nothing. If it fails, the write goes through."""
    hook, path = HOOKS[host], None
    try:
        call = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        if (path := hook.file_of(call, state_dir)) is None:
            return ""
        from memory_hygiene.guard.checks import objection_to

        objection = objection_to(hook.write_of(call, path), state_dir)
    except Exception as error:
        _log(state_dir, host, path, True, type(error).__name__)  # its text may quote the write
        return ""
    if objection is None:
        return ""
    _log(state_dir, host, path, False, objection.cause)
    return json.dumps(hook.refusal(f"memory-hygiene refused this write because {objection.cause}: {objection.advice}."))


def run_hook(host: str, state_dir: Path | None) -> None:
    if answer := _answer(host, state_dir):
        print(answer, flush=True)
