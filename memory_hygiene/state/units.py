"""A file as a list of units, entries or lines, that can be compared whatever their line ends."""

import re
from collections.abc import Collection, Sequence

LINES = "\n"
_BOM = "\ufeff"


def _text(raw: bytes | None) -> str:
    return (raw or b"").decode("utf-8", "surrogateescape")


def split(raw: bytes | None, separator: str) -> list[str]:
    """Lines as they are; entries as Hermes reads them, stripped and without empty ones."""
    text = _text(raw).removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")
    if separator == LINES:
        return text.removesuffix("\n").split("\n") if text else []
    return [entry for piece in text.split(separator) if (entry := piece.strip())]


def join(units: Sequence[tuple[str, int | None]], separator: str, like: bytes, end: str, final_newline: bool) -> bytes:
    """Write units with the BOM of `like`. A line that comes with its index there keeps its own line end."""
    if separator == LINES:
        ends = re.findall(r"\r\n|\r|\n", _text(like))
        parts = [part for unit, at in units for part in (unit, end if at is None or at >= len(ends) else ends[at])]
        text = "".join(parts if final_newline else parts[:-1])
    else:
        text = separator.join(unit for unit, _ in units).replace("\n", end)
    return (_BOM * like.startswith(_BOM.encode()) + text).encode("utf-8", "surrogateescape")


def solid(units: Sequence[str]) -> list[str]:
    """The units that say something."""
    return [unit for unit in units if unit.strip()]


def gained(old: bytes | None, new: bytes | None, separator: str) -> set[str]:
    return set(solid(split(new, separator))) - set(split(old, separator))


def heading_levels(lines: Sequence[str]) -> list[int]:
    """For each line, its level as a Markdown heading, or 0."""
    levels = []
    fenced = False
    for line in lines:
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        marks = len(line) - len(line.lstrip("#"))
        levels.append(marks if not fenced and line[marks : marks + 1] == " " else 0)
    return levels


def frontmatter_length(lines: Sequence[str]) -> int:
    return lines.index("---", 1) + 1 if lines[:1] == ["---"] and "---" in lines[1:] else 0


def frame(lines: Sequence[str]) -> Sequence[str]:
    """What makes a file that file: its frontmatter and its title, with the blank lines after them."""
    start = frontmatter_length(lines)
    said = (at for at in range(start, len(lines)) if lines[at].strip())
    end = next(said, len(lines))
    if any(heading_levels(lines[end : end + 1])):
        end = next(said, len(lines))
    return lines[:end]


def headings_over(lines: Sequence[str], wanted: Collection[str]) -> set[int]:
    """The headings, and the blank line on each side of them, of the sections that hold a wanted line."""
    found: set[int] = set()
    above: list[tuple[int, int]] = []
    for at, level in enumerate(heading_levels(lines)):
        while level and above and above[-1][0] >= level:
            above.pop()
        if lines[at] in wanted:
            found.update(heading for _, heading in above)
        if level:
            above.append((level, at))
    beside = {near for at in found for near in (at - 1, at + 1) if 0 <= near < len(lines)}
    return found | {near for near in beside if not lines[near].strip()}
