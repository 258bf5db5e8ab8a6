"""A write as the guard sees it, and the pins that it must respect."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from memory_hygiene.resources import state_root


class Text(NamedTuple):
    """An entry, or what stands between entries. It is not masked."""

    text: str
    context: str = ""


class Write(NamedTuple):
    path: Path
    before: list[Text]
    after: list[Text]


def read_file(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


def pinned_texts(path: Path, state_dir: Path | None) -> list[str]:
    """Every store is asked, since one file can belong to several. A ledger is parsed only if it names the file."""
    real = os.path.realpath(path)
    spelled = json.dumps(real, ensure_ascii=False).encode("utf-8", "surrogatepass")
    ledgers = (file.read_bytes() for file in state_root(state_dir).glob("*/ledger.json"))
    pins = (pin for raw in ledgers if spelled in raw for pin in json.loads(raw).get("pins", ()))
    return [pin["text"] for pin in pins if pin["path"] == real]
