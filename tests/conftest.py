"""Keeps every test away from the real home folder, settings, credentials and network."""

import os
import socket

import pytest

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
