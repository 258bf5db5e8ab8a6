"""Installing the guard as a hook in a host's own settings."""

import difflib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import yaml

import memory_hygiene
from memory_hygiene.detect.secrets.masking import mask
from memory_hygiene.errors import RefusedError
from memory_hygiene.guard.claude_code import TOOLS
from memory_hygiene.setup import splice
from memory_hygiene.state.atomic import Access, temporary, write_error, write_new, write_private
from memory_hygiene.stores.files import line_end, read_bytes
from memory_hygiene.stores.structured import dig, parse_yaml

_OURS = re.compile(r"memory[-_]hygiene'? guard (?:hermes|claude-code)\b")


class Hooks(NamedTuple):
    file: str
    event: str
    afterwards: str


HOOKS = {
    "hermes": Hooks(
        "config.yaml",
        "pre_tool_call",
        "It is off until you agree: start `hermes` in a terminal, and answer its question. Then restart any gateway.",
    ),
    "claude-code": Hooks("settings.json", "PreToolUse", "It holds from Claude Code's next session on."),
}


def hook_command(host: str, state: Path) -> str:
    """With -P, since the host runs it in folders that its agent writes to."""
    command = [sys.executable, "-P", "-m", "memory_hygiene", "guard", host, "--state-dir", str(state)]
    probe = [sys.executable, "-I", "-c", "import memory_hygiene; print(memory_hygiene.__file__, end='')"]
    if subprocess.run(probe, capture_output=True, text=True).stdout != memory_hygiene.__file__:
        command = ["env", f"PYTHONPATH={Path(memory_hygiene.__file__).parents[1]}", *command]
    return shlex.join(command)


def _item(host: str, command: str) -> dict[str, Any]:
    if host == "hermes":
        return {"matcher": "memory", "command": command}
    return {"matcher": "|".join(TOOLS), "hooks": [{"type": "command", "command": command}]}


def _is_ours(text: object) -> bool:
    return isinstance(text, str) and bool(_OURS.search(text))


def _others(value: Any) -> Any:
    """The settings without our hook, and without what is empty."""
    if isinstance(value, list):
        return [other for item in value if (other := _others(item)) not in (None, {}, [])]
    if not isinstance(value, dict):
        return value
    if _is_ours(value.get("command")) or ("matcher" in value and "hooks" in value and not _others(value["hooks"])):
        return None
    return {key: other for key, item in value.items() if (other := _others(item)) not in (None, {}, [])}


def _changed(text: str, file: Path, event: str, item: dict[str, Any] | None) -> str:
    """The result is read again, so an unusual file is refused and never spoiled."""
    plain = splice.json_as_yaml if file.suffix == ".json" else str

    def hooks_in(text: str) -> list[Any]:
        hooks = dig(yaml.safe_load(plain(text)), "hooks", event)
        return hooks if isinstance(hooks, list) else []

    if file.suffix != ".json":
        parse_yaml(text, file)  # it refuses aliases that expand without bound
    old = yaml.safe_load(plain(text))
    if item in hooks_in(text):
        return text
    while (shorter := splice.without_item(text, plain(text), _is_ours)) != text:
        text = shorter
    if item:
        text = splice.with_item(text, plain(text), ("hooks", event), item)
    if (_others(yaml.safe_load(plain(text))) or {}) != (_others(old) or {}) or (item and item not in hooks_in(text)):
        raise ValueError
    return text


def _save(file: Path, raw: bytes) -> None:
    """Through a symlink, and with the owner and mode that the file has."""
    file = Path(os.path.realpath(file))
    if not file.exists():
        return write_private(file, raw)
    draft = temporary(file.parent, os.urandom(8).hex())
    try:
        write_new(draft, raw, Access.of(file), like=file)
        return os.replace(draft, file)
    except OSError as error:
        raise write_error(file, error) from None
    finally:
        draft.unlink(missing_ok=True)


def set_hook(host: str, folder: Path, command: str | None, dry_run: bool) -> list[str]:
    """Installs the command, or with None removes the hook. Returns the change and what became of it, as lines."""
    hooks, file = HOOKS[host], folder / HOOKS[host].file
    raw = read_bytes(file) or b""
    try:
        old = raw.decode().replace("\r\n", "\n") if line_end(raw) == "\r\n" else raw.decode()
        start = old if old.strip() or file.suffix != ".json" or not command else "{}\n"
        new = _changed(start, file, hooks.event, _item(host, command) if command else None)
    except (ValueError, yaml.YAMLError, RecursionError):
        remedy = f"Mend it, or edit hooks.{hooks.event} there by hand." + f" The command is: {command}" * bool(command)
        raise RefusedError(f"{file} is invalid or laid out unusually, and is left as it is", remedy) from None
    if new == old:
        return [f"The guard is {'already' if command else 'not'} in {file}."]
    # Settings hold keys, and a changed line may be a long one.
    before, after = (mask(text).text.splitlines() for text in (old, new))
    change = list(difflib.unified_diff(before, after, str(file), str(file), n=0, lineterm=""))
    if dry_run:
        return [*change, "Nothing was changed."]
    _save(file, (new.replace("\n", "\r\n") if line_end(raw) == "\r\n" else new).encode())
    return [*change, f"Added the guard to {file}. {hooks.afterwards}" if command else f"Removed the guard from {file}."]
