import pytest

from tests.servers.base import serving, skip_waits
from tests.servers.judge import JudgeServer
from tests.servers.memory_stores import MemoryStoreServer


@pytest.fixture
def waits(monkeypatch):
    return skip_waits(monkeypatch)


@pytest.fixture
def service(monkeypatch, waits):
    """Anthropic's memory stores."""
    server = MemoryStoreServer()
    yield from serving(server, monkeypatch, server.env)


@pytest.fixture
def provider():
    return "openai"


@pytest.fixture
def model(provider, monkeypatch, waits):
    server = JudgeServer()
    yield from serving(server, monkeypatch, server.env(provider))


@pytest.fixture
def judge(provider, model):
    """The arguments that switch that model on."""
    return "--judge", f"{provider}:small"
