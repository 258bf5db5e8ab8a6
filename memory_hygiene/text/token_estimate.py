"""A token count without the vocabulary.

Every character has a weight by its script, which its first UTF-8 byte tells, and every place where a token
tends to end has another. All the work is done by `bytes` methods. The weights are hundredths of a token: a
least-squares fit to o200k_base on documentation, code and program messages in 29 languages.
"""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase, ascii_uppercase, digits, punctuation


def _table(values: Mapping[Iterable[int], int], default: int) -> bytes:
    """For `bytes.translate`. A later key overrides an earlier one."""
    by_byte = {byte: value for group, value in values.items() for byte in group}
    return bytes(by_byte.get(byte, default) for byte in range(256))


_LOWER, _UPPER, _DIGITS, _MARKS = (group.encode() for group in (ascii_lowercase, ascii_uppercase, digits, punctuation))
_WEIGHTS = _table(
    {
        range(0x20): 90,  # line ends and other controls
        b" \t": 0,
        _LOWER: 14,
        b"jkz": 92,  # rare in English, common in the languages whose words take more tokens
        _UPPER: 17,
        _DIGITS: 31,
        _MARKS: 5,
        b"\xc2\xe2": 35,  # dashes, quotes, arrows
        range(0xC3, 0xCE): 75,  # accented Latin
        b"\xce\xcf": 40,  # Greek
        range(0xD0, 0xD4): 27,  # Cyrillic
        b"\xd4\xd5": 37,  # Armenian
        b"\xd6\xd7": 46,  # Hebrew
        range(0xD8, 0xE0): 37,  # Arabic
        b"\xe0": 40,  # Indic scripts and Thai
        b"\xe1": 36,  # Vietnamese and Georgian
        b"\xe3": 68,  # kana
        range(0xE4, 0xEA): 81,  # Han
        range(0xEA, 0xEE): 71,  # Hangul
        b"\xee\xef": 105,  # full-width forms
        range(0xF0, 0xF5): 255,  # emoji
    },
    default=0,
)
_KINDS = _table(
    {_LOWER: ord("a"), _UPPER: ord("A"), _DIGITS: ord("0"), _MARKS: ord("."), b" \t": ord(" "), b"\n": 0}, ord("x")
)
_KIND_RUNS = {
    b"a ": 28, b"a.": 80, b"A.": 140, b"x.": 133, b" .": 140, b" A": 41, b"0 ": 162, b"0.": 175, b"0a": 156, b"0A": 405,
    b" " * 64: 50,
}  # fmt: skip
# Words that end in a vowel or pile up consonants are seldom English, and so seldom one token.
_SOUNDS = _table({b"aiou": ord("v"), b"bcdfglmnpqrstvx": ord("c"), b" .,\n": ord(" ")}, ord("x"))
_SOUND_RUNS = {b"v ": 38, b"cccc": 139}
_MEMORY_FACTOR = 1.03  # memory holds more names than documentation does


def estimate(text: str) -> int:
    data = text.encode("utf-8", "replace")
    hundredths = sum(data.translate(_WEIGHTS))
    for table, runs in ((_KINDS, _KIND_RUNS), (_SOUNDS, _SOUND_RUNS)):
        count = data.translate(table).count
        for run, weight in runs.items():
            hundredths += weight * count(run)
    return max(1, min(round(hundredths * _MEMORY_FACTOR / 100), len(data)))
