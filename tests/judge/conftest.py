import pytest

from memory_hygiene.config import JudgeSettings
from memory_hygiene.judge import connect
from tests.servers.base import serving, skip_waits
from tests.servers.judge import JudgeServer


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    return skip_waits(monkeypatch)


@pytest.fixture
def provider():
    """A test of the protocols parametrizes this."""
    return "openai"


@pytest.fixture
def server(provider, monkeypatch):
    server = JudgeServer()
    yield from serving(server, monkeypatch, server.env(provider))


@pytest.fixture
def cache():
    return {}


@pytest.fixture
def judge(server, provider, cache):
    """Makes a judge, as each run does. All share one cache."""
    return lambda model="small:1b", **settings: connect(f"{provider}:{model}", JudgeSettings(**settings), cache)
