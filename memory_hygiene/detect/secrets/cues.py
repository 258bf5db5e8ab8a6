"""Finds the words that announce a secret. They may be part of a name, as in DB_PASSWORD, so this is a string search."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memory_hygiene.detect.secrets.lists import is_unspaced, words
from memory_hygiene.text.patterns import pattern

# Each kind of cue, and what people call the secret that it announces.
LABELS = {
    **dict.fromkeys(("password", "pass", "login", "access"), "password"),
    "api-key": "API key",
    "access-token": "access token",
    "client-secret": "secret",
    "key": "key",
    "token": "token",
    "secret": "secret",
    "pin": "PIN",
    "code": "PIN",
    "card-code": "PIN",
    "recovery": "recovery code",
    "seed": "seed phrase",
    "national-id": "national id",
    "bank-account": "bank account number",
}
DETAILS = ("birth", "street-first", "street-last")
_ONLY_LETTERS = bytes(code if chr(code).isalpha() and code < 128 else 0x20 for code in range(256))


class Cue(NamedTuple):
    start: int
    end: int
    kind: str


def _ascii_words(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_ONLY_LETTERS).split()


@cache
def _index() -> tuple[dict[bytes | str, list[tuple[str, str]]], list[tuple[str, str]]]:
    """Phrases and their kinds, by the longest word or the highest letter that a text must hold; and all the others."""
    indexed: dict[bytes | str, list[tuple[str, str]]] = {}
    others = []
    for kind in (*LABELS, *DETAILS):
        for phrase in words(kind) | {spaced.replace(" ", "") for spaced in words(kind)}:
            if not phrase.isascii():
                indexed.setdefault(max(phrase), []).append((phrase, kind))
            elif "*" in phrase:
                others.append((phrase, kind))
            else:
                indexed.setdefault(max(_ascii_words(phrase), key=len), []).append((phrase, kind))
    return indexed, others


def find_cues(flat: str) -> list[Cue]:
    """The cues in flattened text, in order. Of two that overlap, the earlier or longer one counts."""
    indexed, others = _index()
    keys = indexed.keys() & (_ascii_words(flat) if flat.isascii() else {*_ascii_words(flat), *flat})
    phrases = [*others, *(phrase for key in keys for phrase in indexed[key])]
    found = [Cue(*span, kind) for phrase, kind in phrases if phrase.strip("*") in flat for span in _spans(flat, phrase)]
    cues: list[Cue] = []
    for cue in sorted(found, key=lambda cue: (cue.start, -cue.end, cue.kind)):
        if not cues or cue.start >= cues[-1].end:
            cues.append(cue)
    return cues


def _spans(flat: str, phrase: str) -> Iterator[tuple[int, int]]:
    text = phrase.strip("*")
    open_left = phrase[0] == "*" or is_unspaced(text[0])
    start = flat.find(text)
    while start >= 0:
        end = start + len(text)
        if phrase[-1] == "*" and (ending := pattern(r"[^\W\d]{1,6}").match(flat, end)):
            end = ending.end()
        left, right = flat[start - 1 : start], flat[end : end + 1]
        joined_left = not open_left and left.isalnum() and not is_unspaced(left)
        joined_right = right.isalpha() and not is_unspaced(right) and not is_unspaced(text[-1])
        if not joined_left and not joined_right:
            yield start, end
        start = flat.find(text, end)
