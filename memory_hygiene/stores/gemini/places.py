"""Where Gemini CLI keeps its files."""

from collections.abc import Iterator
from pathlib import Path

from memory_hygiene.stores.claude_code.places import FOLDER, in_use
from memory_hygiene.stores.markdown.folders import has_text, names_in, real

HOME = ".gemini"
INSTRUCTIONS = "GEMINI.md"


def installed() -> list[Path]:
    return [Path.home() / HOME]


def stores(home: Path | None = None) -> Iterator[Path]:
    """This machine's, unless another home is given."""
    home = home or real(Path.home()) / HOME
    if has_text(home / INSTRUCTIONS):
        yield home / INSTRUCTIONS
    yield from in_use(home / "tmp" / name / FOLDER for name in names_in(home / "tmp"))
