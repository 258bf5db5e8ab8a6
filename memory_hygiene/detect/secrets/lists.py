"""The word lists and patterns, each read or compiled on first use."""

from functools import cache
from pathlib import Path


@cache
def sections(name: str) -> dict[str, list[str]]:
    """The lines of a data file under each `[section]`, without comments."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in (Path(__file__).parent / "data" / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = found.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return found


@cache
def words(section: str) -> frozenset[str]:
    return frozenset(" ".join(sections("words")[section]).split())
