"""Takes clauses out of an entry and mends what is left. It never rewords."""

from bisect import bisect_right
from collections.abc import Iterable

from memory_hygiene.lang.clauses import Part, leading_link, marker_end, parse, shield
from memory_hygiene.lang.cues import cue_list
from memory_hygiene.lang.emphasis import fitted
from memory_hygiene.lang.languages import languages_of
from memory_hygiene.lang.words import words as tokenize
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_STOPS = ".!?。！？"
_PAUSES = ",，、—–-|·;；"  # weakest first
_LEADING = r"(?:[ \t,，、;；:：—–。！？]|[.!?]++(?=[\s)]|[*_]*+\Z)|(?:--?|[|·→]|->)(?=\s|\Z))*+"
_MAX_LABEL = 60
_MOST_LABELS = 8  # that are dropped before one cut, as in "Work: Team: Status:"


def _merged(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans in order, joined where only punctuation parts them."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        start, end = max(start, 0), min(end, len(text))
        if start >= end:
            continue
        # After a bracket, a colon belongs to the label before the bracket.
        colons = "" if merged and text[merged[-1][0]] in "(（" else ":："
        if merged and not text[merged[-1][1] : start].strip(" \t()（）" + colons + _STOPS + _PAUSES):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _peel_end(text: str) -> tuple[str, str]:
    """The words of `text`, and the punctuation after them."""
    words = text.rstrip(" \t,，、;；:：—–。！？")
    if words.endswith((" -", " --", " |", " ·", " →", " ->")):
        words = words[: words.rindex(" ")].rstrip()
    if not words.endswith((" .", "/.", "/..")):
        words = words.rstrip(".!?")
    return words, text[len(words) :]


def _peel_start(text: str) -> tuple[str, str]:
    """The punctuation before the words of `text`, and the words."""
    match = pattern(_LEADING).match(text)
    end = match.end() if match else 0
    return text[:end], text[end:]


def _strength(marks: str) -> int:
    if any(mark in _STOPS for mark in marks):
        return len(_PAUSES)
    return max((_PAUSES.find(mark) for mark in marks), default=-1)


def _opening(words: str, capital: bool) -> str:
    """`words` as the start of a sentence. A name, path or command keeps its case."""
    for hit in cue_list("common", languages_of(words)).find(tokenize(words[:_MAX_LABEL]))[:1]:
        if not hit.span[0] and "connective" in hit.kinds:
            words = words[hit.span[1] :].lstrip(", ，")
    if capital and pattern(r"[^\W\d_A-Z]++(?:'[a-z]{1,2})?(?:[,:]? (?![-./~])|[.,;]?\Z)").match(words):
        word = words[:30].split(" ")[0]
        if word.islower() and (not word.isascii() or pattern("[aeiouy]").search(word)):
            return words[0].upper() + words[1:]
    return words


def _unmatched(gone: str) -> tuple[str, str]:
    """The bracket that `gone` closes but did not open, and the one that it opens but does not close."""
    closed, opened = "", []
    for bracket in pattern("[()（）]").findall(shield(gone)):
        if bracket in "(（":
            opened.append(bracket)
        elif opened:
            opened.pop()
        else:
            closed = bracket
    return closed, "".join(opened[:1])


def _without_label(words: str) -> str:
    """`words` less the label at their end, which now announces nothing."""
    tail = words[-_MAX_LABEL:]
    parts = parse(shield(tail))
    if not parts or (len(parts) == 1 and len(words) > _MAX_LABEL) or len(tail[parts[-1].start :].split()) > 4:
        return words + "."
    return words[: len(words) - len(tail) + parts[-1].start]


def _join(left: str, gone: str, right: str, last: bool, children: bool, dropped: int = 0) -> tuple[str, str]:
    """What stands on one line before and after the place of `gone`. `last`: no later cut is on the line."""
    closed, opened = _unmatched(gone)
    if closed and left.count("(") + left.count("（") > left.count(")") + left.count("）"):
        words = _peel_end(left)[0]
        left = words[:-1] if words.endswith(("(", "（")) else words + closed
    if opened:
        right = _peel_start(right)[1]
        right = right[1:] if right.startswith((")", "）")) else f" {opened}{right}"
    for opener, closer in ("()", "（）", "[]", ("**", "**"), "__", "**"):
        if left.rstrip().endswith(opener) and _peel_start(right)[1].startswith(closer):
            left, right = left.rstrip()[: -len(opener)], _peel_start(right)[1][len(closer) :]
            gone = opener + gone + closer
    words, before = _peel_end(left)
    after, rest = _peel_start(right)
    ending = _peel_end(gone.rstrip())[1]
    capital = not gone[:1].islower()
    if not words:
        if rest[:1] in ("(", "（") and (aside := pattern(r"[(（]([^()（）]*+)[)）](?=[.。;；]|\Z)").match(rest)):
            rest = aside[1] + rest[aside.end() :]
        return "", _opening(rest, capital)
    if words.endswith(("(", "（")):
        return words, _opening(rest, False)
    if rest.startswith((")", "）")) or (not after and pattern(r"[*_]++(?!\w)").match(right)):
        return words, rest
    if _strength(ending) > _strength(after):
        after = ending + after
    label = dropped < _MOST_LABELS and (":" in before or "：" in before or words.endswith((":**", ":__")))
    stopped = _strength(before) == len(_PAUSES)
    if last and not rest:
        if children and ":" in after + before + ending:
            return words + (before.split()[0] if stopped else ":"), ""
        if label:
            shorter = _without_label(words)
            return _join(shorter, "x", after, last, children, dropped + 1) if shorter else ("", "")
        stop = "".join(mark for mark in after if mark in _STOPS)[:1].translate(str.maketrans("!?！？", "..。。"))
        return words + (before.split()[0] if stopped else stop), ""
    if label:
        shorter = _without_label(words) if _strength(after) == len(_PAUSES) else ""
        if shorter.strip() and shorter != words + ".":
            return _join(shorter, "X", after + rest, last, children, dropped + 1)
        return left, _opening(rest, False)
    if stopped:
        return left, _opening(rest, capital)
    if _strength(after) > _strength(before) or ":" in after or "：" in after:
        return words + after, rest
    if before.strip():
        return left, rest
    return words + (" " if before or after else ""), rest


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _cut_line(line: str, spans: list[Span], children: bool) -> str:
    start = min(marker_end(line, 0), spans[0][0])
    done: list[str] = []
    left = line[start : spans[0][0]]
    for index, (begin, end) in enumerate(spans):
        last = index == len(spans) - 1
        right = line[end:] if last else line[end : spans[index + 1][0]]
        left = "".join(_join(left, line[begin:end], right, last, children))
        if len(left) > 8 * _MAX_LABEL:  # mending looks back only so far, which keeps a long line linear
            done.append(left[: -4 * _MAX_LABEL])
            left = left[-4 * _MAX_LABEL :]
    words = "".join([*done, left]).rstrip()
    return line[:start] + words if _says_something(words) else ""


def _says_something(text: str) -> bool:
    return any(char.isalnum() for char in text.removeprefix("[x]").removeprefix("[X]"))


def _by_line(lines: list[str], spans: list[Span]) -> list[list[Span]]:
    found: list[list[Span]] = []
    offset = first = 0
    for line in lines:
        end = offset + len(line)
        while first < len(spans) and spans[first][1] <= offset:
            first += 1
        here, index = [], first
        while index < len(spans) and spans[index][0] < end:
            here.append((max(spans[index][0], offset) - offset, min(spans[index][1], end) - offset))
            index += 1
        found.append(here)
        offset = end + 1
    return found


def cut(text: str, spans: Iterable[Span]) -> str:
    """`text` without the spans, mended; "" when nothing of substance is left."""
    spans = list(spans)
    box = pattern(r"\[[ xX]\] (?!\[[ xX]\] )").match(text)  # a checkbox stays while its line does
    opening = hook = box.end() if box else 0
    first = min(spans, default=(0, 0))[0]
    while (link := leading_link(text[hook:])[1]) and first >= hook + link:  # an index line keeps its link and dash
        hook += link
    if rest := _cut_words(text[hook:], [(start - hook, end - hook) for start, end in spans]):
        return text[:hook] + rest
    return text[:hook].rstrip().removesuffix("â€”").rstrip(":—–-").rstrip() if hook > opening else ""


def _cut_words(text: str, spans: list[Span]) -> str:
    text, merged = fitted(text, _merged(text, spans))
    merged = _merged(text, merged)
    if not merged:
        return text
    lines = text.split("\n")
    kept: list[str] = []  # from the last line up, so that a label knows whether anything is left under it
    emptied = False
    for line, here in zip(reversed(lines), reversed(_by_line(lines, merged)), strict=True):
        below = kept[-1] if kept else ""
        children = bool(below.strip()) and (_indent(below) > _indent(line) or marker_end(line, 0) == 0)
        mended = _cut_line(line, here, children) if here else line
        orphan = emptied and not children and mended.rstrip("*_ ").endswith((":", "："))
        if orphan:
            mended = line[: marker_end(line, 0)] + _without_label(mended[marker_end(line, 0) :].rstrip("*_ :："))
            mended = mended.rstrip() if _says_something(mended[marker_end(line, 0) :]) else ""
        if mended.strip() or not (here or orphan or (emptied and not below.strip())):
            kept.append(mended)
        emptied = not mended.strip() and bool(here or orphan or emptied)
    result = "\n".join(reversed(kept)).strip("\n").rstrip()
    if result and marker_end(text, 0) == 0 and _indent(result):
        result = _promoted(result)
    return result if _says_something(result) else ""


def _promoted(text: str) -> str:
    """Child lines whose parent is gone: the first takes its place."""
    return text[marker_end(text, 0) :]


def label_of(text: str) -> str:
    """The few words before an entry's first colon, or the title of its opening link."""
    if link := pattern(r"\[([^\[\]\n]++)\]\(").match(text):
        return str(link[1])
    parts = parse(shield(text[: 2 * _MAX_LABEL]))
    if not parts or not text.startswith((":", "："), parts[0].end) or parts[0].end > _MAX_LABEL:
        return ""
    end = parts[0].asides[0].start if parts[0].asides else parts[0].end
    return text[parts[0].start : end].strip("*_ ")


def _parent(text: str, before: list[Part], at: int) -> Part | None:
    """The first part of the nearest line above that is indented less."""

    def depth(offset: int) -> int:
        return _indent(text[text.rfind("\n", 0, offset) + 1 : offset + 1])

    return next((part for part in reversed(before) if part.joint == "line" and depth(part.start) < depth(at)), None)


def _subject(text: str, at: int) -> str:
    """The start of the sentence in which a cut begins, or of the line that the cut hangs under."""
    parts = parse(shield(text))
    index = bisect_right([part.start for part in parts], at) - 1
    while index > 0 and parts[index].joint not in ("line", "stop", "item"):
        index -= 1
    start = parts[index].start if index >= 0 else at
    if start >= at and (parent := _parent(text, parts[: max(index, 0)], at)):
        start, at = parent.start, parent.end
    before = text[start:at].replace("**", "")
    words = _peel_end(before.rstrip("(（ "))[0]
    if len(words) > _MAX_LABEL or words.startswith("["):
        if label_of(text):
            return ""
        words = words[:_MAX_LABEL].rsplit(" ", 1)[0] + "…"
    if _unmatched(words)[1]:
        words = words[: max(words.rfind("("), words.rfind("（"))].rstrip()
    return words + (": " if before.rstrip().endswith((":", "：")) else " — ") if _says_something(words) else ""


def _piece(text: str) -> str:
    piece = _peel_end(text.strip())[0]
    closed, opened = _unmatched(piece)
    piece = {")": "(", "）": "（", "": ""}[closed] + piece + {"(": ")", "（": "）", "": ""}[opened]
    piece = piece.replace("**", "") if piece.count("**") % 2 else piece
    return piece[1:-1] if pattern(r"[(（][^()（）]*+[)）]").fullmatch(piece) else piece


def excerpt(text: str, spans: Iterable[Span]) -> str:
    """The text of the spans as it should stand in a note: with what says what it is about."""
    merged = _merged(text, spans)
    if not merged or not cut(text, merged):
        return text.strip() if merged else ""
    pieces = [_piece(text[start:end]) for start, end in merged]
    wide = bool(pattern("[\u3400-\u9fff]").search(pieces[-1]))
    said = ("；" if wide else "; ").join(pieces) + ("。" if wide else ".")
    label, said = label_of(text), _subject(text, merged[0][0]) + said
    return said if not label or label in said[: 2 * _MAX_LABEL] else f"{label}: {said}"
