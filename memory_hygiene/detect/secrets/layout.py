"""Secrets that a table's header, a heading or a lead-in announces."""

from collections.abc import Iterator
from functools import lru_cache

from memory_hygiene.detect.secrets.accounts import find_pairs
from memory_hygiene.detect.secrets.cues import LABELS
from memory_hygiene.detect.secrets.hits import Hit, shifted
from memory_hygiene.detect.secrets.prose import find_in_prose, is_public, read
from memory_hygiene.detect.secrets.tokens import tokens
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_LONGEST = 600  # of a title, and of the part of a line or cell that is read
_TITLE_WORDS = 5  # a longer title mentions its cue, and is not about it
# What a title's cue makes of the lines below it: their values must look the part.
_BELOW = {"password": "pass", "login": "pass", "recovery": "recovery", "seed": "seed"}
_BELOW |= dict.fromkeys(("api-key", "access-token", "client-secret", "secret"), "key")


def find_in_layout(view: View, context: str) -> list[Hit]:
    """`context` is the headings and lead-ins above the text, joined by " > ", and then its table's header row."""
    path, _, last = context.rpartition("\n")
    header = last if "|" in last and "|" in view.text else ""
    titles = [title for title in (path if header else context).split(" > ") if not pattern(r"line \d+").match(title)]
    outer = next(filter(None, map(_announced, reversed(titles))), "")
    hits = _after_lead_in(view.text, titles[-1]) if titles and titles[-1] else []
    if outer or any(_columns(header)) or (view.cues and "\n" in view.text):
        for offset, line, kind, columns in _lines(view.text, outer, _columns(header)):
            hits += shifted(_in_row(line, columns) if any(columns) else _under_title(line, kind), offset)
    return hits


def _after_lead_in(text: str, lead: str) -> list[Hit]:
    """A block that is one word goes on from the sentence above it: "The NAS password is:"."""
    alone = pattern(r"(?:```\w*+\n)?\s*+(\S++)(?:\s*+```)?").fullmatch(text)
    if not alone:
        return []
    before = View(f"{lead[-_LONGEST:]} ").text
    hits = [hit for hit in find_in_prose(View(before + alone[1])) if hit.start >= len(before)]
    return shifted(hits, alone.start(1) - len(before))


def _lines(text: str, outer: str, columns: tuple[str, ...]) -> Iterator[tuple[int, str, str, tuple[str, ...]]]:
    """Each line that a title or a header speaks of: its offset, its text, the title's kind and the columns' kinds."""
    headings = [(0, outer)]
    introduced = previous = ""  # by a line such as "Passwords:", for the list below it
    for match in pattern(r"[^\n]+").finditer(text):
        line = match[0]
        if line.strip() == "§":
            headings, introduced, columns = [(0, outer)], "", ()
        elif heading := pattern(r"(#{1,6}) (.*)").match(line):
            headings = [one for one in headings if one[0] < len(heading[1])]
            headings.append((len(heading[1]), _announced(heading[2]) or headings[-1][1]))
            introduced, columns = "", ()
        elif "|" in previous and "-" in line and not line.strip("|-: \r"):
            columns = _columns(previous)
        else:
            columns = columns if "|" in line else ()
            if not pattern(r"[-*+] |[\s\d|]").match(line):
                introduced = _announced(line) if line.rstrip("*\r ").endswith(":") else ""
            if (kind := introduced or headings[-1][1]) or any(columns):
                yield match.start(), line, kind, columns
        previous = line


@lru_cache(maxsize=256)
def _in_row(line: str, columns: tuple[str, ...]) -> list[Hit]:
    hits = []
    for (offset, cell), kind in zip(_cells(line), columns, strict=False):
        if kind and len(cell) <= _LONGEST:
            found = find_pairs(View(cell), announced=True) if kind in ("login", "password") else []
            hits += shifted(found, offset) or shifted(read(f":{cell}", kind), offset - 1)
    return hits


@lru_cache(maxsize=256)
def _under_title(line: str, kind: str) -> list[Hit]:
    """A line of a value alone, or of a short name and a value: "NAS: X"."""
    line = line if len(line) <= _LONGEST else line[:_LONGEST].rpartition(" ")[0]
    if kind == "pass" and (pairs := find_pairs(View(line), announced=True)):
        return pairs
    start = len(line) - len(line.lstrip(" \t-*+"))
    name = pattern(r"(.{1,40}?)(?::\**| [—–=-]) ").match(line, start)
    if name and any(token.among("label") for token in list(tokens(name[1].strip("*")))[-1:]):
        return []
    start = name.end() if name else start
    return [
        hit for hit in shifted(read(f":{line[start:]}", kind), start - 1) if kind != "pass" or hit.start < start + 3
    ]


def _cells(line: str) -> Iterator[tuple[int, str]]:
    start = line.find("|") + 1 if line.lstrip().startswith("|") else 0
    for match in pattern(r"((?:[^|\\]++|\\.?)*+)(?:\||$)").finditer(line, start):
        yield match.start(), match[1]


@lru_cache(maxsize=256)
def _columns(header: str) -> tuple[str, ...]:
    kinds = tuple(_subject(cell) for _, cell in _cells(header[:_LONGEST]))
    return tuple(kind if kind != "code" else "" for kind in kinds)


def _announced(title: str) -> str:
    return _BELOW.get(_subject(title[:_LONGEST]), "")


@lru_cache(maxsize=1024)
def _subject(title: str) -> str:
    """The kind of the last cue that a title is about: "Passwords", but not "Password policy"."""
    view = View(title)
    for start, end, kind in reversed(view.cues) if len(title.split()) <= _TITLE_WORDS else ():
        following = next(tokens(view.flat, end), None)
        ends = not following or not following.text.isalpha() or following.among("function", "preposition", "filler")
        if ends and kind in LABELS and not is_public(kind, view.flat[:start]) and view.flat[start - 1 : start] != "1":
            return kind
    return ""
