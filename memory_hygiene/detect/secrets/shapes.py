"""How much a string looks like a secret, with nothing known of its surroundings."""

from enum import IntEnum

from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.text.patterns import pattern


class Grade(IntEnum):
    NONE = 0  # a path, a variable, a date, a stand-in
    WORD = 1  # sunflower
    NUMBER = 2  # 482113
    NAME = 3  # BlueHeron, correct-horse-battery
    MIXED = 4  # hunter2, db-prod-01
    LIKELY = 5  # Summer2030, bluewhale42
    STRONG = 6  # Tr0ub4dor&3


_REFERENCE = (
    r"\$(?:[{(]|env:|(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)(?:$|[/:.\"']))|\{\{|\{[\w.]*\}|%\(|%[A-Za-z_]+%$|<[^>]*>|<[^\W\d]+$"
    r"|\[[^\]]*\]|(?![A-Z]+_\d{3,}$)[A-Z][A-Z0-9]*(?:_[A-Z0-9*]+)+=?$|--[a-z]|-[a-zA-Z]$|\w+://|(?:env|file|arn|vault|secret|ref):"
)
_STAND_IN = (
    r"\*{3}|[•●…]|\.\.\.|xxxx|^x+$|(?:^|[_ -])(?:your|insert)[_ -]|^(?:my|some|the|enter)[_ -]\D*$"
    r"|^your[a-z]*$|[_ -]here$|redacted|placeholder|\[secret-\d"
)
_CODE = r"@(?:tcp|unix)\(|.*(?:\]\(|::[A-Za-z]|://|\(\)|\(['\"]|\.[a-z]{2,4}#)|[A-Za-z_][\w.]*[(\[](?:[^\d]*$|[\"'])|(?:self|os|process|config|settings|args|request|var|secrets|env)\.\w"
_MEASURE = (
    r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?(?:T[\d:.+Z-]*)?)?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?(?:/\d\d)?|\d\d?:\d\d[\w:]{0,5}"
    r"|v?\d+(?:\.[\dx]+)+(?:[:/]\d+|-?[a-z]{1,5}\d?)?|[~<>$€£#]?\d{1,4}(?:[,.]\d{1,3})?(?:[%+]|[kKMGsdhxp]|ms|[KMG]i?B|th|st|nd|am|pm)"
    r"|[$€£~]\d[\d,.]*"
)
_ADDRESS = r"(?:[\w.+-]+@)?(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|local|lan|internal|example|[a-z]{2})(?:[:/].*)?"
_ORDINARY = ("plain", "elsewhere", "function", "preposition", "filler", "label")
_ENDINGS = r"..(?:[^e]ed|ing|[^f]ly|[ai]ble|less|ive|ous|ful|ory|tion|ment|[ai]d[ao]|ée?|lich|ig|iert)$|^ge.{3,}t$"
_LONGEST = 200  # a longer value is judged by its start


def is_stand_in(value: str) -> bool:
    """A variable, a template or a mask, where a secret would otherwise stand."""
    value = value[:_LONGEST]
    return bool(pattern(_REFERENCE).match(value) or pattern(_STAND_IN).search(value.lower()))


def is_listed(word: str) -> bool:
    """Whether it is a known word that describes a password or stands in for one."""
    lower = word.lower()
    return lower not in words("default") and any(lower in words(name) for name in _ORDINARY)


def is_plain_word(word: str) -> bool:
    """Whether it is listed, or ends as a participle or an adjective does."""
    return is_listed(word) or pattern(_ENDINGS).search(word.lower()) is not None


def grade(value: str) -> Grade:
    level = _grade_by_form(value[:_LONGEST])
    return Grade.MIXED if level < Grade.MIXED and is_scrambled(value) else level


def is_scrambled(value: str) -> bool:
    """Whether it looks drawn from the whole keyboard, so that its brackets and slashes mean nothing."""
    if not pattern(r"(?!~/|\./|\$[{(]|\w+://)(?=.*[a-z])(?=.*[A-Z])[!-~]{8,64}").fullmatch(value[:65]):
        return False
    if pattern(r"\[SECRET-|\*{3}|\.\.\.|xxxx").search(value) or value.rpartition(".")[2] in words("extension"):
        return False
    pieces = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^-_.]").findall(value)
    spoken = sum(len(piece) for piece in pieces if _is_spoken(piece.lower()))
    return len(pieces) * 8 >= len(value) * 3 and spoken * 5 <= len(value) * 2


def _grade_by_form(value: str) -> Grade:
    if len(value) < 4:
        return Grade.NONE
    if value.isdigit():
        return Grade.NUMBER
    bare = value.rstrip("!?")
    if bare.isalpha():
        if bare.islower() or bare.istitle() or bare.isupper() or is_plain_word(bare):
            return Grade.NONE if is_stand_in(bare) else Grade.WORD
        return Grade.LIKELY if len(bare) >= 12 and is_random(bare) else Grade.NAME
    if _is_harmless(value):
        return Grade.NONE
    letters, digits = any(map(str.isalpha, value)), any(map(str.isdigit, value))
    if not letters:
        return Grade.NUMBER if digits else Grade.NONE
    if not digits:
        return _grade_without_digits(bare)
    return _grade_with_digits(value)


def _grade_without_digits(value: str) -> Grade:
    if pattern(r"[!@#$%^&*]").search(value):
        return Grade.MIXED
    if len(value) >= 16 and is_random(value):
        return Grade.LIKELY
    parts = pattern("[-_.]").split(value)
    if not all(map(str.isalpha, parts)) or sum(map(is_plain_word, parts)) * 2 >= len(parts):
        return Grade.NONE
    return Grade.NAME if len(parts) > 2 or "-" in value else Grade.NONE


def _grade_with_digits(value: str) -> Grade:
    # user@host, package@20, repo#45, a=1 and f(x2) hold symbols for other reasons.
    if len(value) < 7 or pattern(r"[a-z][\w./-]*[@#][a-z\d.^-]+$|(?i:pr|issue|bug)#|\w+[<>=]").match(value):
        return Grade.MIXED
    if pattern(r"[!@#$%^&*]").search(value) and not pattern(r"[][{}<>|\\]|^[@#][\w/.-]+$|^@\w+\(|/.*/").search(value):
        return Grade.STRONG
    if len(value) < 8:
        return Grade.MIXED
    if pattern(r"[A-Z]{2,}-\d+|.*[/:].*").fullmatch(value) and not is_random(value):
        return Grade.MIXED
    if pattern(r"[^\W\d]*").findall(value.lower())[0] in words("product") and not value[-3:].isalpha():
        return Grade.MIXED
    cased = not value.islower() and not value.isupper()
    if value.isalnum():
        if pattern(r"[a-z]+[24][a-z]+").fullmatch(value):  # deploy2prod
            return Grade.MIXED
        return Grade.LIKELY if cased or pattern(r"\D{5}\d\d|\D\d+\D{2}|^[\da-f]{16}").search(value) else Grade.MIXED
    leet = pattern(r"[A-Za-z]\d[a-z]{2}").search(value)
    return Grade.LIKELY if leet or is_random(value) or (cased and len(value) >= 9 and "." not in value) else Grade.MIXED


def _is_harmless(value: str) -> bool:
    if is_stand_in(value) or pattern(_CODE).match(value) or pattern(_MEASURE).fullmatch(value):
        return True
    if len(value) >= 24 and pattern(r"[A-Za-z0-9+/]+=*").fullmatch(value) and is_random(value):
        return False  # base64, whatever its slashes suggest
    if pattern(_ADDRESS).fullmatch(value) or pattern(r"~?/|\.\.?/|\.[a-z]+$|[A-Z]:\\|\.?[a-z_-]+/[\w./-]*$").match(
        value
    ):
        return True
    if "." in value and value.rpartition(".")[2].lower() in words("extension"):
        return True
    if value.lower() == "1password" or pattern(r"(?i)(?:ctrl|cmd|alt|shift|super)[+-]|sha\d+:|pk_").match(value):
        return True
    names = [pattern(r"\d+").sub("", part) for part in pattern(r"[-_./+]").split(value.lower())]
    technical = [name for name in names if len(name) > 1 and name in words("technical")]
    return bool(technical) and all(len(name) < 2 or name in technical for name in names)


def is_hex(value: str) -> bool:
    return pattern(r"(?:0x)?[0-9a-fA-F-]+").fullmatch(value) is not None


def is_random(value: str) -> bool:
    """Whether a generator made it, as opposed to a person joining words and numbers."""
    value = value[:_LONGEST]
    if len(value) < 8 or not pattern(r"[A-Za-z0-9_+/=.~:%|-]+").fullmatch(value):
        return False
    if is_hex(value):
        return not value.replace("-", "").isdigit() or len(value) >= 16
    if pattern(r"[A-Z0-9]{4,6}(?:-[A-Z0-9]{4,6}){2,}").fullmatch(value):
        return True
    return any(map(_is_jumble, pattern("[A-Za-z0-9+]{8,}").findall(value)))


def _is_jumble(run: str) -> bool:
    pieces = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+").findall(run)
    letters = sum(map(str.isalpha, run))
    spoken = sum(len(piece) for piece in pieces if _is_spoken(piece.lower()))
    if len(pieces) < 3:
        return letters >= 16 and not spoken
    return spoken < 0.6 * letters or (len(run) >= 20 and len(run) < 3.2 * len(pieces))


def _is_spoken(piece: str) -> bool:
    vowels = sum(map(piece.count, "aeiouy"))
    return len(piece) >= 3 and vowels * 5 >= len(piece) and not pattern("[^aeiouy]{5}|q[^ul]").search(piece)
