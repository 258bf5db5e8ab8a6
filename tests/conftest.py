"""Keeps every test away from the real home folder, settings, credentials and network."""

import os
import shutil
import signal
import socket
from pathlib import Path

import pytest

HERMES_PYTHON = os.environ.get("HERMES_TEST_PYTHON")
OPENCLAW_BIN = os.environ.get("OPENCLAW_TEST_BIN")
VOCABULARY = os.environ.get("TEST_VOCABULARY")
FOREIGN = (
    "MEMORY_HYGIENE_",
    "HERMES_",
    "OPENCLAW_",
    "CLAUDE_",
    "CODEX_",
    "ANTHROPIC_",
    "OPENAI_",
    "XDG_",
    "GIT_",
    "TIKTOKEN_",
)


def missing(reason):
    """In CI, a test that lacks its tool fails instead of being skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(FOREIGN) or name.lower().endswith("_proxy") or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("MEMORY_HYGIENE_STATE_DIR", str(home / "state"))
    return home


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    """A shell starts a background job with SIGINT ignored, and the tests of Ctrl-C would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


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
        missing("needs hermes-agent: run scripts/test")
    return Path(HERMES_PYTHON)


@pytest.fixture(scope="session")
def openclaw_bin():
    """The folder with the real `openclaw` and a `node` for it, which scripts/test installs."""
    if not OPENCLAW_BIN:
        missing("needs OpenClaw: run scripts/test")
    return Path(OPENCLAW_BIN)


@pytest.fixture(scope="session")
def vocabulary():
    """The o200k_base vocabulary file, which scripts/test fetches."""
    if not VOCABULARY:
        missing("needs the tokenizer's vocabulary: run scripts/test")
    return Path(VOCABULARY)


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser") or missing("needs Chromium")
