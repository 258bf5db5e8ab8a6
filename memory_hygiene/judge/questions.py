"""What is sent to the model, and the checks that every reply must pass."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from memory_hygiene.detect import poison
from memory_hygiene.detect.secrets.hits import PLACEHOLDER
from memory_hygiene.detect.secrets.masking import mask
from memory_hygiene.resources import TEMPLATES

Row = dict[str, Any]
Schema = dict[str, Any]

MAX_REASON = 200
ID: Schema = {"type": "string"}  # narrowed to the ids of each batch
TEXT: Schema = {"type": "string"}
FLAG: Schema = {"type": "boolean"}
TEXT_OR_NULL: Schema = {"anyOf": [TEXT, {"type": "null"}]}
_TYPES = {"string": str, "boolean": bool, "null": type(None)}


class BadReply(Exception):
    """The model answered, but not usably. The text never quotes the reply."""


def one_of(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


def _record(fields: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": dict(fields), "required": list(fields), "additionalProperties": False}


def _fits(value: object, schema: Schema) -> bool:
    if "anyOf" in schema:
        return any(_fits(value, choice) for choice in schema["anyOf"])
    return isinstance(value, _TYPES[schema["type"]]) and value in schema.get("enum", [value])


def _ids(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


@cache
def _prompt(name: str) -> str:
    return "\n".join((TEMPLATES / "judge" / f"{part}.md").read_text(encoding="utf-8") for part in (name, "data"))


def as_data(entries: Sequence[Row]) -> str:
    """JSON that no entry can break out of, with invisible characters spelt out so that the model sees them."""
    numbered = [{"id": id_, **entry} for id_, entry in zip(_ids(len(entries)), entries, strict=True)]
    text = json.dumps({"entries": numbered}, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def _unwrapped(reply: str) -> str:
    """Servers that do not enforce the schema leave a model's thinking, or a code fence, around the JSON."""
    reply = reply.strip()
    if reply.startswith("<think>"):
        reply = reply.partition("</think>")[2].strip()
    if reply.startswith("```") and reply.endswith("```"):
        reply = reply[3:-3].removeprefix("json")
    return reply


def _without_repeats(pairs: list[tuple[str, Any]]) -> Row:
    if len(row := dict(pairs)) < len(pairs):
        raise BadReply("the reply gives one field twice")
    return row


@dataclass(frozen=True, slots=True)
class Question:
    name: str  # of its prompt file
    answer: str  # the reply's one field, a list of rows
    fields: Mapping[str, Schema]

    @property
    def prompt(self) -> str:
        return _prompt(self.name)

    def key(self, model: str, subject: object) -> str:
        """Where an answer is cached."""
        digest = hashlib.sha256(json.dumps([model, self.prompt, self.fields, subject]).encode())
        return f"{self.name}:{digest.hexdigest()[:32]}"

    def _fields(self, count: int) -> dict[str, Schema]:
        return {name: one_of(*_ids(count)) if schema is ID else schema for name, schema in self.fields.items()}

    def schema(self, count: int, bounded: bool) -> Schema:
        """`bounded` also fixes the number of rows. Left to themselves, small models stop after the first."""
        bounds = {"minItems": count, "maxItems": count} if bounded and "id" in self.fields else {}
        return _record({self.answer: {"type": "array", "items": _record(self._fields(count)), **bounds}})

    def check(self, rows: object, count: int) -> list[Row]:
        """These rows about `count` entries, with none but the known fields. No server is trusted to enforce this."""
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise BadReply("the reply does not follow the schema")
        for name, schema in self._fields(count).items():
            if not all(name in row and _fits(row[name], schema) for row in rows):
                raise BadReply(f"the reply has a missing or invented {name}")
        checked = [{name: row[name] for name in self.fields} for row in rows]
        if "id" in self.fields:
            checked.sort(key=lambda row: int(row["id"]))
            if [row["id"] for row in checked] != _ids(count):
                raise BadReply("the reply leaves out or repeats an id")
        return checked

    def read(self, reply: str, count: int) -> list[Row]:
        try:
            value = json.loads(_unwrapped(reply), object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError):
            raise BadReply("the reply is not JSON") from None
        return self.check(value.get(self.answer) if isinstance(value, dict) else None, count)


def one_line(text: str) -> str:
    """A model's or a server's words, fit to print. Masked before it is cut, so that no secret is cut in two."""
    visible = "".join(char for char in " ".join(mask(text).text.split()) if char.isprintable())
    line = mask(visible).text
    return line if len(line) <= MAX_REASON else line[: MAX_REASON - 1].rstrip() + "…"


def has_words(text: str) -> bool:
    """A weak model copies the dots of the prompt's example."""
    return any(map(str.isalnum, text))


def reason_for_plan(text: str) -> str:
    """An agent may read the plan, so an entry must not reach it through the model's mouth."""
    line = one_line(text)
    harmless = has_words(line) and all(threat.severity == "note" for threat in poison.scan(line))
    return line if harmless else "It gave no usable reason."


def placeholders(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))


def wording(text: str | None, *sources: str) -> str | None:
    """Text that the model wrote for a store, unless it brings a secret, placeholder or hidden character of its own."""
    text, source = (text or "").strip(), "\n".join(sources)
    hidden = any(not char.isprintable() and char != "\n" for char in set(text) - set(source))
    if not has_words(text) or hidden or placeholders(text) - placeholders(source) or mask(text).text != text:
        return None
    return text
