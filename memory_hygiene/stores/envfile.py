"""A store's .env, where credentials go."""

import io
import os
import re
from pathlib import Path

from memory_hygiene.errors import UnreadableError
from memory_hygiene.stores.files import read_text

ENV_FILE = ".env"
# Hosts act on names that they know, so ours keep to a prefix that none of them uses.
PREFIX = "MEMORY_"
_CREDENTIAL = r"_(?:PASSWORD|KEY|TOKEN|SECRET|PIN|CODE|PHRASE|WEBHOOK_URL)(?:_\d+)?$"


def is_our_name(name: str) -> bool:
    return bool(re.fullmatch(rf"{PREFIX}(?!HYGIENE_)[A-Z0-9_]{{1,60}}", name))


def parse(text: str) -> dict[str, str]:
    from dotenv import dotenv_values

    # To expand, it copies all the variables for each one, even where there is nothing to expand.
    values = dotenv_values(stream=io.StringIO(text), interpolate="${" in text)
    return {name: value or "" for name, value in values.items()}


def content(root: Path | None) -> str:
    try:
        return (read_text(root / ENV_FILE) if root else None) or ""
    except UnreadableError:
        return ""  # only a merge needs to read it, and that one says so


def moved_secrets(root: Path | None) -> dict[str, str]:
    """The credentials that earlier merges put in .env, by name. The owner's own MEMORY_LIMIT is not one."""
    ours = "\n".join(line for line in content(root).splitlines() if line.startswith(PREFIX))
    values = parse(ours) if ours else {}
    return {name: value for name, value in values.items() if is_our_name(name) and re.search(_CREDENTIAL, name)}


def assignment(name: str, value: str) -> str | None:
    """The line that python-dotenv reads back as exactly `value`, if there is one."""
    if "${" in value:
        return None  # it would be expanded, even inside single quotes
    if "\n" in value:
        line = name + '="' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    else:
        line = name + "='" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    # A later line shows up a value whose last character swallows the closing quote.
    return line if parse(f"{line}\nLATER='a\"b'") == {name: value, "LATER": 'a"b'} else None


def git_would_track(root: Path) -> bool:
    file = Path(os.path.realpath(root / ENV_FILE))
    if not any(os.path.lexists(folder / ".git") for folder in file.parents):
        return False
    import subprocess

    command = ["git", "-c", "core.fsmonitor=", "check-ignore", "--quiet", "--", file.name]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        return bool(
            subprocess.run(command, cwd=file.parent, env=environment, capture_output=True, timeout=10).returncode
        )
    except (OSError, subprocess.TimeoutExpired):
        return True
