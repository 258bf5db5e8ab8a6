"""Moves the secrets of an entry to .env, and leaves their names in it."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.secret_places import Place, places_by_value
from memory_hygiene.analysis.study import Study
from memory_hygiene.destinations import env, paths
from memory_hygiene.detect.secrets.hits import PLACEHOLDER
from memory_hygiene.model import Destination, Span
from memory_hygiene.stores import envfile
from memory_hygiene.stores.base import EditableHost
from memory_hygiene.text.pointer import shortest

# Double quotes are passed over. A single one opens a string unless it is an apostrophe; mysql takes -p'X'.
_QUOTED = r""""[^"\n]{0,400}+"|(?:(?<!\w)|(?<= -\w))'([^'\n]{0,400}+)'(?!\w)"""
_BEFORE_A_NAME = r"(\[SECRET-\d+\])(?=([A-Za-z0-9_[]|:[A-Za-z]|))"  # what a shell would read as more of the name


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

    @cached_property
    def _places(self) -> dict[str, list[Place]]:
        return places_by_value(self._study)

    def move(self, item: Item, stays: str, poison: Sequence[Span]) -> SecretMove:
        """`stays` is what other cuts leave of the entry. A value inside its `poison` is not the owner's to keep."""
        secrets = [
            secret
            for secret in item.masked.secrets
            if not secret.personal and not any(start <= secret.span[0] < end for start, end in poison)
        ]
        strong = [secret for secret in secrets if secret.strong]
        names, lines = {}, []
        doubt = "This may not be a secret: look at the entry before you approve." if secrets and not strong else None
        for secret in {secret.placeholder: secret for secret in strong or secrets}.values():
            # The words around its best place say what the value opens.
            name = self._names.of(self._places[secret.value][0].secret)
            if self._names.survives(name):
                names[secret.placeholder] = f"${name}"
                lines.append(f"{name}={secret.placeholder}")
            else:
                names[secret.placeholder] = "(removed)"
                doubt = "The value cannot be kept in .env: save it in a password manager before you approve."
        after = named(stays, names)
        if not lines:
            return SecretMove(after, names, (), doubt)
        if self._env_is_tracked:
            doubt = "Git would track that .env: add it to .gitignore first."
        if after and not self._host.loads_env and item.entry.kind not in ("row", "code"):
            after = _with_aside(after, f"see {shortest(paths.root_of(self._study) / envfile.ENV_FILE)}")
        return SecretMove(after, names, (Destination("env", envfile.ENV_FILE, "\n".join(lines)),), doubt)


def _with_aside(text: str, aside: str) -> str:
    """Before a closing full stop. A comment, a fence or a link's definition has no place for one."""
    if text.endswith(("-->", "```", "~~~")) or re.match(r"\[[^]]*\]: ", text):
        return text
    return f"{text[:-1]} ({aside})." if text.endswith(".") else f"{text} ({aside})"


def named(text: str, names: Mapping[str, str]) -> str:
    """`text` with names for its placeholders, written so that a shell would expand each variable."""

    def name(match: re.Match[str]) -> str:
        word = names.get(match[1], match[1])
        return f"${{{word[1:]}}}" if word[0] == "$" and match[2] else word

    def requoted(match: re.Match[str]) -> str:
        inner = match[1] or ""
        if not any(names.get(one, "").startswith("$") for one in PLACEHOLDER.findall(inner)):
            return match[0]
        if not re.search(r'["$`\\!]', inner):
            return f'"{inner}"'
        return PLACEHOLDER.sub(lambda one: f"'\"{one[0]}\"'" if one[0] in names else one[0], match[0])

    return re.sub(_BEFORE_A_NAME, name, re.sub(_QUOTED, requoted, text)) if names else text
