"""One structured-output call, in each provider's protocol."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from memory_hygiene import extras
from memory_hygiene.config import JudgeSettings
from memory_hygiene.extras import ServiceError
from memory_hygiene.judge import batches
from memory_hygiene.judge.access import NO_KEY, client_options
from memory_hygiene.judge.questions import BadReply, Schema, one_line

ATTEMPTS = 3
_REFUSED = "the model refused to answer"
_CUT_OFF = "the reply was cut off"
_STOPS = {"refusal": _REFUSED, "schema_enforcement_failed": "the provider could not hold the reply to its schema"}


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0  # requests sent, failed ones included
    input_tokens: int = 0
    output_tokens: int = 0


class Provider(ABC):
    bounds_arrays = False  # whether its schemas may say how long an array is
    screened_at_once = batches.SMALL

    def __init__(self, settings: JudgeSettings) -> None:
        self.settings = settings
        self.usage = Usage()
        self._lock = threading.Lock()

    @abstractmethod
    def open(self) -> None:
        """Get ready for the first call. Raises ServiceError."""

    @abstractmethod
    def complete(self, prompt: str, data: str, schema: Schema, max_tokens: int) -> str:
        """The model's whole answer. Raises ServiceError or BadReply."""

    def explain(self, error: ServiceError) -> str:
        return str(error)

    def _count(self, calls: int, read: int = 0, written: int = 0) -> None:
        with self._lock:
            so_far = self.usage
            self.usage = Usage(so_far.calls + calls, so_far.input_tokens + read, so_far.output_tokens + written)


class Service(Provider):
    """A model behind an HTTP API."""

    name: str
    input_fields: tuple[str, ...]
    output_field: str

    def __init__(self, model: str, settings: JudgeSettings) -> None:
        super().__init__(settings)
        self.model = model
        self.sdk: Any = None
        self.client: Any = None

    def open(self) -> None:
        if self.client is None:
            self.sdk = extras.import_extra(self.name)
            self.client = self._client(client_options(self.name, self.sdk, self.settings))

    def complete(self, prompt: str, data: str, schema: Schema, max_tokens: int) -> str:
        try:
            return self._complete(prompt, data, schema, max_tokens)
        except (AttributeError, LookupError, TypeError):
            raise BadReply("the server's reply is not in the provider's form") from None

    def _send(self, create: Callable[..., Any], **body: Any) -> Any:
        def request() -> Any:
            self._count(calls=1)
            return create(model=self.model, **body)

        reply = extras.call(self.sdk, request, ATTEMPTS, retry_timeouts=False)
        if isinstance(usage := reply.get("usage"), dict):
            counts = {name: value for name, value in usage.items() if type(value) is int and value > 0}
            self._count(0, sum(counts.get(name, 0) for name in self.input_fields), counts.get(self.output_field, 0))
        return reply

    def explain(self, error: ServiceError) -> str:
        """Only for a call that held no memory, because the server's own words are passed on."""
        key = getattr(self.client, "api_key", None)
        if error.status == 401:
            variable = "" if key == NO_KEY else f"{self.name.upper()}_API_KEY, or "
            return f"{error}. Set {variable}api_key_file under [judge] in the settings"
        detail = error.detail.replace(key, "[key]") if key and key != NO_KEY else error.detail
        return f"{error}: {one_line(detail)}" if detail.strip() else str(error)

    @abstractmethod
    def _client(self, options: dict[str, Any]) -> Any: ...

    @abstractmethod
    def _complete(self, prompt: str, data: str, schema: Schema, max_tokens: int) -> str: ...


class Anthropic(Service):
    name = "anthropic"
    input_fields = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    output_field = "output_tokens"

    def _client(self, options: dict[str, Any]) -> Any:
        return extras.anthropic_client(self.sdk, **options)

    def _complete(self, prompt: str, data: str, schema: Schema, max_tokens: int) -> str:
        reply = self._send(
            self.client.messages.with_raw_response.create,
            system=prompt,
            messages=[{"role": "user", "content": data}],
            max_tokens=max_tokens,
            output_config={"format": {"type": "json_schema", "schema": schema}},
        )
        if reply["stop_reason"] != "end_turn":
            raise BadReply(_STOPS.get(reply["stop_reason"], _CUT_OFF))
        return "".join(block["text"] for block in reply["content"] if block["type"] == "text")


class OpenAI(Service):
    name = "openai"
    input_fields = ("prompt_tokens",)
    output_field = "completion_tokens"
    bounds_arrays = True
    _takes_schema = True
    _takes_old_cap = True

    def _client(self, options: dict[str, Any]) -> Any:
        return extras.make_client(self.sdk.OpenAI, **options)

    def _complete(self, prompt: str, data: str, schema: Schema, max_tokens: int) -> str:
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": data}]
        create = self.client.chat.completions.with_raw_response.create
        # Ollama knows only the older name of the cap, and OpenAI's reasoning models refuse that one.
        caps = ["max_completion_tokens", *["max_tokens"] * self._takes_old_cap]
        send = partial(self._send, create, messages=messages, **dict.fromkeys(caps, max_tokens))
        form = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
        structured = self._takes_schema
        try:
            reply = send(response_format=form) if structured else send()
        except ServiceError as error:
            if "max_tokens" in caps and "max_tokens" in error.detail and error.status in (400, 422):
                self._takes_old_cap = False
                return self._complete(prompt, data, schema, max_tokens)
            named = "response_format" in error.detail or "json_schema" in error.detail
            if not (structured and named and error.status in (400, 422)):
                raise
            # The prompt shows the form as well, and the reply is checked either way.
            reply = send()
            self._takes_schema = False
        choice = reply["choices"][0]
        if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
            raise BadReply(_REFUSED)
        if choice.get("finish_reason") == "length":
            raise BadReply(_CUT_OFF)
        return str(choice["message"]["content"])


PROVIDERS: dict[str, Callable[[str, JudgeSettings], Provider]] = {"anthropic": Anthropic, "openai": OpenAI}
