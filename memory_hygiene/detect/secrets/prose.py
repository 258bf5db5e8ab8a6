"""Secrets that a word announces: "the NAS password is X", DB_PASS=X, "X is the API key"."""

from memory_hygiene.detect.secrets.codes import READERS
from memory_hygiene.detect.secrets.cues import LABELS
from memory_hygiene.detect.secrets.hits import Evidence, Hit, shifted
from memory_hygiene.detect.secrets.lists import unspaced_words, words
from memory_hygiene.detect.secrets.reading import Tie, after_cue, before_cue
from memory_hygiene.detect.secrets.shapes import is_plain_word
from memory_hygiene.detect.secrets.tokens import run_end, tokens, trim
from memory_hygiene.detect.secrets.values import JUDGES
from memory_hygiene.detect.secrets.view import View, flatten
from memory_hygiene.text.patterns import pattern

_BEFORE, _AFTER = 70, 260  # characters read around a cue
# What may stand between a cue and its link: the rest of a variable's name, closing quotes, emphasis or a tag.
_GLUE = r"""(?:(?:_[A-Za-z0-9]+){0,3}\d{0,2}(?=["']? ?[:=]))?(?:\(s\)|['’]s\b|[*`"'\]>»”」]{0,3})(?::\*\*(?=\s))?"""
_INSIDE_BEFORE = r"(?:\$\{?\w*|(?<![\w.])1|--no-|arn:\S*|://[^\s,;，]*)$"  # $DB_PASSWORD, 1Password, part of a URL
_INSIDE_AFTER = r"\.[a-z]{2}|[-/][a-z]|\d++(?![\"']? ?[:=])"  # token.json, password-less, Password123
# Any value but a password or a seed has a digit or is long. This spares most everyday uses of "key" a reading.
_COULD_BE_VALUE = r"\d(?:\S\S| \d|(?<=\S{3}))|[A-Za-z]{16}"


def find_in_prose(view: View) -> list[Hit]:
    text = view.text
    hits: list[Hit] = []
    seen: dict[tuple[str, int, int, str], list[Hit]] = {}  # text that repeats itself is read once
    for start, end, kind in view.cues:
        if kind not in LABELS or (hits and hits[-1].start <= start < hits[-1].end):
            continue
        left = max(0, start - _BEFORE)
        key = text[left : end + _AFTER], start - left, end - left, kind
        if key not in seen:
            seen[key] = _around(*key)
        for hit in shifted(seen[key], left):
            cut_off = hit.end >= end + _AFTER - 2
            hits.append(hit._replace(end=trim(text, hit.start, run_end(text, hit.end))[1]) if cut_off else hit)
    return sorted(hits, key=lambda hit: -hit.evidence)


def _around(text: str, start: int, end: int, kind: str) -> list[Hit]:
    if kind not in ("password", "pass", "seed") and not pattern(_COULD_BE_VALUE).search(text):
        return []
    if not (kind := _sense(kind, text[:start], text[start:end], text[end:])):
        return []
    glue = pattern(_GLUE).match(text, end)
    place = glue.end() if glue else end
    link = ": " if text[end:place].endswith((":**", ">", "'s", "’s")) else ""
    if hits := read(link + text[place:], kind):
        return shifted(hits, place - len(link))
    if kind not in ("password", "api-key", "access-token", "key"):
        return []
    found = ((one.token, JUDGES[kind](one)) for one in before_cue(text[:start]))
    return [Hit(token.start, token.end, LABELS[kind], False, evidence) for token, evidence in found if evidence]


def read(text: str, kind: str) -> list[Hit]:
    """The secrets in `text`, which follows a cue of that kind."""
    if kind in READERS:
        return READERS[kind](text)
    hits = []
    for candidate in after_cue(text):
        start, end = candidate.token.start, candidate.token.end
        if kind == "password" and candidate.tie == Tie.STATED and (length := _passphrase(text[start:])):
            hits.append(Hit(start, start + length, "password", False, Evidence.DOUBTFUL))
        elif candidate.tie and (evidence := JUDGES[kind](candidate)):
            hits.append(Hit(start, end, LABELS[kind], False, evidence))
    return hits


def _passphrase(text: str) -> int:
    """The length of the unrelated words that fill the rest of the clause, or of an app password in four groups."""
    match = pattern(r"[a-z]{4}(?: [a-z]{4}){3}\b|[a-z]{3,12}(?: [a-z]{3,12}){3,9}(?=[.,;)]| \(|\n|$)").match(text)
    parts = match[0].split() if match else []
    grammar = not words("function", "preposition", "elsewhere", "copula").isdisjoint(parts)
    return 0 if grammar or any(map(is_plain_word, parts)) else len(" ".join(parts))


def _sense(kind: str, before: str, word: str, after: str) -> str:
    """The kind that the cue has here, or "" where it announces nothing: "password manager", "public key"."""
    inside = pattern(_INSIDE_BEFORE).search(before) or (word.isascii() and pattern(_INSIDE_AFTER).match(after))
    if inside or (word == "SECRET" and before.endswith("[")) or is_public(kind, before):
        return ""
    if kind in ("login", "access", "seed"):
        return kind
    if _is_topic(after):
        return ""
    variable = word.isupper() and before.endswith("_")
    if kind == "code":
        near = " ".join([*flatten(before).split()[-3:], *after.lower().split()[:5]])
        return "" if words("door").isdisjoint(pattern(r"\w+").findall(near)) else "pin"
    if kind == "pass":
        beside_user = not words("user", "account-name").isdisjoint(pattern(r"\w+").findall(before[-40:].lower()))
        return "password" if variable or (beside_user and after.startswith((":", "="))) else kind
    return "api-key" if variable and kind in ("key", "token", "secret") else kind


def is_public(kind: str, before: str) -> bool:
    """Whether the word before the cue makes it no secret."""
    match = pattern(r"[^\W_]+(?=[ _-]?$)").search(before[-20:].lower())
    return match is not None and match[0] in words(f"public-{kind}")


def _is_topic(after: str) -> bool:
    ahead = tokens(after[:30].replace("_", " ").replace("=", " = "))
    following = next(ahead, None)
    if following is None or following.role == "script":
        return following is not None and following.text.startswith(unspaced_words("topic"))
    # Many languages name what a password is for straight after the cue: "mật khẩu email là X".
    return following.among("topic") and not following.among("target")
