"""Styled, wrapped lines for a terminal. All text is made inert here, so no caller can forget to."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from memory_hygiene.text.inert import visible

Segment = tuple[str, str]  # text, style
_CODES = {
    "bold": "1", "dim": "2", "error": "1;31", "warning": "33", "note": "2", "good": "32", "command": "36",
    "marked": "1;4;33", "cut": "9;31", "gone": "31", "added": "32", "key": "1;36",
}  # fmt: skip
# Without colour, these must still show.
_BRACKETS = {"marked": ("«", "»"), "cut": ("[-", "-]"), "added": ("{+", "+}")}
_GAUGE_CELLS = 20
PROGRAM = "memory-hygiene"


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _words(text: str, room: int) -> Iterator[str]:
    """Pieces between which a line may break: after a space, or beside a wide character."""
    for word in re.findall(r"\n|[ \t]+|[\u2e80-\ud7ff\uff00-\uffef]|[^ \t\n\u2e80-\ud7ff\uff00-\uffef]+", text):
        yield from (word[start : start + room] for start in range(0, len(word), room))


@dataclass(slots=True)
class Screen:
    width: int | None = None  # None leaves wrapping to the reader
    colour: bool = False
    program: str = PROGRAM  # how its reader starts the tool
    lines: list[str] = field(default_factory=list)

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour and style and text else text

    def add(self, *segments: str | Segment, indent: int = 0, hang: int = 0, wrap: bool = True) -> None:
        """One paragraph. Its later lines are indented by `hang` more."""
        limit = max(self.width, indent + hang + 10) if self.width and wrap else None
        line, used = " " * indent, indent
        for text, style in ((one, "") if isinstance(one, str) else one for one in segments):
            opening, closing = ("", "") if self.colour else _BRACKETS.get(style, ("", ""))
            text, run = opening + visible(text).replace("\t", "    ") + closing, ""
            for word in _words(text, limit - indent - hang) if limit else re.split(r"(\n)", text):
                if word == "\n" or (limit and used + width_of(word) > limit):
                    self.lines.append((line + self._paint(run.rstrip(" "), style)).rstrip(" "))
                    line, used, run = " " * (indent + hang), indent + hang, ""
                    word = word.strip(" \n")
                run, used = run + word, used + (width_of(word) if limit else 0)
            line += self._paint(run, style)
        self.lines.append(line.rstrip(" "))

    def blank(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def field(self, name: str, *segments: str | Segment) -> None:
        self.add((f"{name:<9} ", "dim"), *segments, indent=2, hang=10)

    def command(self, lead: str, command: str, indent: int = 0) -> None:
        """Never wrapped, so that it can be copied."""
        command = self.program + command.removeprefix(PROGRAM) if command.startswith(f"{PROGRAM} ") else command
        self.add(lead, (command, "command"), indent=indent, wrap=False)

    def gauge(self, name: str, size: int, limit: int | None, *more: str | Segment) -> None:
        if not limit:
            self.add(name, f"  {size:,} chars", *more, indent=2, hang=2)
            return
        filled = min(_GAUGE_CELLS, (size * _GAUGE_CELLS + limit // 2) // limit)
        style = "error" if size > limit else "warning" if size * 10 >= limit * 9 else "good"
        bar = [("█" * filled, style), ("░" * (_GAUGE_CELLS - filled), "dim")]
        self.add(
            f"{name:<9} ",
            *bar,
            f" {size:>5,}/{limit:,} ",
            (f"{size * 100 // limit:>3}%", style),
            *more,
            indent=2,
            hang=2,
        )

    def take(self) -> str:
        text, self.lines = "".join(f"{line}\n" for line in self.lines), []
        return text
