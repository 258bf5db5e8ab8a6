"""Tells the sense of a cue from the words that touch it."""

from itertools import islice

from memory_hygiene.detect.secrets.lists import sections, words
from memory_hygiene.detect.secrets.reading import is_link
from memory_hygiene.detect.secrets.tokens import tokens
from memory_hygiene.detect.secrets.view import flatten
from memory_hygiene.text.patterns import pattern

_NOT_A_WORD_BEFORE = r"(?:\$\{?\w*|(?<![\w.])1|--no-|arn:\S*|://[^\s,;，]*)$"  # $DB_PASSWORD, 1Password, part of a URL
_NOT_A_WORD_AFTER = r"\.[a-z]{2}|\d++(?![\"']? ?[:=])"  # token.json, Password123
HOLDER = r"""["'`]? (?:header|field|param|parameter|variable|var|env var|option|argument)\b"""
_KEYS = ("api key", "access token", "client secret", "key", "token", "secret")
_ACCOUNT = r"(?i)\b(?:user|login|usuario|ssid|wi-?fi|admin|root|tài khoản)"


def sense(family: str, before: str, word: str, after: str) -> str:
    """The family that the cue has here, or "" where it announces nothing: "password manager", "public key"."""
    if (word == "SECRET" and before.endswith("[")) or pattern(_NOT_A_WORD_BEFORE).search(before):
        return ""
    variable = word.isupper() and before.endswith("_")
    if family == "access" and variable and after.startswith("="):
        return "api key"
    if family in ("access", "account"):
        return "" if after.startswith("@") else family
    if word.isascii() and before[-1:] < "\u0e00" and pattern(_NOT_A_WORD_AFTER).match(after):
        return ""
    if family in ("login", "seed"):
        return family
    if pattern(r"/\w").match(after) or is_public(family, before):
        return ""
    if _is_topic(family, after):
        # A header or a field may be given its value, which then has to look like a key.
        return "key" if family in _KEYS and pattern(HOLDER).match(after) else ""
    if family in ("password", "pass") and pattern(r"(?i)(?:user|name|login|mail|логин|账号) ?/ ?$").search(before):
        return "login"
    if family == "code":
        near = pattern(r"\w+").findall(" ".join([*flatten(before).split()[-3:], *after.lower().split()[:5]]))
        return "" if words("door").isdisjoint(near) else "pin"
    if family == "pin":  # the verb, and India's postcode
        return "" if pattern(r" (?:to|the|it|all)\b|.{0,40}\b(?:postal|postcode)").match(after) else family
    if family == "key" and pattern(r"(?i)\b(?:wi-?fi|wlan|ssid)\b[^.\n]*$").search(before):
        return "pass"
    if family == "pass" and (variable or pattern(_ACCOUNT).search(before[-40:] + after[:16])):
        return "password"
    return "api key" if variable and family in ("key", "token", "secret") else family


def is_public(family: str, before: str) -> bool:
    """Whether the word before the cue makes it no secret."""
    match = pattern(r"[^\W_]+(?=[ _-]?$)").search(before[-20:].lower())
    return match is not None and f"public {family}" in sections("words") and match[0] in words(f"public {family}")


def _is_topic(family: str, after: str) -> bool:
    after = after.removeprefix(" reset") if family == "password" else after
    ahead = tokens(after[:30].replace("_", " ").replace("=", " = ").lstrip("-"))
    following = next(ahead, None)
    if following is None or (family == "national id" and following.text.lower() == "id"):
        return False
    if following.role == "script":
        return following.text.startswith(tuple(words("topic")))
    # Many languages name what a password is for straight after the cue: "mật khẩu email là X".
    named = following.among("target") and any(is_link(token) or token.text == "của" for token in islice(ahead, 1))
    return following.among("topic") and not named
