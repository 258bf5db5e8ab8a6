"""Decides which of the strings after or before a cue are its secret."""

from collections.abc import Callable

from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.reading import Candidate, Tie, candidates, is_link
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_hex, is_listed, is_plain_word, is_random, is_stand_in
from memory_hygiene.detect.secrets.tokens import tokens
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

Judge = Callable[[Candidate], bool]

# Other than a password, a secret is long, or has a digit or a symbol in it.
_COULD_BE_SECRET = r"[0-9!@#$%^&*](?:\S{5}|(?<=\S{6})|(?<=\S{3})\S\S)|[A-Za-z]{12}"
_PASSWORD_NEEDS = {
    Tie.FAR: Grade.STRONG,
    Tie.LOOSE: Grade.LIKELY,
    Tie.LINKED: Grade.MIXED,
    Tie.ADJACENT: Grade.MIXED,
    Tie.STATED: Grade.NAME,
}


def is_password(candidate: Candidate) -> bool:
    token, tie, previous, following = candidate
    value = token.text
    if tie == Tie.FAR and previous.among("naming"):
        return False
    if token.role == "quoted" and tie >= Tie.LINKED and (" " in value or not value.isascii()):
        return tie > Tie.LINKED and _is_phrase(value)
    if tie < Tie.LINKED and (value.isalpha() or " " in value or (is_hex(value) and len(value) in (7, 8, 12, 36, 40))):
        return False
    level = grade(value)
    if level == Grade.NUMBER:
        year = pattern(r"(?:19|20)\d\d").fullmatch(value) and (previous.text or tie < Tie.STATED)
        return tie >= Tie.LINKED and not year and not following.among("unit") and value[0] != "#"
    if token.role == "quoted" and tie >= Tie.ADJACENT and level in (Grade.WORD, Grade.NAME):
        return not is_listed(value)
    if level == Grade.WORD:
        ends = candidate.ends_clause or (len(value) >= 8 and following.text in ("for", "on", "and", "but", "since"))
        fits = value.isascii() and (len(value) >= 6 or value in words("default")) and value[-1] != "?"
        if tie == Tie.ADJACENT and value.isalpha() and value in words("default") - words("account name"):
            return value not in words("product") and len(value) >= 6
        return tie == Tie.STATED and ends and fits and not is_plain_word(value.rstrip("!"))
    if level == Grade.NAME and value.count("-") == 1:
        return tie == Tie.STATED and candidate.ends_clause and not any(map(is_plain_word, value.split("-")))
    if level == Grade.NAME and value.count("-") > 1 and tie >= Tie.LINKED:
        return tie == Tie.STATED or candidate.ends_clause
    return level >= _PASSWORD_NEEDS[tie]


def is_pass(candidate: Candidate) -> bool:
    """After a word that only sometimes means a password."""
    if candidate.tie < Tie.LINKED:
        return candidate.tie == Tie.LOOSE and grade(candidate.token.text) == Grade.STRONG
    level = grade(candidate.token.text)
    if candidate.tie == Tie.LINKED:
        return level >= Grade.LIKELY
    return level >= Grade.MIXED and len(candidate.token.text) >= 6 and is_password(candidate)


def is_unmistakable(candidate: Candidate) -> bool:
    """After "user" or "admin", only a string that could be nothing else."""
    value = candidate.token.text
    return (
        len(value) >= 8 and " " not in value and grade(value) == Grade.STRONG and not candidate.previous.among("naming")
    )


def is_access(candidate: Candidate) -> bool:
    """After "log in" or "unlock", also what it is done with."""
    value, previous = candidate.token.text, candidate.previous
    means = previous.among("lead") and previous.text != "as"
    if (means or candidate.tie >= Tie.ADJACENT) and len(value) >= 16 and value.isalnum() and is_random(value):
        return True
    if means and candidate.ends_clause and pattern(r"(?:[a-z]{3,}-){3,}\d+").fullmatch(value):
        return True
    chosen = means and grade(value) == Grade.LIKELY and pattern(r"\d\d|[a-z]\d[A-Za-z]").search(value)
    return bool(chosen and candidate.ends_clause) or is_unmistakable(candidate)


def is_key(candidate: Candidate) -> bool:
    """After "API key", "access token" and the like."""
    value, tie = candidate.token.text, candidate.tie
    if len(value) < 6 or " " in value or (level := grade(value)) == Grade.NONE:
        return False
    if tie < Tie.LINKED:
        return _is_stray_key(value, tie)
    if level == Grade.NUMBER:
        return len(value) >= (8 if tie >= Tie.ADJACENT else 12) and not candidate.following.among("unit")
    if tie >= Tie.ADJACENT and (
        level >= Grade.LIKELY or (level == Grade.MIXED and value.isalnum() and len(value) >= 8)
    ):
        return True
    return level == Grade.STRONG or is_random(value) or (tie == Tie.STATED and value.isalnum() and len(value) >= 20)


def is_bare_key(candidate: Candidate) -> bool:
    """After "key", "token" or "secret" alone, which mostly mean something else."""
    value, tie = candidate.token.text, candidate.tie
    if len(value) < 8 or " " in value or (level := grade(value)) <= Grade.NUMBER:
        return False
    if tie < Tie.LINKED:
        return _is_stray_key(value, tie)
    if is_hex(value) and len(value) == 40 and value.isupper():  # as GnuPG prints a fingerprint
        return False
    if tie == Tie.LINKED and is_hex(value):
        return len(value) >= 16 and len(value) != 40
    return (level == Grade.STRONG and tie >= Tie.ADJACENT) or (is_random(value) and (len(value) >= 12 or is_hex(value)))


def is_long_key(candidate: Candidate) -> bool:
    """After "API" alone, which is as often followed by a commit."""
    value = candidate.token.text
    return candidate.tie >= Tie.LINKED and len(value) >= 16 and len(value) != 40 and is_bare_key(candidate)


def _is_stray_key(value: str, tie: Tie) -> bool:
    """Away from its cue, a key must not have the form of a commit, a checksum or a UUID."""
    if len(value) < 20 or tie == Tie.FAR or not is_random(value):
        return False
    return not is_hex(value) or (len(value) not in (40, 64) and value.isalnum() and not value.startswith("0x"))


def _is_phrase(value: str) -> bool:
    parts = value.lower().split()
    if is_stand_in(value) or any(part in words("elsewhere") or part.startswith(("-", "$", "~")) for part in parts):
        return False
    return len(value) >= 4 and not all(map(is_plain_word, parts))


def values_after(text: str, judge: Judge, tie: Tie = Tie.ADJACENT, changed: bool = False) -> list[Span]:
    spans: list[Span] = []
    if judge is not is_password and not pattern(_COULD_BE_SECRET).search(text):
        return spans
    for candidate in candidates(text, tie, changed):
        start, end = candidate.token.start, candidate.token.end
        if judge is is_password and candidate.tie == Tie.STATED and (length := _passphrase(text[start:])):
            spans.append((start, start + length))
        elif judge(candidate):
            spans.append((start, end))
    return spans


def _passphrase(text: str) -> int:
    """The length of the unrelated words that fill the rest of the clause, or of an app password in four groups."""
    match = pattern(
        r"[a-z]{4}(?: [a-z]{4}){3}\b(?! [a-z]{5})|[a-z]{3,12}(?: [a-z]{3,12}){2,9}(?: \d+)?(?=[.,;)]| \(|\n|$)"
    ).match(text)
    if not match:
        return 0
    parts = match[0].split()
    grammar = any(part in words(name) for part in parts for name in ("function", "preposition", "elsewhere", "copula"))
    return 0 if grammar or sum(map(is_plain_word, parts)) > len(parts) // 4 else match.end()


def value_before(text: str, judge: Judge) -> list[Span]:
    """In "X is the wifi password" and "use X as the password"; `text` is what precedes the cue."""
    line = text.rfind("\n") + 1
    if not pattern(r"[0-9\"'`”»*]").search(text, line) or pattern(r"[\w.]\($").search(text):
        return []
    found = list(tokens(text, line))[-7:]
    for index in range(len(found) - 1, 0, -1):
        token, value = found[index], found[index - 1]
        bracket = token.text == "(" and index == len(found) - 1 and text.endswith(" (")
        if bracket or (is_link(token) and token.role != "link") or token.text in ("as", "als", "como", "comme", "как"):
            level = grade(value.text)
            owner = index > 1 and (
                found[index - 2].among("label") or found[index - 2].text in ("for", "on", "of", "in")
            )
            negated = any(later.among("preposition") or _denies(later.text) for later in found[index + 1 :])
            fits = level >= Grade.LIKELY or level == Grade.NUMBER or (value.role == "quoted" and level > Grade.NONE)
            fits = fits or (level == Grade.MIXED and token.text == "as" and value.text.isalnum())
            candidate = Candidate(value, Tie.ADJACENT)
            return [(value.start, value.end)] if fits and not owner and not negated and judge(candidate) else []
        if token.role not in ("bare", "script"):
            break
    return []


def _denies(word: str) -> bool:
    """In "X is missing a password" or "X is not the password", X is none."""
    return word in ("not", "no", "a", "an") or word.endswith(("ing", "ed"))
