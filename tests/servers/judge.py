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


def edit(entry, action, quote=None, other=None, text=None, reason="It is over."):
    """One row of the answer to the first call of a shortening. Entries count from 1."""
    other = other and str(other)
    return {"entry": str(entry), "action": action, "reason": reason, "quote": quote, "other": other, "text": text}


def question_of(request):
    """The name of the list that the prompt asks for."""
    prompt = request.json.get("system") or request.json["messages"][0]["content"]
    return re.search(r'^\{"(\w+)": \[', prompt, re.MULTILINE)[1]


def entries_of(request):
    return json.loads(request.json["messages"][-1]["content"])["entries"]


def _is_strict(schema):
    """What both providers demand of a schema."""
    if not isinstance(schema, dict):
        return True
    closed = schema.get("additionalProperties") is False and set(schema["required"]) == set(schema["properties"])
    return (closed or schema.get("type") != "object") and all(map(_is_strict, schema.values()))


class JudgeServer(Server):
    """Set `verdict`, `edits`, `check`, `revise` or `others` to script the model, and `edit` to spoil its answer."""

    def __init__(self, key=KEY):
        super().__init__(key)
        self.verdict = lambda text: verdict()
        self.edits = []
        self.check = lambda before, after: None  # or why they differ
        self.revise = lambda entry: None  # or a new wording
        self.others = {"pairs": lambda entries: []}  # by question: from the entries to the rows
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

    def rows(self, name, entries):
        if name == "verdicts":
            return [{"id": entry["id"], **self.verdict(entry["text"])} for entry in entries]
        if name == "checks":
            found = ((entry["id"], self.check(entry["before"], entry["after"])) for entry in entries)
            return [{"id": id_, "verdict": "differs" if why else "same", "reason": why or "ok"} for id_, why in found]
        if name == "wordings":
            return [{"entry": entry["id"], "text": text} for entry in entries if (text := self.revise(entry))]
        return self.edits if name == "edits" else self.others[name](entries)

    def _say(self, request):
        name, entries = question_of(request), entries_of(request)
        rows = self.rows(name, entries)
        said = self.edit(rows, entries)
        return said if isinstance(said, Said) else Said(json.dumps({name: said}))

    def _messages(self, request):
        body = request.json
        form = body["output_config"]["format"]
        if {"temperature", "top_p", "top_k"} & set(body) or "anthropic-version" not in request.headers:
            return error(400, "A parameter is not supported.")
        if form["type"] != "json_schema" or not _is_strict(form["schema"]) or _BOUNDS.search(json.dumps(form)):
            return error(400, "The schema is not supported.")
        said = self._say(request)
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
        said = self._say(request)
        message = {"role": "assistant", "content": said.text, "refusal": "No." if said.ending == "refusal" else None}
        choice = {"index": 0, "message": message, "finish_reason": "length" if said.ending == "length" else "stop"}
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        return Reply({"id": "chatcmpl-01", "model": body["model"], "choices": [choice], "usage": usage})
