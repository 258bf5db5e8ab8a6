import subprocess
import sys

import pytest

from memory_hygiene.config import JudgeSettings
from memory_hygiene.errors import UsageError
from memory_hygiene.extras import ServiceError
from memory_hygiene.judge import connect
from memory_hygiene.judge.access import client_options
from tests.judge.helper import both_providers, labels
from tests.servers.base import KEY, Reply
from tests.servers.judge import JudgeServer


@pytest.fixture
def other():
    with JudgeServer(key=None) as other:
        yield other


@pytest.mark.parametrize("spec", ["", "openai", "openai: ", "gemini:x", ":x", "openai:a\nb"])
def test_a_wrong_name_is_refused(spec):
    with pytest.raises(UsageError, match="anthropic:MODEL"):
        connect(spec, JudgeSettings(), {})


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://localhost", "http://", "http://localhost:x", "http://[::1"])
def test_a_wrong_url_is_refused(url):
    with pytest.raises(UsageError, match="base URL"):
        connect("openai:m", JudgeSettings(base_url=url), {})


@both_providers
def test_without_the_extra_the_error_gives_the_command(provider, monkeypatch):
    monkeypatch.setitem(sys.modules, provider, None)
    with pytest.raises(UsageError, match=rf"pip install 'memory-hygiene\[{provider}\]'"):
        connect(f"{provider}:m", JudgeSettings(), {})


def test_a_cached_night_does_not_import_the_sdk(judge, cache):
    judge("m").verdicts(["x"])
    script = (
        "import sys; from memory_hygiene import config, judge;"
        f"print(judge.connect('openai:m', config.JudgeSettings(), {cache!r}).verdicts(['x'])[0].label,"
        "'openai' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "clean False\n"


@both_providers
def test_the_environments_credentials_do_not_follow_another_url(judge, other, provider, monkeypatch):
    for name in ("ANTHROPIC_AUTH_TOKEN", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", f"X-Gateway: {KEY}\nauthorization: Bearer {KEY}")
    assert labels(judge(base_url=other.base_url(provider)).verdicts(["x"])) == ["clean"]
    assert KEY not in str(other.requests[0].headers)


@both_providers
def test_the_environments_own_url_gets_its_key(server, judge, provider):
    assert labels(judge(base_url=server.base_url(provider) + "/").verdicts(["x"])) == ["clean"]


@both_providers
def test_a_key_file_wins_and_goes_to_any_url(judge, other, provider, tmp_path):
    other.key = "from-the-file"
    (tmp_path / "key").write_text("\ufefffrom-the-file\r\n")
    one = judge(base_url=other.base_url(provider), api_key_file=str(tmp_path / "key"))
    assert labels(one.verdicts(["x"])) == ["clean"]


@pytest.mark.parametrize("name", ["absent", "two-words", "."])
def test_an_unusable_key_file_is_named(server, judge, tmp_path, name):
    (tmp_path / "two-words").write_text("export KEY=x")
    one = judge(api_key_file=str(tmp_path / name))
    assert (one.verdicts(["x"]), server.requests) == ([None], [])
    assert str(tmp_path) in one.failure


def test_a_local_server_needs_no_key(server, judge, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    server.key = None
    assert labels(judge().verdicts(["x"])) == ["clean"]


def test_openai_itself_needs_a_key():
    with pytest.raises(ServiceError, match="no OpenAI key"):
        client_options("openai", None, JudgeSettings())


@pytest.mark.parametrize("provider", ["anthropic"])
def test_a_missing_key_names_its_variable(server, judge, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    one = judge()
    assert (one.verdicts(["x"]), server.requests) == ([None], [])
    assert "ANTHROPIC_API_KEY" in one.failure


@both_providers
def test_memory_for_a_local_judge_follows_no_proxy_or_redirect(server, judge, other, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", other.url)
    assert labels(judge().verdicts(["x"])) == ["clean"]
    server.fault = lambda request: Reply({}, 307, {"location": other.url + request.path})
    assert (judge().verdicts(["y"]), other.requests) == ([None], [])
