"""Moves the secrets of an entry to .env, and leaves their names in it."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations import env, paths
from memory_hygiene.model import Destination, Span
from memory_hygiene.stores import envfile
from memory_hygiene.stores.base import EditableHost
from memory_hygiene.text.pointer import shortest


class SecretMove(NamedTuple):
    after: str
    names: Mapping[str, str] = {}  # what replaces each placeholder
    destinations: tuple[Destination, ...] = ()
    doubt: str | None = None  # why the move is not safe to approve unread


class SecretMover:
    def __init__(self, study: Study, host: EditableHost) -> None:
        self._study, self._host, self._names = study, host, env.Names(study.store.root)

    @cached_property
    def _env_is_tracked(self) -> bool:
        return envfile.git_would_track(paths.root_of(self._study))

    def move(self, item: Item, stays: str, poison: Sequence[Span]) -> SecretMove:
        """`stays` is what other cuts leave of the entry. A value inside its `poison` is not the owner's to keep."""
        names, lines, doubt = {}, [], None
        for secret in item.masked.secrets:
            planted = any(start <= secret.span[0] < end for start, end in poison)
            if secret.personal or planted or secret.placeholder in names:
                continue
            name = self._names.of(secret)
            if self._names.survives(name):
                names[secret.placeholder] = f"${name}"
                lines.append(f"{name}={secret.placeholder}")
            else:
                names[secret.placeholder] = "(removed)"
                doubt = "The value would not survive in .env: save it in a vault before you approve."
        after = named(stays, names)
        if not lines:
            return SecretMove(after, names, (), doubt)
        if self._env_is_tracked:
            doubt = "Git would track that .env: add it to .gitignore first."
        if after and not self._host.loads_env and item.entry.kind not in ("row", "code"):
            after = _with_aside(after, f"see {shortest(paths.root_of(self._study) / envfile.ENV_FILE)}")
        return SecretMove(after, names, (Destination("env", envfile.ENV_FILE, "\n".join(lines)),), doubt)


def _with_aside(text: str, aside: str) -> str:
    """Before a closing full stop. A comment or a link's definition has no place for one."""
    if text.endswith("-->") or re.match(r"\[[^]]*\]: ", text):
        return text
    return f"{text[:-1]} ({aside})." if text.endswith(".") else f"{text} ({aside})"


def named(text: str, names: Mapping[str, str]) -> str:
    def name(match: re.Match[str]) -> str:
        word = names.get(match[1], match[1])
        return f"${{{word[1:]}}}" if word[0] == "$" and match[2] else word

    return re.sub(r"(\[SECRET-\d+\])(?=([A-Za-z0-9_]?))", name, text) if names else text
