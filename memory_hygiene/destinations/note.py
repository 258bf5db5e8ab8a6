"""Facts, handoff notes, postmortems and project files: a title, and a bullet for each text."""

import re
from pathlib import Path

from memory_hygiene.templating import render


def _title(path: Path) -> str:
    day, rest = re.split(r"(?<=\d{4}-\d\d-\d\d)|^(?!\d{4}-\d\d-\d\d)", path.stem, maxsplit=1)
    words = re.sub(r"(?<!\d)-|-(?!\d)|_", " ", rest).strip()
    return ": ".join(filter(None, (day, words[:1].upper() + words[1:])))


def holds(content: str, text: str) -> bool:
    """Whether the file has this text, whatever its indentation."""
    return " ".join(text.split()) in " ".join(content.split())


def addition(path: Path, content: str, text: str) -> str:
    """What to append to a note that holds `content`. A text is never written twice."""
    bullet = render("destinations/note.md.j2", new=False, text=text)
    if f"\n{bullet}" in f"\n{content}":
        return ""
    return bullet if content.strip() else render("destinations/note.md.j2", new=True, title=_title(path), text=text)
