"""The one splitter: where the sentences and clauses of an entry end. It knows punctuation, and no grammar."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from memory_hygiene.aliases import Span
from memory_hygiene.lang.languages import all_languages, in_any_language
from memory_hygiene.text.patterns import pattern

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
_WRAP_WIDTH = 60  # no one wraps a paragraph narrower than this
# A list marker, a fence, a table row, a symbol used as a bullet, or a label.
_OPENS_LINE = r"[-*+•>] |#{1,6} |\d{1,2}[.)] |```|[|§■-➿⬀-⯿\U0001f300-\U0001faff]|(?:\*\*)?[A-Z][^\n.:]{0,40}:\**\s"
MARKER = r"[ \t]*+(?:(?:[-*+•>]|#{1,6}|\d{1,2}[.)])[ \t]++)?"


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


def _wraps(line: str, following: str) -> bool:
    """Whether a line ends only because its paragraph was wrapped."""
    line, following = line.rstrip(), following.lstrip().removeprefix("> " if line.startswith("> ") else "")
    if not line or not following or line.lstrip().startswith(("#", "|", "```")):
        return False
    if pattern(_OPENS_LINE).match(following):
        return False
    unclosed = line.count("(") > line.count(")")
    ended = line.rstrip("*_").endswith((".", "!", "?", ":", "。", "！", "？", "："))
    return unclosed or (not ended and (len(line) >= _WRAP_WIDTH or (line[-1] == "," and following[0].islower())))


def _unwrapped(text: str) -> str:
    lines = text.split("\n")
    return "".join(line + (" " if _wraps(line, below) else "\n") for line, below in pairwise(lines)) + lines[-1]


@lru_cache(maxsize=256)
def shield(text: str) -> str:
    """`text` at the same length, with wrapped lines joined, and what is quoted rather than said filled with HIDDEN."""
    return pattern(_SHIELDED).sub(_hide, _unwrapped(text) if "\n" in text else text)


def steps(plain: str) -> list[Span]:
    """The numbers of a list that counts 1, 2, 3, on one line or several."""
    if "2)" not in plain and "2." not in plain and "2、" not in plain:
        return []
    found: list[Span] = []
    for match in pattern(r"(?<![^\s:：；，。])\(?(\d{1,2})(?:[.)] |、|[.)](?=[\u4e00-\u9fff]))").finditer(plain):
        if int(match[1]) == len(found) + 1:
            found.append(match.span())
    return found if len(found) > 1 else []


def _is_ordinal(before: str, after: str) -> bool:
    """Whether the number between these two is the "3." of "am 3. März"."""
    month = after.partition(" ")[0].strip(".,;").lower()
    return before in in_any_language("before_ordinal") or any(
        month in names.split() for language in all_languages() if language.before_ordinal for names in language.months
    )


def _is_stop(plain: str, at: int) -> bool:
    before = plain[max(0, at - 12) : at]
    if not before or before[-1] == " ":
        return False
    word = before.rpartition(" ")[2].lstrip("(")
    if word.isdigit():
        return len(word) > 2 or not _is_ordinal(before.split()[-2:][0], plain[at + 2 : at + 14])
    following = plain[at + 2 : at + 3]
    if following.islower() and (len(word) == 1 or word == "etc" or word.endswith(("..", ".m"))):
        return False
    if word == "ms":
        return True  # milliseconds
    word = word.lower()
    short = word in in_any_language("before_number") and following.isdigit()
    return not short and word not in in_any_language("abbreviations")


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


def parse(plain: str, start: int = 0) -> list[Part]:
    """The parts of shielded text from `start` on, at every mark of punctuation."""
    start = marker_end(plain, start)
    return _parts(plain, [mark for mark in _marks(plain) if mark[0] >= start], start, len(plain), "line")


def grouped(parts: Iterable[Part], joined: tuple[Joint, ...] = ("colon", "comma")) -> list[list[Part]]:
    """Each part goes with the one before it if its joint is one of `joined`. By default, the groups are clauses."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and part.joint in joined:
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


def sentences(text: str, start: int = 0) -> list[list[Part]]:
    """The parts of each sentence. A line and a numbered step are sentences too."""
    return grouped(parse(shield(text), start), ("semi", "dash", "colon", "comma", "open"))


def split(text: str, commas: bool = False) -> list[Span]:
    """The clauses of `text`, in order, without the punctuation between them.

    Clauses end at sentence ends, semicolons, dashes, line ends and list numbers, and with `commas` also at commas,
    Latin or CJK. A label stays with the clause after its colon. A bracket that ends a clause is a clause of its
    own, without its brackets; one in the middle stays in its clause.
    """
    spans: list[Span] = []
    for group in grouped(parse(shield(text)), ("colon",) if commas else ("colon", "comma")):
        start, last = group[0].start, group[-1]
        aside = last.asides[-1] if last.asides else None
        if aside and aside.end == last.end and aside.parts and aside.start > last.start:
            spans.append((start, start + len(text[start : aside.start].rstrip())))
            spans.append((aside.parts[0].start, aside.parts[-1].end))
        else:
            spans.append((start, last.end))
    return spans


def leading_link(text: str) -> tuple[str, int]:
    """The title of the link that opens an index line, and where the hook after it begins. Else "" and 0."""
    link = pattern(r"[^\w\[]{0,8}\[([^\[\]\n]++)\]\([^()\n]*+\)[*_]*+(?:\s*+(?:[:—–]|--? |â€”)\s*+|\Z)").match(text)
    return (link[1], link.end()) if link else ("", 0)
