"""The word lists of all languages, and the patterns in data/. Each is read on first use."""

from functools import cache
from pathlib import Path

from memory_hygiene.lang.cues import read_phrases
from memory_hygiene.lang.languages import all_languages


def is_unspaced(char: str) -> bool:
    """Whether it is of a script in which a value may touch the words around it."""
    return "\u0e00" <= char <= "\u0e7f" or "\u3040" <= char <= "\u9fff" or "\uac00" <= char <= "\ud7af"


@cache
def _vocabulary() -> dict[str, set[str]]:
    """All languages count in every entry: "Passwort: X" is too short to show which one it is in."""
    found: dict[str, set[str]] = {}
    for language in all_languages():
        for kinds, phrase in read_phrases(language.code, "secrets"):
            for kind in kinds:
                found.setdefault(kind, set()).add(phrase)
    return found


@cache
def words(*kinds: str) -> frozenset[str]:
    """The words of these kinds in lang/data/*/secrets.txt."""
    return frozenset().union(*(_vocabulary().get(kind, ()) for kind in kinds))


@cache
def unspaced_words(kind: str) -> tuple[str, ...]:
    return tuple(word for word in words(kind) if is_unspaced(word[0]))


@cache
def sections(name: str) -> dict[str, list[str]]:
    """The lines of a file in data/ under each `[section]`, without comments."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in (Path(__file__).parent / "data" / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = found.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return found
