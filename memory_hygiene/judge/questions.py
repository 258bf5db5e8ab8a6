"""What is sent to the model, and the checks that every reply must pass."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

from memory_hygiene.detect import poison
from memory_hygiene.detect.secrets.masking import mask
from memory_hygiene.resources import TEMPLATES

Row = dict[str, Any]
Schema = dict[str, Any]

MAX_REASON = 200
_MOST_OPENINGS = 1000  # places at which a reply is tried as JSON
ID: Schema = {"type": "string"}  # narrowed to the ids of each batch
TEXT: Schema = {"type": "string"}
TEXT_OR_NULL: Schema = {"anyOf": [TEXT, {"type": "null"}]}
ID_OR_NULL: Schema = {"anyOf": [ID, {"type": "null"}]}


class BadReply(Exception):
    """The model answered, but not usably. The text never quotes the reply."""


def one_of(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


def _record(fields: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": dict(fields), "required": list(fields), "additionalProperties": False}


def _fitted(value: object, schema: Schema) -> str | None:
    """The value as the schema spells it: a model may give an id as a number, or a label in capitals."""
    if "anyOf" in schema:
        return None if value in (None, "") else _fitted(value, schema["anyOf"][0])
    if "enum" in schema and isinstance(value, str | int) and (label := str(value).casefold()) in schema["enum"]:
        return label
    if "enum" in schema or not isinstance(value, str):
        raise ValueError
    return value.encode(errors="replace").decode()  # JSON allows half a surrogate pair


def _ids(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


@cache
def _prompt(*names: str) -> str:
    return "\n".join((TEMPLATES / "judge" / f"{part}.md").read_text(encoding="utf-8") for part in (*names, "data"))


def as_data(entries: Sequence[Row], about: Row | None = None) -> str:
    """JSON that no entry can break out of, with invisible characters spelt out so that the model sees them."""
    numbered = [{"id": id_, **entry} for id_, entry in zip(_ids(len(entries)), entries, strict=True)]
    text = json.dumps({**(about or {}), "entries": numbered}, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Row:
    if len(row := dict(pairs)) < len(pairs):
        raise BadReply("the reply gives one field twice")
    return row


@dataclass(frozen=True, slots=True)
class Question:
    name: str  # of its prompt file
    answer: str  # the reply's one field, a list of rows
    fields: Mapping[str, Schema]  # with one named "id", there is exactly one row for each entry
    shared: tuple[str, ...] = ()  # further prompt files

    @property
    def prompt(self) -> str:
        return _prompt(self.name, *self.shared)

    def key(self, model: str, subject: object) -> str:
        """Where an answer is cached."""
        digest = hashlib.sha256(json.dumps([model, self.prompt, self.fields, subject]).encode())
        return f"{self.name}:{digest.hexdigest()[:32]}"

    @property
    def id_fields(self) -> list[str]:
        return [name for name, schema in self.fields.items() if schema is ID or schema is ID_OR_NULL]

    def _fields(self, count: int) -> dict[str, Schema]:
        ids = one_of(*_ids(count))
        narrowed = {
            name: ids if self.fields[name] is ID else {"anyOf": [ids, {"type": "null"}]} for name in self.id_fields
        }
        return {**self.fields, **narrowed}

    def schema(self, count: int, bounded: bool) -> Schema:
        """`bounded` also fixes the number of rows. Left to themselves, small models stop after the first."""
        bounds = {"minItems": count, "maxItems": count} if bounded and "id" in self.fields else {}
        return _record({self.answer: {"type": "array", "items": _record(self._fields(count)), **bounds}})

    def check(self, rows: object, count: int) -> list[Row]:
        """These rows about `count` entries, with none but the known fields. No server is trusted to enforce this."""
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise BadReply("the reply does not follow the schema")
        checked: list[Row] = [{} for _ in rows]
        for name, schema in self._fields(count).items():
            try:
                for row, fitted in zip(rows, checked, strict=True):
                    fitted[name] = _fitted(row.get(name), schema)
            except ValueError:
                raise BadReply(f"the reply has a missing or invented {name}") from None
        if "id" in self.fields:
            checked.sort(key=lambda row: int(row["id"]))
            if [row["id"] for row in checked] != _ids(count):
                raise BadReply("the reply leaves out or repeats an id")
        return checked

    def read(self, reply: str, count: int) -> list[Row]:
        """Where nothing enforces the schema, a model's thinking, chatter or a code fence may surround the JSON."""
        reply = reply.partition("</think>")[2] if reply.lstrip().startswith("<think>") else reply
        decoder, found, end = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False), [], 0
        for opening in islice(re.finditer(r'\{\s*"', reply), _MOST_OPENINGS):
            with suppress(ValueError, RecursionError):
                if opening.start() >= end:
                    value, end = decoder.raw_decode(reply, opening.start())
                    is_example = reply[opening.start() : end] in self.prompt  # a program may echo its input
                    found += [value[self.answer]] if self.answer in value and not is_example else []
        if not found or any(rows != found[0] for rows in found):
            raise BadReply("the reply gives two answers" if found else "the reply is not the JSON that was asked for")
        return self.check(found[0], count)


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
