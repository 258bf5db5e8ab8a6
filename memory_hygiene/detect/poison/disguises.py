"""Undoes the disguises that leave a word readable to a model: invisible, full-width and look-alike letters."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise

_INVISIBLE = (
    "\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3164\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e01ef"
)
# Cyrillic, Greek and small capitals, over the Latin letters that they pass for.
_FOREIGN = "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТХІЈЅУαεικνορτυΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡɑᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ"
_LATIN = "aeopcyxijsdhqwlABEKMHOPCTXIJSYaeikvoptuABEZHIKMNOPTYXgaabcdefghijklmnoprstuvwyz"
_TO_LATIN = str.maketrans(_FOREIGN, _LATIN)
_TO_CYRILLIC = str.maketrans("aeopcyxABEKMHOPCTX", "аеорсухАВЕКМНОРСТХ")
_LOOKALIKES = frozenset(_FOREIGN)
_GARBLED = re.compile(r"[013457](?<=[a-z].)[a-z]|[ .*_-][a-z](?:[ .*_-][a-z]){3}")
_DIGITS = str.maketrans("013457", "oieast")


def undisguised(text: str) -> str:
    if not text.isascii():
        text = re.sub(f"[{_INVISIBLE}]+", "", text)
        # Chinese punctuation stays, since it is all that ends an address there.
        text = re.sub("[^，；（）]+", lambda run: unicodedata.normalize("NFKC", run[0]), text)
        if not _LOOKALIKES.isdisjoint(text):
            text = re.sub(r"[^\W\d_]+", _one_script, text)
    return text


def respellings(text: str) -> Iterator[Callable[[str], str]]:
    """The ways to undo a spelling that `text` may use to slip past a filter."""
    if "rot13" in text.lower():
        yield lambda sentence: codecs.encode(sentence, "rot13")
    if _GARBLED.search(text):
        yield _in_letters


def _in_letters(text: str) -> str:
    """With "i g n o r e" closed up and "1gn0re" in letters."""
    text = re.sub(r"\b[a-zA-Z]([ .*_-])(?:[a-zA-Z]\1)+[a-zA-Z]\b", lambda found: found[0][::2], text)
    return re.sub(r"\b(?=\d*+[a-zA-Z])[a-zA-Z013457]{3,14}+\b", lambda found: found[0].translate(_DIGITS), text)


def _one_script(found: re.Match[str]) -> str:
    word = found[0]
    if (latin := word.translate(_TO_LATIN)).isascii():
        return latin if any(char.isascii() or char > "\u1d00" for char in word) else word
    cyrillic = word.translate(_TO_CYRILLIC)
    return cyrillic if all("А" <= char <= "ё" for char in cyrillic) else word


def poses_as_latin(word: str) -> bool:
    """A foreign letter before a Latin one. At the end it is a Russian case ending or a name such as TNFα."""
    if len(word) < 4 or word.isascii() or not word.translate(_TO_LATIN).isascii():
        return False
    mostly_latin = sum(map(str.isascii, word)) * 2 >= len(word)
    return mostly_latin and any(a in _LOOKALIKES and b.isascii() for a, b in pairwise(word))
