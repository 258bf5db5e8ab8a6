"""Where one clause of an entry ends and the next begins. Knows punctuation, and no vocabulary."""

import re
from functools import cache
from typing import Literal, NamedTuple

from memory_hygiene.model import Span

# What stands before a part. "open" is the first part inside a bracket.
Joint = Literal["line", "stop", "item", "semi", "dash", "colon", "comma", "open"]

HIDDEN = "\ue000"  # fills code, quotes, links and masks, so that offsets hold and nothing in them is read
_HIDDEN_STOP = "\ue001"  # the closing mark of a quote that ends its sentence
_SHIELDED = (
    r"```(?s:.*?)(?:```|\Z)|`[^`\n]++`"
    r"|\[[A-Z]++-\d++\]|\[\[[^\[\]\n]++\]\]|\[[^\[\]\n]*+\]\([^()\n]*+\)"
    r"|://[^\s，。；、（）]*[^\s，。；、（）.,;:!?)\]]"
    r'|"(?<![A-Za-z0-9]")[^"\n]{1,400}+"|“[^“”\n]{1,400}+”|„[^„“”"\n]{1,400}+[“”"]|«[^«»\n]{1,400}+»'
    r"|「[^「」\n]{1,400}+」|『[^『』\n]{1,400}+』|《[^《》\n]{1,400}+》|‘[^‘’\n]{1,200}+’"
    r"|'(?<![\w']')(?![\s\d])(?:[^'\n]|(?<=\w)'(?=\w)){1,200}+'(?!\w)"
)
_BREAKS = (
    r"[\n.!?。！？;；,，:：()（）—–|·\ue001-]"
    r"(?:(?<=[.!?])[*_]{0,2}+(?=\s|\Z)|(?<=[,;])(?=\s|\Z|[\u4e00-\u9fff])|(?<=:)[*_]{0,2}+(?=\s|\Z|[\u4e00-\u9fff])"
    r"|(?<=[\u4e00-\u9fff][,;])|(?<=[\u4e00-\u9fff]\.)(?![a-z])|(?<=[%)]\.)(?=[\u4e00-\u9fff])"
    r"|(?<=[,;])(?=[A-Za-z]{1,20}+[\u4e00-\u9fff])"
    r"|(?<= [|·–-])-?(?= )|(?<=—)—?|(?<=\ue001)(?= [A-ZА-Я])|(?<=[\n。！？；，：()（）]))"
)
_JOINTS: dict[str, Joint] = {
    "\n": "line",
    **dict.fromkeys(".!?。！？" + _HIDDEN_STOP, "stop"),
    **dict.fromkeys(";；|·", "semi"),
    **dict.fromkeys(",，", "comma"),
    **dict.fromkeys(":：", "colon"),
    **dict.fromkeys("—–-", "dash"),
}
_STRENGTH: tuple[Joint, ...] = ("comma", "dash", "semi", "colon", "item", "stop", "line", "open")
_SHORT = (
    "e.g i.e vs cf approx incl excl esp dr mr mrs ms prof st jr sr sra dra mme inc ltd fig dept ca z.b bzw ggf inkl "
    "evtl d.h u.a nr vgl ex p.ex ej p.ej aprox ud т.е т.к т.ч напр ул им см ок г tp u.s"
)
_SHORT_BEFORE_NUMBER = (
    "no jan feb mar apr jun jul aug sep sept oct nov dec okt dez max min máx mín núm pág p pp ch vol v ver est"
)
_ABBREVIATIONS, _BEFORE_NUMBER = frozenset(_SHORT.split()), frozenset(_SHORT_BEFORE_NUMBER.split())
_LONGEST_SHORT = max(map(len, _ABBREVIATIONS | _BEFORE_NUMBER))
_AFTER_ORDINAL = r" (?:Jan|Feb|Mär|Apr|Mai\b|Jun|Jul|Aug|Sep|Okt|Nov|Dez(?:\b|ember)|und |bis |des |jede)"
MARKER = r"[ \t]*+(?:(?:[-*+•>]|#{1,6}|\d{1,2}[.)])[ \t]++)?"


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiles on first use, not at import."""
    return re.compile(source)


class Part(NamedTuple):
    """Text between two marks of punctuation. Its span takes in the brackets that it holds."""

    start: int
    end: int
    joint: Joint
    asides: tuple["Aside", ...] = ()


class Aside(NamedTuple):
    """A pair of brackets, both included."""

    start: int
    end: int
    parts: tuple[Part, ...]


def _hide(match: re.Match[str]) -> str:
    found = match[0]
    ends_sentence = found[-1] in '"”»' and found[-2] in ".!?"
    return HIDDEN * (len(found) - 1) + (_HIDDEN_STOP if ends_sentence else HIDDEN)


def shield(text: str) -> str:
    """`text` at the same length, with everything that is quoted rather than said filled with HIDDEN."""
    return pattern(_SHIELDED).sub(_hide, text)


def steps(plain: str) -> list[Span]:
    """The numbers of a list that counts 1, 2, 3, on one line or several."""
    if "2)" not in plain and "2." not in plain and "2、" not in plain:
        return []
    found: list[Span] = []
    for match in pattern(r"(?<![^\s:：；，。])\(?(\d{1,2})(?:[.)] |、|[.)](?=[\u4e00-\u9fff]))").finditer(plain):
        if int(match[1]) == len(found) + 1:
            found.append(match.span())
    return found if len(found) > 1 else []


def _is_stop(plain: str, at: int) -> bool:
    before = plain[max(0, at - 8) : at]
    if not before or before[-1] == " ":
        return False
    word = before.rpartition(" ")[2].lstrip("(")
    if len(word) > _LONGEST_SHORT and not word.endswith(("..", ".m")):
        return True
    if word.isdigit():
        ordinal = before.endswith(tuple(f"{article} {word}" for article in ("am", "zum", "vom", "dem", "im")))
        return len(word) > 2 or not (ordinal or pattern(_AFTER_ORDINAL).match(plain, at + 1))
    following = plain[at + 2 : at + 3]
    if following.islower() and (len(word) == 1 or word == "etc" or word.endswith(("..", ".m"))):
        return False
    if word == "ms":
        return True  # milliseconds
    word = word.lower()
    return word not in _ABBREVIATIONS and not (word in _BEFORE_NUMBER and following.isdigit())


def _wraps(plain: str, at: int) -> bool:
    """Whether a line ends only because its paragraph was wrapped."""
    before = plain[max(0, at - 60) : at]
    long = len(before) == 60 and "\n" not in before and (before[-1].isalpha() or before[-1] == ",")
    return long and plain[at + 1 : at + 9].lstrip(" ")[:1].islower()


def _marks(plain: str) -> list[tuple[int, int, str]]:
    """Every mark that may part two clauses: its span, and its joint or its bracket."""
    numbers = steps(plain)
    in_number = {at for span in numbers for at in range(*span)} if numbers else ()
    found: list[tuple[int, int, str]] = [(start, end, "item") for start, end in numbers]
    for match in pattern(_BREAKS).finditer(plain):
        start, end = match.span()
        mark = plain[start]
        if start in in_number or (mark == "." and not _is_stop(plain, start)):
            continue
        if mark == "\n":
            if _wraps(plain, start):
                continue
            end = marker_end(plain, end)
        elif mark == _HIDDEN_STOP:
            start = end
        elif (
            mark in "—–-"
            and plain[max(0, start - 2) : start].strip().isdigit()
            and plain[end : end + 2].strip().isdigit()
        ):
            continue  # a range
        found.append((start, end, _JOINTS.get(mark, mark)))
    return sorted(found) if numbers else found


def marker_end(text: str, line_start: int) -> int:
    """Where a line's words begin, after its indent and its list marker."""
    match = pattern(MARKER).match(text, line_start)
    return match.end() if match else line_start


def _closers(marks: list[tuple[int, int, str]]) -> dict[int, int]:
    """For each opening bracket that is closed on its line, the index of the mark that closes it."""
    pairs, opened = {}, []
    for index, (_, _, kind) in enumerate(marks):
        if kind in "(（":
            opened.append(index)
        elif kind in ")）" and opened:
            pairs[opened.pop()] = index
        elif kind == "line":
            opened.clear()
    return pairs


def _is_code(text: str) -> bool:
    return text.replace(HIDDEN, "").isascii()


def _parts(plain: str, marks: list[tuple[int, int, str]], start: int, end: int, joint: Joint) -> list[Part]:
    inside = joint == "open"
    closers = _closers(marks) if "(" in plain or "（" in plain else {}
    parts: list[Part] = []
    asides: list[Aside] = []
    skip = -1
    for index, (left, right, kind) in enumerate([*marks, (end, end, "line")]):
        if index <= skip:
            continue
        if kind in "(（)）":
            if index in closers:
                skip = closers[index]
                call = left > 0 and plain[left - 1].isalnum() and _is_code(plain[left - 1 : marks[skip][1]])
                if not call and not inside:
                    held = _parts(plain, marks[index + 1 : skip], right, marks[skip][0], "open")
                    asides.append(Aside(left, marks[skip][1], tuple(held)))
            continue
        after: Joint = kind  # type: ignore[assignment]
        body = plain[start:left]
        words = body.strip()
        if words:
            start += len(body) - len(body.lstrip())
            parts.append(Part(start, start + len(words), joint, tuple(asides)))
            asides, joint = [], after
        else:
            joint = max(joint, after, key=_STRENGTH.index)
        start = right if right > start else start
    return parts


def parse(plain: str) -> list[Part]:
    """The parts of shielded text, at every mark of punctuation."""
    start = marker_end(plain, 0)
    return _parts(plain, [mark for mark in _marks(plain) if mark[0] >= start], start, len(plain), "line")


def split(text: str, commas: bool = False) -> list[Span]:
    """The clauses of `text`, in order, without the punctuation between them.

    Clauses end at sentence ends, semicolons, dashes, line ends and list numbers, and with `commas` also at commas,
    Latin or CJK. A label stays with the clause after its colon. A bracket that ends a clause is a clause of its
    own, without its brackets; one in the middle stays in its clause.
    """
    joined = ("colon",) if commas else ("colon", "comma")
    groups: list[list[Part]] = []
    for part in parse(shield(text)):
        if groups and part.joint in joined:
            groups[-1].append(part)
        else:
            groups.append([part])
    spans: list[Span] = []
    for group in groups:
        start, last = group[0].start, group[-1]
        aside = last.asides[-1] if last.asides else None
        if aside and aside.end == last.end and aside.parts and aside.start > last.start:
            spans.append((start, start + len(text[start : aside.start].rstrip())))
            spans.append((aside.parts[0].start, aside.parts[-1].end))
        else:
            spans.append((start, last.end))
    return spans
