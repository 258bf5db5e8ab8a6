"""The plan as JSON, with the fields of the public types.

Reading checks shapes only: whether it may be applied is the batch's question.
"""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any, get_args

from memory_hygiene import public
from memory_hygiene.errors import UsageError
from memory_hygiene.model import Action, DestinationKind, HostName, Plan, Proposal, Ref, Store
from memory_hygiene.stores.files import decode, read_bytes
from memory_hygiene.stores.limits import limit_entries
from memory_hygiene.stores.structured import parse_json
from memory_hygiene.text.inert import one_line, to_json

SCHEMA = 1
_REMEDY = "Correct it, or make a new one with `memory-hygiene plan --out FILE`."


def proposal_data(proposal: Proposal) -> dict[str, object]:
    return asdict(public.public_proposal(proposal))


def dump_plan(plan: Plan) -> str:
    values = {"schema": SCHEMA, "store": plan.store, "host": plan.host, "date": str(plan.date), "basis": plan.basis}
    proposals = [proposal_data(one) for one in plan.proposals]
    values |= {"exact_tokens": plan.exact_tokens, "proposals": proposals, "remarks": plan.remarks}
    values["rejected"] = [asdict(one) for one in plan.rejected]
    return to_json(values) + "\n"


def save_plan(plan: Plan, path: Path, store: Store) -> None:
    real = os.path.realpath(path)
    if any(document.path and os.path.realpath(document.path) == real for document in store.documents):
        raise UsageError(f"{path} is a memory file", "Give --out another file.")
    try:
        # Opened in place, since it may be a pipe. Only its owner may read a new one.
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(dump_plan(plan).encode())
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}", "Check its folder, or give another file.") from None


class _Fields:
    def __init__(self, values: object, where: str, shape: type | None = None) -> None:
        """A key that `shape` lacks is an error: it may be a misspelt edit, which must not be passed over."""
        if not isinstance(values, Mapping):
            raise UsageError(f"{where} must be a JSON object", _REMEDY)
        for key in values:
            if shape and key not in shape.__annotations__:
                raise UsageError(f'{where} has the unknown key "{one_line(key, 20)}"', _REMEDY)
        self.values, self.where = values, where

    def get(self, key: str, kind: type, *default: Any) -> Any:
        value = self.values.get(key)
        if value is None and default:
            return default[0]
        if key not in self.values:
            raise UsageError(f'{self.where} lacks "{key}"', _REMEDY)
        if type(value) is not kind:
            names = {str: "a string", int: "a whole number", list: "a list", bool: "true or false", dict: "an object"}
            raise UsageError(f'{self.where}: "{key}" must be {names[kind]}', _REMEDY)
        return value

    def strings(self, key: str) -> tuple[str, ...]:
        values = tuple(self.get(key, list, []))
        if not all(isinstance(one, str) for one in values):
            raise UsageError(f'{self.where}: "{key}" must be a list of strings', _REMEDY)
        return values

    def one_of(self, key: str, choices: Any) -> Any:
        if self.values.get(key) not in get_args(choices):
            raise UsageError(f'{self.where}: "{key}" must be one of {", ".join(get_args(choices))}', _REMEDY)
        return self.values[key]


def proposal_from(values: object, where: str) -> Proposal:
    fields = _Fields(values, where, public.Proposal)
    listed = fields.get("destinations", list, [])
    destinations = [_Fields(one, f"{where}, a destination", public.Destination) for one in listed]
    twin = _Fields(fields.get("twin", dict, {}), f"{fields.where}, twin")
    read = public.Proposal(
        id=fields.get("id", str),
        action=fields.one_of("action", Action),
        recommended=fields.get("recommended", bool, False),
        category=fields.get("category", str, ""),
        file=fields.get("file", str),
        entry=fields.get("entry", int, None),
        entry_hash=fields.get("entry_hash", str),
        before=fields.get("before", str, ""),
        after=fields.get("after", str, None),
        reason=fields.get("reason", str, ""),
        destinations=tuple(
            public.Destination(one.one_of("kind", DestinationKind), one.get("path", str), one.get("text", str))
            for one in destinations
        ),
        depends_on=fields.strings("depends_on"),
        last_entry=fields.get("last_entry", int, None),
        twin=Ref(twin.get("file", str), twin.get("entry", int)) if twin.values else None,
        twin_hash=fields.get("twin_hash", str, None),
    )
    return public.internal_proposal(read)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two values in silence, and the edit may be in the first."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise UsageError(f'an object in the plan has "{one_line(key, 20)}" twice', _REMEDY)
    return dict(pairs)


def load_plan(path: Path) -> Plan:
    raw = read_bytes(path)
    if raw is None:
        raise UsageError(f"{path} does not exist", "Make a plan with `memory-hygiene plan --out FILE`.")
    text, damage = decode(raw)
    if damage and not (damage.encoding or "").startswith(("UTF-16", "UTF-32")):
        # A guess at the encoding could write garbled words into memory.
        raise UsageError(f"{path} is not UTF-8 at byte {damage.offset}", "Save it as UTF-8.")
    fields = _Fields(parse_json(text, path, _object), str(path))
    if fields.get("schema", int) != SCHEMA:
        raise UsageError(f"{path} is not a plan of schema {SCHEMA}", "Upgrade memory-hygiene, or make a new plan.")
    try:
        day = date.fromisoformat(fields.get("date", str))
    except ValueError:
        raise UsageError(f'{path}: "date" must be YYYY-MM-DD', _REMEDY) from None
    limit_entries(len(fields.get("proposals", list)), path, "proposals")
    proposals = (proposal_from(one, f"{path}, proposal {n}") for n, one in enumerate(fields.get("proposals", list), 1))
    host = fields.one_of("host", HostName) if "host" in fields.values else None
    return Plan(fields.get("store", str), host, day, tuple(proposals), fields.get("basis", str, ""))
