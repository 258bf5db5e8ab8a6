"""Credentials: the value goes to .env, and memory keeps its name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from memory_hygiene.detect.secrets.hits import KEY_PART
from memory_hygiene.detect.secrets.masking import Masked, Secret
from memory_hygiene.errors import RefusedError
from memory_hygiene.stores import envfile

_LINE = r"([^=\s]+)=(\[SECRET-\d+\])"


class Names:
    """Gives each value one name, which nothing else in .env has."""

    def __init__(self, root: Path | None) -> None:
        self._content = envfile.content(root)
        self._values = envfile.parse(self._content) if envfile.PREFIX in self._content else {}
        self._names = {value: name for name, value in reversed(self._values.items()) if envfile.is_our_name(name)}
        self._parts: set[str] = set()
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))  # the untried ones, by stem

    def of(self, secret: Secret) -> str:
        if secret.kind == KEY_PART:
            self._parts.add(secret.value)
        if secret.value in self._names:
            return self._names[secret.value]
        stem = secret.env_name[:50] if envfile.is_our_name(secret.env_name[:50]) else f"{envfile.PREFIX}SECRET"
        candidates = (f"{stem}_{number}" if number > 1 else stem for number in self._numbers[stem])
        name = next(name for name in candidates if name not in self._values)
        self._values[name], self._names[secret.value] = secret.value, name
        return name

    def survives(self, name: str) -> bool:
        """Whether .env would give back the value that got this name. A key would not, if it went in parts."""
        value = self._values[name]
        return value not in self._parts and name in _lines(self._content, {name: value})


def _lines(content: str, values: dict[str, str]) -> dict[str, str]:
    """By name, the lines that would be read back. An unclosed quote earlier in the file would swallow one."""
    lines = {name: line for name, value in values.items() if (line := envfile.assignment(name, value))}
    read = envfile.parse("\n".join([content, *lines.values(), ""]))
    return {name: line for name, line in lines.items() if read.get(name) == values[name]}


def assignments(text: str, masked: Masked) -> dict[str, str]:
    """The names and values that a destination's text stands for."""
    values = {secret.placeholder: secret.value for secret in masked.secrets}
    found = {}
    for line in text.strip().splitlines():
        match = re.fullmatch(_LINE, line.strip())
        if not match or not envfile.is_our_name(match[1]) or match[2] not in values or match[1] in found:
            remedy = "Write one MEMORY_NAME=[SECRET-1] a line, with the entry's own placeholders."
            raise RefusedError("an env destination has a line that cannot go in .env", remedy)
        found[match[1]] = values[match[2]]
    return found


def addition(content: str, values: dict[str, str]) -> str:
    existing, lines = envfile.parse(content), _lines(content, values)
    for name, value in values.items():
        if existing.get(name, value) != value:
            raise RefusedError(f".env already has {name}, with another value", "Choose another name.")
        if name not in lines:
            raise RefusedError(f"the value of {name} would not survive in .env", "Move it to a vault by hand.")
    return "".join(f"{line}\n" for name, line in lines.items() if name not in existing)
