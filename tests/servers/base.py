"""A JSON server on loopback that records its requests and fails on demand."""

import atexit
import json
import socket
import threading
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from memory_hygiene import extras

KEY = "made-up-key"
HANG_UP = object()  # as a reply: close the connection without a word
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # names in lower case
    body: str

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object  # bytes are sent as they are
    status: int = 200
    headers: dict = field(default_factory=dict)


def error(status, message="Something is wrong.", **headers):
    body = {"type": "error", "error": {"type": _ERROR_TYPES.get(status, "api_error"), "message": message}}
    return Reply(body, status, {name.replace("_", "-"): str(value) for name, value in headers.items()})


@cache
def closed_url():
    """A loopback port that refuses connections. It is the near end of one that we hold, so nobody else takes it."""
    listener = socket.create_server(("127.0.0.1", 0))
    held = socket.create_connection(listener.getsockname())
    atexit.register(listener.close)
    atexit.register(held.close)
    return f"http://127.0.0.1:{held.getsockname()[1]}"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.owner.handle(Request(self.command, url.path, dict(parse_qsl(url.query)), headers, body))
        if reply is HANG_UP:
            self.close_connection = True
            return
        raw = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"content-type": "application/json", "content-length": len(raw), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(raw)

    do_POST = do_DELETE = do_PATCH = do_PUT = do_GET

    def log_message(self, *args):
        pass


class Server:
    """Use it in a `with` block. `fault(request)` may return a reply to give instead of the proper one."""

    def __init__(self, key=KEY):
        self.key = key  # None takes any
        self.requests = []
        self.fault = lambda request: None
        self.closing = threading.Event()  # wait on it to leave a request unanswered
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def fail_first(self, *replies):
        waiting = list(replies)
        self.fault = lambda request: waiting.pop(0) if waiting else None

    def handle(self, request):
        self.requests.append(request)
        given = request.headers.get("x-api-key") or request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key is not None and given != self.key:
            return error(401, f"Incorrect key: {given}")
        return self.fault(request) or self.answer(request)

    def answer(self, request):
        raise NotImplementedError


def serving(server, monkeypatch, env):
    """The body of a fixture: run the server, and point the SDK's variables at it."""
    with server:
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        yield server


def skip_waits(monkeypatch):
    """Record the pauses between retries instead of taking them. The clock stands at the epoch."""
    waits = []
    monkeypatch.setattr(extras, "time", SimpleNamespace(sleep=waits.append, time=lambda: 0))
    return waits
