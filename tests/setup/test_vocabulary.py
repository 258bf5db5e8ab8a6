import shutil
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat

import pytest

from memory_hygiene.errors import HygieneError
from memory_hygiene.setup import vocabulary as fetching
from memory_hygiene.text.tokens import get_tokenizer
from memory_hygiene.text.vocabulary import TIKTOKEN_FILE, cache_path
from tests.setup.helper import run


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.end_headers()
        with suppress(OSError):
            for chunk in self.server.chunks:
                if self.server.closed.wait(self.server.pause):
                    return
                self.wfile.write(chunk)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        vars(server).update(requests=0, status=200, chunks=[], pause=0, closed=threading.Event())
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv(fetching.URL_VARIABLE, f"http://127.0.0.1:{server.server_port}/v?private")
        yield server
        server.closed.set()
        server.shutdown()


def test_it_downloads_once(mirror, vocabulary):
    mirror.chunks = [vocabulary.read_bytes()]
    assert "Saved" in run("setup").stderr and "already" in run("setup").stderr
    assert get_tokenizer().exact and mirror.requests == 1
    assert list(cache_path().parent.iterdir()) == [cache_path()]


@pytest.mark.parametrize(
    ("server", "limits", "reason"),
    [
        ({"status": 404}, {}, "answered 404"),
        ({"chunks": [b"<html>Sign in to this network"]}, {}, "SHA-256"),
        ({"chunks": repeat(b"x" * 65536)}, {}, "SHA-256"),
        ({"chunks": [b"x"], "pause": 60}, {"SILENCE_SECONDS": 0.1}, "timed out"),
        ({"chunks": repeat(b"x"), "pause": 0.01}, {"TOTAL_SECONDS": 0.2}, "timed out"),
    ],
    ids=["missing", "portal", "endless", "silent", "dripping"],
)
def test_a_bad_download_leaves_nothing(mirror, monkeypatch, user_home, server, limits, reason):
    vars(mirror).update(server)
    for name, value in limits.items():
        monkeypatch.setattr(fetching, name, value)
    with pytest.raises(HygieneError, match=f"{reason}.*--vocabulary") as error:
        run("setup")
    assert "private" not in str(error.value) and not list(user_home.iterdir())


@pytest.mark.parametrize("url", ["a-file", "http://127.0.0.1:port/", "http://["])
def test_a_bad_address(monkeypatch, url):
    monkeypatch.setenv(fetching.URL_VARIABLE, url)
    with pytest.raises(HygieneError, match="--vocabulary"):
        run("setup")


def test_a_local_copy_replaces_a_corrupt_one(mirror, vocabulary):
    cache_path().parent.mkdir(parents=True)
    cache_path().write_text("cut short")
    run("setup", "--vocabulary", vocabulary)
    assert get_tokenizer().exact and mirror.requests == 0


def test_tiktokens_copy_is_made_to_last(mirror, vocabulary, tmp_path, monkeypatch):
    shutil.copy(vocabulary, tmp_path / TIKTOKEN_FILE)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    run("setup")
    assert cache_path().read_bytes() == vocabulary.read_bytes() and mirror.requests == 0


@pytest.mark.parametrize(("name", "reason"), [("other", "SHA-256"), ("missing", "not exist"), (".", "regular")])
def test_a_wrong_local_file(mirror, tmp_path, name, reason):
    (tmp_path / "other").write_text("IQ== 0\n")
    with pytest.raises(HygieneError, match=reason):
        run("setup", "--vocabulary", tmp_path / name)
    assert not cache_path().exists() and mirror.requests == 0
