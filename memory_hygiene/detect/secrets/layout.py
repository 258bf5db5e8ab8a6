"""Secrets that a table's header or a heading announces."""

from collections.abc import Iterator
from functools import lru_cache

from memory_hygiene.detect.secrets.accounts import pairs
from memory_hygiene.detect.secrets.cued import hit, read
from memory_hygiene.detect.secrets.cues import Cue, find_cues
from memory_hygiene.detect.secrets.hits import Hit
from memory_hygiene.detect.secrets.reading import Tie
from memory_hygiene.detect.secrets.senses import is_public
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_LONGEST = 600  # of a title, and of the part of a line or cell that is read
_HEADS_SECTION = ("password", "login", "api key", "access token", "client secret", "recovery", "seed")


def find_in_layout(view: View, cues: list[Cue], context: str) -> list[Hit]:
    text = view.text
    header = context if "|" in context and "|" in text else ""
    outer = "" if header or not context else _heading_family(context[:_LONGEST])
    columns = _columns(header[:_LONGEST]) if header else ()
    if not outer and not any(columns) and not (cues and "\n" in text):
        return []
    hits: list[Hit] = []
    headings = [(0, outer)]
    introduced = previous = ""  # by a line such as "Passwords:", for the list below it
    seen: dict[tuple[str, str, tuple[str, ...]], list[Hit]] = {}
    offset = 0
    for line in text.split("\n"):
        stripped = line.strip()
        if stripped == "§":
            headings, introduced, columns = [(0, outer)], "", ()
        elif stripped.startswith("#") and (title := stripped.lstrip("#")).startswith(" "):
            level = len(stripped) - len(title)
            headings = [heading for heading in headings if heading[0] < level]
            headings.append((level, _heading_family(title[:_LONGEST]) or headings[-1][1]))
            introduced, columns = "", ()
        elif "|" in previous and "-" in stripped and not stripped.strip("|-: "):
            columns = _columns(previous[:_LONGEST])
        elif stripped:
            columns = columns if "|" in line else ()
            if not line.startswith(("-", "*", "+", " ", "\t")) and not line[0].isdigit():
                introduced = _heading_family(stripped[:_LONGEST]) if stripped.rstrip("*").endswith(":") else ""
            family = introduced or headings[-1][1]
            if family or any(columns):
                key = line, family, columns
                if key not in seen:
                    seen[key] = list(_in_row(line, columns) if any(columns) else _under_heading(line, family))
                hits += [Hit(found.start + offset, found.end + offset, *found[2:]) for found in seen[key]]
        previous = line
        offset += len(line) + 1
    return hits


def _in_row(line: str, columns: tuple[str, ...]) -> Iterator[Hit]:
    for (offset, cell), family in zip(_cells(line), columns, strict=False):
        if family and len(cell) <= _LONGEST:
            lead = "login: " if family in ("login", "account") else ": "
            spans = read(lead + cell, family)
            if family in ("login", "account"):
                spans += pairs(lead + cell, len("login"), firm=True)
            yield from (hit(span, family, offset - len(lead)) for span in spans)


def _under_heading(line: str, family: str) -> Iterator[Hit]:
    item = line.lstrip(" \t-*+") if not line.lstrip().startswith("**") else line.lstrip()
    offset = len(line) - len(item)
    if len(item) > _LONGEST:
        item = item[:_LONGEST].rpartition(" ")[0]
    if family in ("password", "login"):
        yield from (hit(span, family, offset) for span in pairs(item, 0, firm=True))
        family = "pass"
    yield from (hit(span, family, offset) for span in read(item, family, Tie.LINKED))


def _cells(line: str) -> Iterator[tuple[int, str]]:
    start = line.find("|") + 1 if line.lstrip().startswith("|") else 0
    for match in pattern(r"((?:[^|\\]++|\\.?)*+)(?:\||$)").finditer(line, start):
        yield match.start(), match[1]


@lru_cache(maxsize=256)
def _columns(header: str) -> tuple[str, ...]:
    families = tuple(_named(cell)[-1] if len(cell.split()) <= 4 else "" for _, cell in _cells(header))
    if "login" in families or "account" in families:  # beside a user name, "Pass" is a password
        return tuple("password" if family == "pass" else family for family in families)
    return families


@lru_cache(maxsize=256)
def _heading_family(title: str) -> str:
    return next((family for family in reversed(_named(title)) if family in _HEADS_SECTION), "")


def _named(title: str) -> list[str]:
    """The families of the cues that a title is about: "Passwords", but not "Password policy"."""
    view = View(title)
    families = [""]
    for start, end, family in find_cues(view):
        ends = pattern(r"\s*(?:$|[^\w\s]|(?:and|for|und|et|e|y|и|number|no)\b)").match(view.flat, end)
        if ends and not is_public(family, view.flat[:start]) and view.flat[start - 1 : start] != "1":
            families.append(family)
    return families
