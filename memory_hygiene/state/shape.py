"""Checks stored JSON against the type that it is read as, so that a new field needs no check of its own."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from datetime import date, datetime
from itertools import chain
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict


def _is_day(text: str) -> bool:
    return date.fromisoformat(text).isoformat() == text


def _is_moment(text: str) -> bool:
    return _is_day(text[:10]) and datetime.fromisoformat(text).tzinfo is not None


Day = Annotated[str, _is_day]
Moment = Annotated[str, _is_moment]

_STORED_AS: dict[Any, tuple[type, ...]] = {
    **dict.fromkeys((Path, bytes), (str,)),
    tuple: (list,),
    float: (float, int),
    Mapping: (dict,),
}


class ShapeError(ValueError):
    """Its text names the field by the names in our types. It quotes nothing of the file, which may hold a secret."""


def _json_types(kind: Any) -> tuple[type, ...]:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return tuple(chain.from_iterable(map(_json_types, arguments)))
    if origin is Annotated:
        return _json_types(arguments[0])
    if origin is Literal:
        return tuple(map(type, arguments))
    return (dict,) if is_typeddict(kind) or is_dataclass(kind) else _STORED_AS.get(origin, (origin,))


def _required(kind: Any) -> Iterable[str]:
    if is_dataclass(kind):
        return [one.name for one in fields(kind) if one.default is MISSING and one.default_factory is MISSING]
    return list(kind.__required_keys__)


def _check_records(records: list[Any], kind: Any, where: str) -> None:
    """A key that `kind` lacks may be a later release's, and is no damage."""
    required = _required(kind)
    for name, hint in get_type_hints(kind, include_extras=True).items():
        values, inner = [record[name] for record in records if name in record], f"{where}.{name}".lstrip(".")
        if name in required and len(values) < len(records):
            raise ShapeError(f"{inner} is missing")
        _check_all(values, get_args(hint)[0] if get_origin(hint) is NotRequired else hint, inner)


def _are_allowed(values: list[Any], kind: Any) -> bool:
    """What can be told of the values without looking inside them."""
    origin, arguments = get_origin(kind), get_args(kind)
    if not set(map(type, values)).issubset(_json_types(kind)):
        return False
    if origin is Annotated:
        try:
            return all(map(arguments[1], set(values)))
        except ValueError:
            return False
    if origin is tuple and ... not in arguments:
        return set(map(len, values)) == {len(arguments)}
    return origin is not Literal or set(values).issubset(arguments)


def _check_all(values: list[Any], kind: Any, where: str) -> None:
    """All the values of one field go through together. That reads each type once, however large the file is."""
    if not values or kind in (Any, object):
        return
    if not _are_allowed(values, kind):
        raise ShapeError(f"{where or 'it'} holds a value of the wrong kind")
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for option in arguments:
            types = _json_types(option)
            _check_all([value for value in values if type(value) in types], option, where)
    elif origin in (dict, Mapping):
        _check_all(list(chain.from_iterable(values)), arguments[0], where)
        _check_all(list(chain.from_iterable(map(dict.values, values))), arguments[1], where)
    elif origin is list or (origin is tuple and ... in arguments):
        _check_all(list(chain.from_iterable(values)), arguments[0], where)
    elif origin is tuple:
        for column, option in zip(zip(*values, strict=True), arguments, strict=True):
            _check_all(list(column), option, where)
    elif is_typeddict(kind) or is_dataclass(kind):
        _check_records(values, kind, where)


def check_shape(value: object, kind: Any, where: str = "") -> None:
    """Raises ShapeError unless `value`, as `json.loads` gave it, is a `kind` at every depth."""
    _check_all([value], kind, where)


def damage(path: object, error: Exception) -> str:
    return f"{path} is damaged: {error}" if isinstance(error, ShapeError) else f"{path} is damaged"
