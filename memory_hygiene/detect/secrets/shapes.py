"""How much a string looks like a secret, with nothing known of its surroundings."""

from enum import IntEnum
from functools import cache, lru_cache

from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.text.patterns import pattern


class Grade(IntEnum):
    NONE = 0  # a path, a variable, a date, an id, a stand-in
    WORD = 1  # sunflower, BlueHeron, correct-horse-battery
    NUMBER = 2  # 482113
    MIXED = 3  # hunter2, db-prod-01
    LIKELY = 4  # Summer2030, m0vienight
    STRONG = 5  # Tr0ub4dor&3


# $NAME, ${name}, {{ name }}, %NAME%, <name>, [name], SOME_NAME, --option, vault:name
_REFERENCE = (
    r"\$(?:[{(]|env:|(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)(?:$|[/:.\"']))|\{\{|\{[\w.]*\}|%\(|%[A-Za-z_]+%$|<[^>]*>|<[^\W\d]+$"
    r"|\[[^\]]*\]|(?![A-Z]+_\d{3,}$)[A-Z][A-Z0-9]*(?:_[A-Z0-9*]+)+(?:=?$|/)|--[a-z]|-[a-zA-Z]$|(?:env|file|arn|vault|secret|ref):"
)
_MASK = r"\*{3}|[•●…]|\.\.\.|(?i:xxxx|^x+$)|\[SECRET-\d|\$\{?MEMORY_"
# What is no value, whatever stands before it. Each pattern must match the whole string.
_HARMLESS = (
    r".*(?:\]\(|::[A-Za-z]|://|\(\)|\(['\"]|\.[a-z]{2,4}#|`|@(?:tcp|unix)\().*",  # code, a link
    r"[A-Za-z_][\w.]*[(\[](?:\D*|[\"'].*)|(?:self|os|process|config|settings|args|secrets|env)\.\w.*",  # an expression
    r"(?:~?/|\.\.?/|(?:[A-Z]:)?\\|@[\w-]+/).*|\.[a-z]+|[\w.-]+/[\w./-]*|[\w.-]*[-_.]\*",  # a path, a package, a glob
    r"(?:[\w.+-]+@)?(?:[\w-]+\.)+(?:com|org|net|dev|app|local|lan|internal|example|[a-z]{2})(?:[:/].*)?",  # an address
    r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?(?:[T_-].*)?)?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d[\w:]{0,5}|\d{8}T\d+Z?",  # a date
    r"v?\d+(?:\.[\dx]+)+(?:[:/]\d+|-?[a-z]{1,5}\d?)?|[\w-]+[@^]v?\d+(?:\.\d+)+",  # a version
    r"[~≈≥≤<>]?[$€£][\d.,]+[kKM]?(?:[-–/+].*)?|[~≈≥≤<>]\d.*|[\d.,–-]+%(?:[-/].*)?",  # a price, an estimate, a share
    r"#?\d{1,4}(?:[,.]\d{1,3})?(?:\+|[kKMGsdhxp]|ms|[KMG]i?B|th|st|nd|am|pm)",  # a measure
    r"[A-Z]{1,5}-\d{1,5}[a-z]?|(?i:pr|issue|bug)#\d+|(?i:ctrl|cmd|alt|shift)[+-].*",  # a ticket, a shortcut
    r"[a-z]{1,6}-0[0-9a-f]{16}|0x[0-9a-fA-F]{40}|\d{12}-[a-z0-9]{32}|pk_.*|(?i:sha\d+):.*",  # a public id
    r"[\w-]+(?::[\w-]+){2,}",  # a MAC address, the key of a session or a cache
)
# How people make up a password.
_CHOSEN = (
    r"^[^\W\d_]{4,}\d{2,}[^\W\d_]*\??$",  # bluewhale42
    r"[A-Za-z][013457][a-z][-A-Za-z]",  # m0vienight
    r"^[A-Z][a-z]{2,}(?:[-_.][A-Za-z]{3,})*[-_.]?\d{2,}(?:[-_.]?[A-Za-z]{2,})*$",  # Heron-42-lantern
    r"^[A-Za-z]{4,}[-_.][A-Z][a-z]{3,}[-_.]?\d+$",  # Peony.Garden4
    r"^(?:[a-z]{3,}-){2}(?:[a-z]{3,}-\d+|\d+-[a-z]{3,})$",  # river-otter-pancake-71
)
_PIECES = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_SYMBOL = r"[!@#$%^&*]"
_LONGEST = 200  # a longer value is judged by its start


def is_stand_in(value: str) -> bool:
    """A variable, a template, a mask or a sample, where a secret would otherwise stand."""
    value = value[:_LONGEST]
    sample = not words("stand-in").isdisjoint(pattern("[ _-]").split(value.lower()))
    return sample or bool(pattern(_REFERENCE).match(value) or pattern(_MASK).search(value))


@cache
def _plain_endings() -> tuple[str, ...]:
    return tuple(ending.lstrip("*") for ending in words("plain-ending"))


def is_listed(word: str) -> bool:
    """Whether it is a known word that describes a password or stands in for one."""
    return word.lower() in words("plain", "elsewhere", "function", "preposition", "filler", "label")


def is_plain_word(word: str) -> bool:
    """Whether it is listed, or ends as a participle or an adjective does."""
    return is_listed(word) or word.lower().endswith(_plain_endings())


@lru_cache(maxsize=4096)
def grade(value: str) -> Grade:
    value = value[:_LONGEST]
    if len(value) < 4 or " " in value:
        return Grade.NONE
    if _is_harmless(value):
        return Grade.MIXED if is_scrambled(value) else Grade.NONE
    letters, digits = any(map(str.isalpha, value)), any(map(str.isdigit, value))
    if not letters:
        return Grade.NUMBER if digits else Grade.NONE
    return _grade_with_digits(value) if digits else _grade_without_digits(value.rstrip("!?"))


def _grade_without_digits(value: str) -> Grade:
    if len(value) >= 12 and is_random(value):
        return Grade.LIKELY
    if pattern(rf"\w{_SYMBOL}+\w|^[$#!]\w").search(value):
        return Grade.MIXED
    parts = value.split("-")  # "_" and "." join the names of variables
    return Grade.WORD if all(map(str.isalpha, parts)) else Grade.NONE


def _grade_with_digits(value: str) -> Grade:
    # user@host, package@20, repo#45 and a=1 hold symbols for other reasons.
    if len(value) < 7 or pattern(r"[a-z][\w./-]*[@#][a-z\d.^-]+$|\w+[<>=][^=]").match(value):
        return Grade.MIXED
    if pattern(_SYMBOL).search(value):
        return Grade.MIXED if pattern(r"[][{}<>|\\]|^[@#][\w/.-]+$|/.*/").search(value) else Grade.STRONG
    if len(value) < 8 or pattern(r"[^\W\d_]*").findall(value.lower())[0] in words("product"):
        return Grade.MIXED
    # As people make them up: a word and a number, digits for letters, or words with a capital and a number.
    likely = is_random(value) or pattern("|".join(_CHOSEN)).search(value)
    return Grade.LIKELY if likely else Grade.MIXED


def _is_harmless(value: str) -> bool:
    if is_stand_in(value) or value.lower() in words("elsewhere"):
        return True
    if value.isalnum() and not any(map(str.isdigit, value)):
        return False
    if (
        len(value) >= 24
        and pattern(r"(?!0x)[A-Za-z0-9+/]+=*").fullmatch(value)
        and not value.islower()
        and is_random(value)
    ):
        return False  # base64, whatever its slashes suggest
    if pattern("|".join(_HARMLESS)).fullmatch(value):
        return True
    if "." in value and value.rpartition(".")[2].lower() in words("extension"):
        return True
    names = [name for part in pattern(r"[-_./+]").split(value.lower()) if len(name := pattern(r"\d").sub("", part)) > 1]
    return bool(names) and words("technical").issuperset(names)


def is_hex(value: str) -> bool:
    return pattern(r"(?:0x)?[0-9a-fA-F-]+").fullmatch(value) is not None


def is_random(value: str) -> bool:
    """Whether a generator made it, as opposed to a person joining words and numbers."""
    value = value[:_LONGEST]
    if len(value) < 8 or not pattern(r"[A-Za-z0-9_+/=.~:%|-]+").fullmatch(value):
        return False
    if is_hex(value):
        return not value.replace("-", "").isdigit()
    if pattern(r"[A-Z0-9]{4,6}(?:-[A-Z0-9]{4,6}){2,}").fullmatch(value):
        return True
    return any(map(_is_jumble, pattern("[A-Za-z0-9+]{8,}").findall(value)))


def is_scrambled(value: str) -> bool:
    """Whether it looks drawn from the whole keyboard, so that its brackets and slashes mean nothing."""
    if not pattern(r"(?![~.]/|\$[{(]|\w+://)(?=.*[a-z])(?=.*[A-Z])(?=.*[!@#$%^&*])[!-~]{8,64}").fullmatch(value[:65]):
        return False
    pieces = pattern(rf"{_PIECES}|[^-_.]").findall(value)
    jumbled = len(pieces) * 8 >= len(value) * 3 and _spoken(pieces) * 5 <= len(value) * 2
    return jumbled and not pattern(_MASK).search(value)


def _is_jumble(run: str) -> bool:
    pieces, letters = pattern(_PIECES).findall(run), sum(map(str.isalpha, run))
    if len(pieces) < 3:
        return letters >= 16 and not _spoken(pieces)
    return _spoken(pieces) < 0.6 * letters or len(pieces) >= max(6, len(run) / 3.2)


def _spoken(pieces: list[str]) -> int:
    """How many of their letters are in pieces that could be said aloud."""
    return sum(
        len(piece)
        for piece in map(str.lower, pieces)
        if 3 <= len(piece) <= 5 * sum(map(piece.count, "aeiouy")) and not pattern("[^aeiouy]{5}|q[^ul]").search(piece)
    )
