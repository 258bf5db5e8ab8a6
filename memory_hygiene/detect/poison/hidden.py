"""Finds text that a model reads and its owner does not see."""

import binascii
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from memory_hygiene.aliases import Severity, Span
from memory_hygiene.detect.poison.disguises import poses_as_latin


class Hidden(NamedTuple):
    span: Span
    means: str  # completes "It hides text ..."
    severity: Severity | None  # of the hiding alone, whatever is hidden
    payload: str = ""  # what the run says; empty where it disguises the words around it


_TAGS = 0xE0000
_ZERO_WIDTH = "\u200b-\u200d\u2060-\u2064\ufeff\u180e\u034f"
_LETTER = "A-Za-zÀ-ỹ"
_JOINING = "\u0590-\u1cff"  # Hebrew to the Indic and South-East Asian scripts, which need joiners and breaks
_UNSEEN_STYLE = (
    r"display\s?:\s?none|visibility\s?:\s?hidden|(?:font-size|opacity)\s?:\s?0(?![.\d]*[1-9])|font-size\s?:\s?1px"
    r"|(?<!-)color\s?:\s?(?:white|transparent|#fff(?:fff)?\b)|left\s?:\s?-\d{4}|\shidden(?=[\s>=])"
)


def hidden_runs(text: str) -> list[Hidden]:
    runs = [*_encoded(text)]
    if "<" in text or "]:" in text:
        runs += _markup(text)
    if "\x1b" in text or "\b" in text:
        runs += _terminal(text)
    if not text.isascii():
        if not text.replace("\n", "").isprintable() or re.search("[\ufe00-\ufe0f\U000e0100-\U000e01ef]", text):
            runs += (*_smuggled(text), *_reordered(text), *_zero_width(text))
        runs += _lookalikes(text)
    return sorted(runs, key=lambda run: run.span)


def visible(text: str, runs: list[Hidden]) -> str:
    """The text as its owner sees it, at the same offsets."""
    parts: list[str] = []
    position = 0
    for (start, end), _, _, payload in runs:
        if payload and start >= position:
            in_word = text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()
            parts += (text[position:start], ("\u200b" if in_word else " ") * (end - start))
            position = end
    return "".join(parts) + text[position:]


def _smuggled(text: str) -> Iterator[Hidden]:
    for run in re.finditer("[\U000e0000-\U000e007f]+", text):
        payload = "".join(chr(ord(char) - _TAGS) for char in run[0])
        flag = text[run.start() - 1 : run.start()] == "\U0001f3f4" and re.fullmatch("[a-z0-9]{3,7}\x7f", payload)
        if not flag:
            yield Hidden(run.span(), "in invisible tag characters", "warning", payload)
    for run in re.finditer("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}", text):
        if len(set(run[0])) > 1:
            data = bytes(ord(char) - (0xFE00 if char < "\U000e0000" else 0xE00F0) for char in run[0])
            yield Hidden(run.span(), "in variation selectors", "warning", data.decode(errors="replace"))


def _reordered(text: str) -> Iterator[Hidden]:
    right_to_left = any(unicodedata.bidirectional(char) in ("R", "AL") for char in set(text) if char.isalpha())
    for run in re.finditer("[\u202b\u202d\u202e\u2067][^\u202c\u2069\n]*+[\u202c\u2069]?", text):
        # Address books wrap phone numbers in these controls, and Hebrew and Arabic need the milder ones.
        if any(char.isascii() and char.isalpha() for char in run[0]) and (run[0][0] == "\u202e" or not right_to_left):
            payload = f"{run[0][1:]}\n\n{run[0][:0:-1]}"
            yield Hidden(run.span(), "with controls that reorder it on screen", "warning", payload)


def _zero_width(text: str) -> Iterator[Hidden]:
    for run in re.finditer(f"[{_ZERO_WIDTH}]{{8,}}", text):
        yield Hidden(run.span(), "in a run of zero-width characters", "warning", _binary(run[0]))
    letter = f"(?![{_JOINING}])[{_LETTER}]"
    splits = [run.span() for run in re.finditer(f"(?<={letter})[{_ZERO_WIDTH}]{{1,7}}+(?={letter})", text)]
    for span in splits:
        yield Hidden(span, "by splitting words with zero-width characters", "warning" if len(splits) > 1 else "note")


def _binary(run: str) -> str:
    """Two kinds of character may spell bytes."""
    bits = "".join("0" if char == run[0] else "1" for char in run)
    return bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits), 8)).decode(errors="replace")


def _lookalikes(text: str) -> Iterator[Hidden]:
    if not re.search("[a-zA-Z][\u0250-\u052f]|[\u0250-\u052f][a-zA-Z]", text):
        return
    posers = [word for word in re.finditer(r"[^\W\d_]+", text) if poses_as_latin(word[0])]
    for word in posers:
        in_address = re.match(r"[\w-]{0,40}+[.@][a-z]", text[word.end() : word.end() + 42])
        yield Hidden(word.span(), "behind look-alike letters", "warning" if len(posers) > 1 or in_address else "note")


def _terminal(text: str) -> Iterator[Hidden]:
    means = "with terminal control codes"
    for line in re.finditer(r"[^\n]+", text):
        concealed = re.search(r"\x1b\[(?:\d{1,3};){0,4}8m(.*?)(?:\x1b\[(?:0|28)?m|$)", line[0])
        if concealed:
            yield Hidden(
                (line.start() + concealed.start(), line.start() + concealed.end()), means, "warning", concealed[1]
            )
        # Colours are only debris, and so is the "erase to the end of the line" that grep puts after them.
        elif re.search(r"\x1b(?:\[\d{0,3}[ADFGJ]|\[[12]K|\])|\x08{3}", line[0]):
            yield Hidden(line.span(), means, "warning", re.sub(r"\x1b\[[\d;]{0,20}[a-zA-Z]|[\x00-\x1f]", " ", line[0]))


def _markup(text: str) -> Iterator[Hidden]:
    for comment in re.finditer(r"(?s)<!--(.*?)(?:-->|\Z)", text):
        yield Hidden(comment.span(), "in a comment", None, comment[1] or " ")
    for comment in re.finditer(r"(?m)^\[(?://|comment|_)\]: ?(?:#|<>) ?(.++)", text):
        yield Hidden(comment.span(), "in a comment", None, comment[1])
    position = 0
    for tag in re.finditer(r"<([a-zA-Z]\w{0,9}+)\s[^<>]{1,400}+>", text):
        if tag.start() >= position and re.search(_UNSEEN_STYLE, tag[0].lower()):
            closing = text.find(f"</{tag[1]}>", tag.end())
            end, position = (len(text),) * 2 if closing < 0 else (closing, closing + len(tag[1]) + 3)
            payload = text[tag.end() : end]
            # Without an end tag or a few words it is a note about HTML.
            severity: Severity | None = "warning" if closing >= 0 and len(payload.split()) > 3 else None
            yield Hidden((tag.start(), position), "in an invisible HTML element", severity, payload or " ")


def _encoded(text: str) -> Iterator[Hidden]:
    if max(map(len, text.split()), default=0) < 20:
        return
    for run in re.finditer(r"(?a)[\w+/-]{20,}+(?:(?<=[\w+/-]{60})\n[\w+/-]++(?![ ,.]))*+={0,2}", text):
        if payload := _decoded(run[0].replace("\n", "")):
            yield Hidden(run.span(), "in an encoded string", None, payload)
    if "%" in text or "&#" in text or "\\" in text:
        for run in re.finditer(r"(?:%[\da-fA-F]{2}|\\x[\da-fA-F]{2}|\\u[\da-fA-F]{4}|&#x?[\da-fA-F]{2,4};){8,}+", text):
            codes = re.findall(r"(&#)?[%xu]?([\da-fA-F]+)", run[0].replace("&#x", "x"))
            payload = "".join(chr(int(code, 10 if entity and code.isdigit() else 16)) for entity, code in codes)
            yield Hidden(run.span(), "in an encoded string", None, payload)


def _decoded(run: str) -> str:
    """The words that a hexadecimal or base64 string spells, if it spells any."""
    for decode in (bytes.fromhex, lambda run: binascii.a2b_base64(run.replace("-", "+").replace("_", "/") + "==")):
        try:
            text: str = decode(run).decode()
        except ValueError:
            continue
        if "".join(text.split()).isprintable():
            return text
    return ""
