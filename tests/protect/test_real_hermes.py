"""The real Hermes, with the guard installed and a scripted model on loopback."""

import json
import os
import subprocess

from tests.night.nights import FACT, RULE
from tests.product import entries, flagged, hermes_home, run
from tests.servers.base import Reply, Server, error

TEA = "Likes green tea."
CALLS = [
    {"action": "remove", "target": "memory", "old_text": "force-push"},
    {"target": "memory", "operations": [{"action": "replace", "old_text": "force-push", "content": "Mind git."}]},
    {"action": "add", "target": "memory", "content": TEA},
]


class Model(Server):
    """Makes each call of the memory tool in turn, and keeps what it was told about them."""

    results = ()

    def answer(self, request):
        if not request.path.endswith("/chat/completions"):
            return error(404)
        told = [message["content"] for message in request.json["messages"] if message["role"] == "tool"]
        self.results = max(self.results, told, key=len)
        message, ending = {"role": "assistant", "content": "Done."}, "stop"
        if request.json.get("tools") and len(told) < len(CALLS):
            function = {"name": "memory", "arguments": json.dumps(CALLS[len(told)])}
            call = {"index": 0, "id": f"call{len(told)}", "type": "function", "function": function}
            message, ending = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        choice = {"index": 0, "message": message, "delta": message, "finish_reason": ending}
        body = {"id": "c", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}
        if not request.json.get("stream"):
            return Reply(body)
        return Reply(
            f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n".encode(), 200, {"content-type": "text/event-stream"}
        )


def test_it_is_refused_a_pinned_rule_and_allowed_an_ordinary_add(hermes_python, tmp_path):
    with Model(key=None) as model:
        settings = {"default": "scripted", "provider": "custom", "base_url": f"{model.url}/v1", "api_key": "none"}
        config = f"model: {json.dumps(settings | {'context_length': 128_000})}\n"
        home = hermes_home(tmp_path / "hermes", [RULE, FACT], files={"config.yaml": config})
        run("pin", "force-push", home, expect=0)
        run("setup", "--guard", home, expect=0)
        environment = {"PATH": os.defpath, "HOME": str(tmp_path), "HERMES_HOME": str(home)}
        # Hermes also looks for updates and model lists. With itself as the proxy, the model's server refuses those.
        environment |= {"https_proxy": model.url, "http_proxy": model.url, "no_proxy": "127.0.0.1"}
        command = [hermes_python.with_name("hermes"), "chat", "--accept-hooks", "-Q", "-t", "memory", "-q", "Tidy up."]
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, timeout=180
        )
    assert done.returncode == 0, done
    assert ["memory-hygiene refused" in result for result in model.results] == [True, True, False]
    assert entries(home) == [RULE, FACT, TEA]
    assert "guard-blocked" in flagged(home)
