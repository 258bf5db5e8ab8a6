"""Weighs one word as the value of a cue: how it looks, against how closely it is tied to the cue."""

from collections.abc import Callable

from memory_hygiene.detect.secrets.hits import Evidence, doubtful_if, strong_if
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.reading import Candidate, Tie
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_hex, is_listed, is_plain_word, is_random, is_stand_in
from memory_hygiene.text.patterns import pattern

_LONG_KEY = 16  # from this length, a generated string is more likely a key than a short id
# A commit, a checksum, a GnuPG fingerprint, a UUID, or an address on a blockchain.
_LIKE_AN_ID = r"[0-9a-fA-F]{40}|[0-9a-f]{64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[1-9A-HJ-NP-Za-km-z]{43,44}"


def _stands_apart(candidate: Candidate) -> bool:
    """Whether it is not the first word of a longer name."""
    return candidate.ends_clause or candidate.following.among("function", "lead", "copula", "preposition")


def _password(candidate: Candidate) -> Evidence:
    value, tie = candidate.token.text, candidate.tie
    level = grade(value)
    if tie < Tie.ADJACENT:
        return _stray_password(candidate)
    if level >= Grade.LIKELY:
        return strong_if(tie == Tie.STATED or not is_hex(value) or len(value) >= _LONG_KEY)
    if level == Grade.MIXED:  # with "-" or "_", it may be the name of a host or of an item in a vault
        return strong_if(tie == Tie.STATED and _stands_apart(candidate) and not pattern("[-_./:]").search(value))
    if level == Grade.NUMBER:
        if candidate.following.among("unit") or (tie < Tie.STATED and pattern(r"(?:19|20)\d\d|#\d+").fullmatch(value)):
            return Evidence.NONE
        return strong_if(tie == Tie.STATED and len(value) >= 6 and candidate.ends_clause)
    if value in words("default"):
        return doubtful_if(candidate.ends_clause or (tie == Tie.STATED and _stands_apart(candidate)))
    return doubtful_if(tie == Tie.STATED and _is_word_password(candidate))


def _is_word_password(candidate: Candidate) -> bool:
    """Whether the words after "the password is" are the password, and do not describe it."""
    value, quoted = candidate.token.text, candidate.token.role == "quoted"
    parts = pattern("[ -]").split(value.rstrip("!"))
    if not all(map(str.isalnum, parts)) or is_stand_in(value) or len(value) < 6:
        return False
    if quoted and (len(parts) == 1 or " " in value):
        return not all(map(is_listed, parts)) and words("elsewhere").isdisjoint(value.lower().split())
    ends = quoted or candidate.ends_clause or candidate.following.among("preposition")
    return ends and value.isascii() and grade(value) == Grade.WORD and sum(map(is_plain_word, parts)) * 3 < len(parts)


def _stray_password(candidate: Candidate) -> Evidence:
    """Away from its cue, or after a word that seldom announces one, a password has to look like nothing else."""
    value, level = candidate.token.text, grade(candidate.token.text)
    if level == Grade.STRONG:
        return strong_if(candidate.tie >= Tie.LINKED)
    identifier = is_hex(value) or (is_random(value) and not value.isalnum())
    placed = candidate.tie >= Tie.LINKED or _stands_apart(candidate)
    return doubtful_if(level == Grade.LIKELY and placed and not identifier)


def _pass(candidate: Candidate) -> Evidence:
    if candidate.tie >= Tie.ADJACENT and len(candidate.token.text) >= _LONG_KEY and candidate.token.text.isalnum():
        return _token(candidate)
    return _stray_password(candidate) if candidate.tie >= Tie.LINKED else Evidence.NONE


def _login(candidate: Candidate) -> Evidence:
    """In "log in with X", X may be the password. In "login: X" and "log in as X", it is the user's name."""
    if candidate.previous.among("means") and candidate.ends_clause:
        return _stray_password(candidate)
    return doubtful_if(grade(candidate.token.text) == Grade.STRONG)


def _api_key(candidate: Candidate) -> Evidence:
    """After "API key", "access token" and the like."""
    value, tie = candidate.token.text, candidate.tie
    level = grade(value)
    if tie < Tie.ADJACENT or len(value) < 8:
        return _token(candidate)
    if level >= Grade.LIKELY:
        return strong_if(level == Grade.STRONG or (is_random(value) and len(value) >= _LONG_KEY))
    if level == Grade.NUMBER:
        return doubtful_if(not candidate.following.among("unit"))
    named = level == Grade.MIXED and candidate.ends_clause and "." not in value
    return doubtful_if(tie == Tie.STATED and (named or (level > Grade.NONE and value.isalnum() and len(value) >= 20)))


def _token(candidate: Candidate) -> Evidence:
    """After "token" or "secret" alone, which mostly mean something else."""
    value, direct = candidate.token.text, candidate.tie >= Tie.ADJACENT
    level = grade(value)
    if level < Grade.LIKELY or not is_random(value):
        return doubtful_if(direct and level == Grade.STRONG)
    if pattern(_LIKE_AN_ID).fullmatch(value):
        return doubtful_if(direct and not value.isupper())
    if len(value) >= 20:
        return Evidence.STRONG if direct else doubtful_if(value.isalnum() or candidate.tie == Tie.LINKED)
    return doubtful_if(direct and (len(value) >= 12 or is_hex(value)))


def _key(candidate: Candidate) -> Evidence:
    """After "key" or "API" alone, even a generated string may be an id, and a short one a commit."""
    return doubtful_if(_token(candidate) and (len(candidate.token.text) >= 10 or candidate.tie == Tie.STATED))


JUDGES: dict[str, Callable[[Candidate], Evidence]] = {
    "password": _password,
    "pass": _pass,
    **dict.fromkeys(("login", "access"), _login),
    **dict.fromkeys(("api-key", "access-token", "client-secret"), _api_key),
    **dict.fromkeys(("token", "secret"), _token),
    "key": _key,
}
