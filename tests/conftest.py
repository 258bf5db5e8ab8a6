"""Keeps every test away from the real home folder, settings, credentials and network."""

import os
import socket
from pathlib import Path

import pytest

HERMES_PYTHON = os.environ.get("HERMES_TEST_PYTHON")
VOCABULARY = os.environ.get("TEST_VOCABULARY")
FOREIGN = ("MEMORY_HYGIENE_", "HERMES_", "OPENCLAW_", "CLAUDE_", "ANTHROPIC_", "OPENAI_", "XDG_", "GIT_", "TIKTOKEN_")


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(FOREIGN) or name.lower().endswith("_proxy") or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("MEMORY_HYGIENE_STATE_DIR", str(home / "state"))
    return home


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        assert host in ("127.0.0.1", "::1", "localhost", None), f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(scope="session")
def hermes_python():
    """The interpreter of an environment with the real hermes-agent, which scripts/test builds."""
    if not HERMES_PYTHON:
        pytest.skip("needs hermes-agent: run scripts/test")
    return Path(HERMES_PYTHON)


@pytest.fixture(scope="session")
def vocabulary():
    """The o200k_base vocabulary file, which scripts/test fetches."""
    if not VOCABULARY:
        pytest.skip("needs the tokenizer's vocabulary: run scripts/test")
    return Path(VOCABULARY)
