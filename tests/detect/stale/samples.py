"""The marked entries in entries/, by file and line."""

import re
from datetime import date
from pathlib import Path

from memory_hygiene.detect.stale import read
from memory_hygiene.lang.trim import cut

TODAY = date(2026, 12, 25)
ENTRIES = {
    f"{file.stem}-{number}": line
    for file in sorted((Path(__file__).parent / "entries").glob("*.txt"))
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines()[1:], 2)
}


def letters(text):
    return "".join(char for char in text.casefold() if char.isalnum())


def trimmed(text):
    return cut(text, [one.span for one in read(text, TODAY).cuts if one.sure])


def written(*names):
    """Entries from training/, without their marks."""
    files = (Path(__file__).parent / "training" / f"{name}.txt" for name in names)
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()[1:] if line]
    return [re.sub("[⟦⟧⟨⟩]", "", line).replace("⏎", "\n") for line in lines]
