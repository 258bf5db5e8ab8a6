"""Secrets that a word announces: sends the text around each cue to the reader for its family."""

from memory_hygiene.model import Span
from memory_hygiene.text.secrets import codes, prose
from memory_hygiene.text.secrets.accounts import pairs
from memory_hygiene.text.secrets.cues import Cue
from memory_hygiene.text.secrets.hits import Hit
from memory_hygiene.text.secrets.lists import pattern, words
from memory_hygiene.text.secrets.reading import Tie
from memory_hygiene.text.secrets.shapes import is_plain_word, is_stand_in
from memory_hygiene.text.secrets.tokens import run_end, tokens, trim, value_at
from memory_hygiene.text.secrets.view import View, flatten

_BEFORE, _AFTER = 70, 260  # characters read around a cue
_KINDS = {
    "pass": "password", "login": "password", "account": "password", "api key": "API key", "client secret": "secret",
    "pin": "PIN", "code": "access code", "recovery": "recovery code", "seed": "seed phrase",
    "bank account": "bank account number",
}  # fmt: skip
_JUDGES: dict[str, prose.Judge] = {
    "password": prose.is_password,
    "pass": prose.is_pass,
    **dict.fromkeys(("api key", "access token", "client secret"), prose.is_key),
    **dict.fromkeys(("key", "token", "secret"), prose.is_bare_key),
    **dict.fromkeys(("login", "account"), prose.is_access),
}
_PERSONAL = ("national id", "bank account")
# What may stand between a cue and its link: the rest of a variable's name, closing quotes, emphasis or a tag.
_GLUE = r"""(?:(?:_[A-Za-z0-9]+){0,3}\d{0,2}(?=["']? ?[:=]))?(?:\(s\)|[*`"'\]>»”」]{0,3}(?<!'(?=s )))(?::\*\*(?=\s))?"""


def hit(span: Span, family: str, offset: int = 0) -> Hit:
    return Hit(span[0] + offset, span[1] + offset, _KINDS.get(family, family), family in _PERSONAL)


def find_cued(view: View, cues: list[Cue]) -> list[Hit]:
    text = view.text
    hits: list[Hit] = []
    seen: dict[tuple[str, int, int, str], list[Span]] = {}  # text that repeats itself is read once
    inside = (0, 0)
    for start, end, family in cues:
        if inside[0] <= start < inside[1]:
            continue
        left = start - _BEFORE if start > _BEFORE else 0
        key = text[left : end + _AFTER], start - left, end - left, family
        spans = seen.get(key)
        if spans is None:
            spans = seen[key] = _around(*key) if _worth_reading(view.digits[left : end + _AFTER], family) else []
        for first, last in spans:
            inside = first + left, last + left
            if last >= len(key[0]) - 2:  # the value may go on beyond what was read
                inside = inside[0], max(inside[1], trim(text, inside[0], run_end(text, inside[1]))[1])
            hits.append(hit(inside, family))
    return hits


def _worth_reading(digits: str, family: str) -> bool:
    """A cheap test that spares most everyday uses of "user", "key" and "code" a reading."""
    if family in ("password", "pass", "seed", "login", "recovery"):
        return True
    if family in ("pin", "code", *_PERSONAL):
        return digits.count("0") >= 3
    if family == "account":
        return "/" in digits or ("0" in digits and pattern(r"[!@#$%^&*]|:\S").search(digits) is not None)
    return "0" in digits or pattern(r"[a-z]{16}|=").search(digits) is not None


def _around(text: str, start: int, end: int, family: str) -> list[Span]:
    before, word = text[:start], text[start:end]
    if _is_topic(before, word, text[end:], family):
        return []
    if family in ("password", "pass") and pattern(r"(?i)(?:user|name|login|mail|логин|账号) ?/ ?$").search(before):
        family = "login"
    glue = pattern(_GLUE).match(text, end)
    place = glue.end() if glue else end
    link = ": " if text[end:place].endswith((":**", ">")) else ""
    after, offset = link + text[place:], place - len(link)
    earlier = flatten(before).split()[-6:]
    family = _family_here(family, word, before, after, earlier)
    if family == "pin" and word in ("pin", "Pin") and not earlier and after.startswith((" to", " the")):
        return []
    changed = not words("change").isdisjoint([*earlier, word.lower()])
    spans = [
        (first + offset, last + offset)
        for first, last in _assigned(word, before, after, family) or read(after, family, changed=changed, word=word)
    ]
    if family in ("login", "account"):
        paired = [(first + start, last + start) for first, last in pairs(text[start:], end - start, family == "login")]
        spans = paired + [span for span in spans if all(span[1] != last for _, last in paired)]
    elif not spans and (judge := codes.is_pin if family == "pin" else _JUDGES.get(family)) and family != "pass":
        spans = prose.value_before(before, judge)
    return spans


def read(text: str, family: str, tie: Tie = Tie.ADJACENT, changed: bool = False, word: str = "") -> list[Span]:
    """The secrets in `text`, which follows a cue of that family."""
    if family in _JUDGES:
        return prose.values_after(text, _JUDGES[family], tie, changed)
    if family == "pin":
        return codes.pins(text, 3 if word.lower() in ("cvv", "cvc") else 4, tie, changed)
    if family == "recovery":
        return codes.recovery_codes(text)
    if family == "seed":
        return codes.seed_phrase(text)
    return codes.document_number(text) if family in _PERSONAL else []


def _family_here(family: str, word: str, before: str, after: str, earlier: list[str]) -> str:
    """A doubtful cue is a firm one in the right company."""
    if family == "code":
        near = pattern(r"\w+").findall(" ".join([*earlier[-3:], *after.lower().split()[:5]]))
        return family if words("door").isdisjoint(near) else "pin"
    variable = word.isupper() and before.endswith("_")
    if family == "pass":
        company = pattern(r"(?i)\b(?:user|login|usuario|ssid|wi-?fi|admin|root|tài khoản)").search(
            before[-40:] + after[:16]
        )
        return "password" if variable or company else family
    return "api key" if variable and family in ("key", "token", "secret") else family


def _is_topic(before: str, word: str, after: str, family: str) -> bool:
    """Whether the cue only names a subject ("password manager", "public key"), or is part of a name or a path."""
    if pattern(r"(?:\$\{?\w*|(?<![\w.])1|--no-)$").search(before[-40:]):
        return True
    if pattern(r"://\S*$").search(before) and not pattern(r"\S*[,;，]\S*$").search(before[-12:]):
        return True
    if family == "account":
        return False
    if before[-1:] < "\u0e00" and word.isascii() and pattern(r"\.[a-z]{2}|\d++(?![\"']? ?[:=])").match(after):
        return True
    if family != "login" and pattern(r"/\w").match(after):
        return True
    if family not in ("password", "login", "seed") and pattern(r"[^\W_]+(?=[ _-]?$)|$").search(
        before[-20:].lower()
    ).group() in words("public"):  # type: ignore[union-attr]
        return True
    following = next(tokens(after[:30].replace("_", " ").replace("=", " ").lstrip("-")), None)
    if following is None or family in ("login", "seed"):
        return False
    if following.role == "script":
        return following.text.startswith(tuple(words("topic")))
    if family in _PERSONAL and following.text.lower() == "id":
        return False
    return following.among("topic") or following.among("public after")


def _assigned(word: str, before: str, after: str, family: str) -> list[Span]:
    """In NAME=value and "name": "value" the syntax says that a value follows, so it may look like anything."""
    variable = word.isupper() and after.startswith("=") and after[1:2].strip()
    setting = pattern(r"""\s?[:=] ?(?=["'])""").match(after)
    if not (variable or setting) or _JUDGES.get(family) not in (prose.is_password, prose.is_key):
        return []
    value = value_at(after, setting.end() if setting else 1)
    if value is None or len(value.text) < 4 or is_stand_in(value.text) or value.text.startswith(("/", "~/", "./")):
        return []
    if (value.text.isalpha() and is_plain_word(value.text)) or (setting and not value.role == "quoted"):
        return []
    if family != "password" and (len(value.text) < 8 or " " in value.text or not any(map(str.isdigit, value.text))):
        return []
    if not variable and " " in value.text:
        return []
    rest = after[value.end :].partition("\n")[0]
    alone = (
        pattern(r"(?:^|\n)(?:export )?\w*$").search(before) and value.role == "bare" and rest in (".", ",", ":", ")")
    )
    return [(value.start, value.end + bool(alone))]
