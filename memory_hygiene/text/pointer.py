"""The line in memory that leads the agent to text that was moved out of it."""

import os
import re
from functools import lru_cache
from pathlib import Path

_OPENING = "Reference notes, one file per topic (look there before asking): "
_real = lru_cache(maxsize=4)(os.path.realpath)


def _spellings(path: Path) -> list[str]:
    """Agents resolve a relative path against their working folder, so only these two forms lead anywhere."""
    home, full = _real(os.path.expanduser("~")), str(path)
    return [f"~{full.removeprefix(home)}", full] if home != "/" and full.startswith(f"{home}/") else [full]


def shortest(path: Path) -> str:
    return _spellings(path)[0]


def pointer_to(folder: Path) -> str:
    return f"{_OPENING}{shortest(folder)}/"


def is_pointer(text: str) -> bool:
    """Whether this is our own line and nothing more."""
    return text.startswith(_OPENING) and text.endswith("/") and "\n" not in text


def leads_to(text: str, file: Path) -> bool:
    """Whether `text` names this file or its folder."""
    names = (*_spellings(file), *_spellings(file.parent))
    return any(name in text and re.search(rf"(?<![\w/.]){re.escape(name)}(?!/?[\w-]|\.\w)", text) for name in names)
