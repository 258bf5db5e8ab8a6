"""Finds the words that announce a secret."""

from functools import cache
from typing import NamedTuple

from memory_hygiene.detect.secrets.lists import sections
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_UNSPACED = ("\u0e00", "\u0e7f"), ("\u3040", "\u9fff"), ("\uac00", "\ud7af")


class Cue(NamedTuple):
    start: int
    end: int
    family: str  # its section in cues.txt


class _Phrase(NamedTuple):
    text: str
    family: str
    open_left: bool
    open_right: bool


class _Index(NamedTuple):
    by_word: dict[str, list[_Phrase]]  # whole ASCII words, by their longest word
    by_letter: dict[str, list[_Phrase]]  # by their highest character, for text that is not ASCII
    stems: list[_Phrase]


def is_unspaced(char: str) -> bool:
    """Whether it is of a script in which a value may touch the words around it."""
    return char >= "\u0e00" and any(low <= char <= high for low, high in _UNSPACED)


@cache
def _index() -> _Index:
    index = _Index({}, {}, [])
    for family, lines in sections("cues").items():
        for entry in ", ".join(lines).split(", "):
            text = entry.strip("*")
            for form in dict.fromkeys((text, text.replace(" ", ""))):
                phrase = _Phrase(form, family, entry[0] == "*", entry[-1] == "*")
                if not form.isascii():
                    index.by_letter.setdefault(max(form), []).append(phrase)
                elif text != entry:
                    index.stems.append(phrase)
                else:
                    parts = form.replace("/", " ").replace("'", " ").replace("2", " ").split()
                    index.by_word.setdefault(max(parts, key=len), []).append(phrase)
    return index


def find_cues(view: View) -> list[Cue]:
    """In text order. Of two that overlap, the earlier or longer one counts."""
    by_word, by_letter, stems = _index()
    flat = view.flat
    phrases = [stem for stem in stems if stem.text in flat]
    for word in by_word.keys() & view.words:
        phrases += by_word[word]
    for letter in by_letter.keys() & view.foreign:
        phrases += by_letter[letter]
    found = sorted(place for phrase in phrases if phrase.text in flat for place in _places(flat, phrase))
    cues: list[Cue] = []
    reached = 0
    for start, negative_end, family in found:
        if start >= reached:
            reached = -negative_end
            cues.append(Cue(start, reached, family))
    return cues


def _places(flat: str, phrase: _Phrase) -> list[tuple[int, int, str]]:
    text, family, open_left, open_right = phrase
    open_left = open_left or is_unspaced(text[0])
    closed_right = not open_right and not is_unspaced(text[-1])
    places = []
    start = flat.find(text)
    while start >= 0:
        end = start + len(text)
        if open_right and (ending := pattern(r"[^\W\d]{1,6}").match(flat, end)):
            end = ending.end()
        left, right = flat[start - 1 : start], flat[end : end + 1]
        joined_left = not open_left and left.isalnum() and not is_unspaced(left)
        if not joined_left and not (closed_right and right.isalpha() and not is_unspaced(right)):
            places.append((start, -end, family))
        start = flat.find(text, end)
    return places
