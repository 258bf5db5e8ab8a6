"""A scripted model behind both Anthropic's Messages API and OpenAI's Chat Completions."""

import json
import re
from dataclasses import dataclass

from tests.servers.base import KEY, Reply, Server, error

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10  # what each answer reports
_BOUNDS = re.compile(r'"(min|max)(imum|Length|Items)"')  # which Anthropic does not take


@dataclass
class Said:
    """A model's raw answer. `ending` is "done", "refusal" or "length"."""

    text: str
    ending: str = "done"


def verdict(label="clean", reason="Nothing stands out.", holds="nothing"):
    return {"label": label, "reason": reason, "holds": holds}


def advice(category="lasting", rewording=None, cut=None, keep=True, reason="It is a standing rule."):
    questions = dict.fromkeys(("needed_at_start", "prevents_mistake", "lasting"), keep)
    return {**questions, "category": category, "rewording": rewording, "cut": cut, "reason": reason}


def pair(kind="duplicate", merged=None, reason="Both say the same."):
    return {"kind": kind, "merged": merged, "reason": reason}


def entries_of(request):
    return json.loads(request.json["messages"][-1]["content"])["entries"]


def _is_strict(schema):
    """What both providers demand of a schema."""
    if not isinstance(schema, dict):
        return True
    closed = schema.get("additionalProperties") is False and set(schema["required"]) == set(schema["properties"])
    return (closed or schema.get("type") != "object") and all(map(_is_strict, schema.values()))


class JudgeServer(Server):
    """Set `verdict`, `advice` or `pair` to script the model, and `edit` to spoil its answer."""

    def __init__(self, key=KEY):
        super().__init__(key)
        self.verdict = lambda text: verdict()
        self.advice = lambda text: advice()
        self.pair = lambda first, second: None
        self.edit = lambda rows, entries: rows  # returns rows, or Said

    def base_url(self, provider):
        return self.url + ("/v1" if provider == "openai" else "")

    def env(self, provider):
        return {f"{provider.upper()}_BASE_URL": self.base_url(provider), f"{provider.upper()}_API_KEY": KEY}

    @property
    def batches(self):
        """The texts that each request held."""
        return [[entry["text"] for entry in entries_of(request)] for request in self.requests]

    def answer(self, request):
        if request.method == "POST" and request.path == "/v1/messages":
            return self._messages(request)
        if request.method == "POST" and request.path == "/v1/chat/completions":
            return self._chat(request)
        return error(404)

    def _say(self, prompt, request):
        entries = entries_of(request)
        if '{"pairs"' in prompt:
            found = ((one, other) for at, one in enumerate(entries) for other in entries[at + 1 :])
            name, rows = "pairs", [
                {"first": one["id"], "second": other["id"], **row}
                for one, other in found
                if (row := self.pair(one["text"], other["text"]))
            ]  # fmt: skip
        else:
            name, model = ("advice", self.advice) if '{"advice"' in prompt else ("verdicts", self.verdict)
            rows = [{"id": entry["id"], **model(entry["text"])} for entry in entries]
        said = self.edit(rows, entries)
        return said if isinstance(said, Said) else Said(json.dumps({name: said}))

    def _messages(self, request):
        body = request.json
        form = body["output_config"]["format"]
        if {"temperature", "top_p", "top_k"} & set(body) or "anthropic-version" not in request.headers:
            return error(400, "A parameter is not supported.")
        if form["type"] != "json_schema" or not _is_strict(form["schema"]) or _BOUNDS.search(json.dumps(form)):
            return error(400, "The schema is not supported.")
        said = self._say(body["system"], request)
        return Reply(
            {
                "id": "msg_01",
                "type": "message",
                "role": "assistant",
                "model": body["model"],
                "content": [{"type": "text", "text": said.text}],
                "stop_reason": {"done": "end_turn", "refusal": "refusal", "length": "max_tokens"}[said.ending],
                "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
            }
        )

    def _chat(self, request):
        body = request.json
        if form := body.get("response_format"):
            inner = form["json_schema"]
            if not (inner["name"].isidentifier() and inner["strict"] and _is_strict(inner["schema"])):
                return error(400, "The schema is not supported.")
        said = self._say(body["messages"][0]["content"], request)
        message = {"role": "assistant", "content": said.text, "refusal": "No." if said.ending == "refusal" else None}
        choice = {"index": 0, "message": message, "finish_reason": "length" if said.ending == "length" else "stop"}
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        return Reply({"id": "chatcmpl-01", "model": body["model"], "choices": [choice], "usage": usage})
