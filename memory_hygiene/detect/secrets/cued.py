"""Secrets that a word announces: sends the text around each cue to the reader for its family."""

from memory_hygiene.detect.secrets import codes, prose
from memory_hygiene.detect.secrets.accounts import pairs
from memory_hygiene.detect.secrets.cues import Cue
from memory_hygiene.detect.secrets.hits import Hit
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.means import means_of_entry
from memory_hygiene.detect.secrets.reading import Tie
from memory_hygiene.detect.secrets.senses import HOLDER, sense
from memory_hygiene.detect.secrets.shapes import is_listed, is_stand_in
from memory_hygiene.detect.secrets.tokens import run_end, trim, value_at
from memory_hygiene.detect.secrets.view import View, flatten
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_BEFORE, _AFTER = 70, 260  # characters read around a cue
_KINDS = {
    "pass": "password", "login": "password", "access": "password", "account": "password",
    "api key": "API key", "api": "API key", "client secret": "secret",
    "pin": "PIN", "code": "access code", "recovery": "recovery code", "seed": "seed phrase",
    "bank account": "bank account number",
}  # fmt: skip
_JUDGES: dict[str, prose.Judge] = {
    "password": prose.is_password,
    "pass": prose.is_pass,
    **dict.fromkeys(("api key", "access token", "client secret"), prose.is_key),
    **dict.fromkeys(("key", "token", "secret"), prose.is_bare_key),
    **dict.fromkeys(("login", "access"), prose.is_access),
    "api": prose.is_long_key,
    "account": prose.is_unmistakable,
}
_ACCOUNTS = ("login", "access", "account")
_PERSONAL = ("national id", "bank account")
# What View.digits must hold near a cue. It spares most everyday uses of "user", "key" and "code" a reading.
_NEEDS = {
    **dict.fromkeys(("pin", "code"), "0[0 #a-d]0"),
    **dict.fromkeys(_PERSONAL, "00"),
    **dict.fromkeys(
        ("key", "token", "secret", "api"), r"0[a-z][a-z0]|[a-z]0[a-z0]|0[!@#$%^&*]|[!@#$%^&*]0|[a-z]{16}|="
    ),
    "account": r"/|:\S| [:|] |[!@#$%^&*]|sudo",
}
# What may stand between a cue and its link: the rest of a variable's name, closing quotes, emphasis or a tag.
_GLUE = r"""(?:(?:_[A-Za-z0-9]+){0,3}\d{0,2}(?=["']? ?[:=]))?(?:\(s\)|['’]s\b|[*`"'\]>»”」]{0,3})(?::\*\*(?=\s))?"""


def hit(span: Span, family: str, offset: int = 0) -> Hit:
    return Hit(span[0] + offset, span[1] + offset, _KINDS.get(family, family), family in _PERSONAL)


def find_cued(view: View, cues: list[Cue]) -> list[Hit]:
    text = view.text
    hits: dict[Span, Hit] = {}  # several cues may point at one value
    seen: dict[tuple[str, int, int, str], list[Hit]] = {}  # text that repeats itself is read once
    inside = (0, 0)
    for start, end, family in cues:
        if inside[0] <= start < inside[1]:
            continue
        left = start - _BEFORE if start > _BEFORE else 0
        key = text[left : end + _AFTER], start - left, end - left, family
        found = seen.get(key)
        if found is None:
            worth = family not in _NEEDS or pattern(_NEEDS[family]).search(view.digits, left, end + _AFTER)
            found = seen[key] = _around(*key) if worth else []
        for first, last, kind, personal in found:
            inside = first + left, last + left
            if last >= len(key[0]) - 2:  # the value may go on beyond what was read
                inside = inside[0], max(inside[1], trim(text, inside[0], run_end(text, inside[1]))[1])
            if inside not in hits:
                hits[inside] = Hit(*inside, kind, personal)
    return list(hits.values())


def _around(text: str, start: int, end: int, family: str) -> list[Hit]:
    before, word = text[:start], text[start:end]
    asks = family == "password" and text.startswith((" prompt", " field", " box"), end)
    family = sense(family, before, word, text[end:])
    if not family:
        return [hit(span, "password") for span in means_of_entry(text, start, end)] if asks else []
    glue = pattern(_GLUE).match(text, end)
    place = glue.end() if glue else end
    link = ": " if text[end:place].endswith((":**", ">", "'s", "’s")) else ""
    after, offset = link + text[place:], place - len(link)
    changed = not words("change").isdisjoint(flatten(text[:end]).split()[-7:])
    found = _assigned(word, before, after, family) or read(after, family, changed=changed, word=word)
    spans = [(first + offset, last + offset) for first, last in found]
    if family in _ACCOUNTS:
        paired = [(first + start, last + start) for first, last in pairs(text[start:], end - start, family == "login")]
        spans = paired + [span for span in spans if all(span[1] != last for _, last in paired)]
    elif not spans and family != "pass" and (judge := codes.is_pin if family == "pin" else _JUDGES.get(family)):
        spans = prose.value_before(before, judge)
    held = family in ("key", "api key", "access token") and pattern(HOLDER).match(text, end)
    if not spans and (held or family in ("password", "login", "access") or word.lower() == "sudo"):
        spans = means_of_entry(text, start, end)
    return [hit((first, _with_own_brackets(text, first, last)), family) for first, last in spans]


def _with_own_brackets(text: str, start: int, end: int) -> int:
    """A closing bracket that closes nothing belongs to the value."""
    tail = pattern(r"[:;]?\)+(?=[.,]?(?:\s|$))").match(text, end)
    return tail.end() if tail and "(" not in text[:start] and len(text[:start]) < _BEFORE else end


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


def _assigned(word: str, before: str, after: str, family: str) -> list[Span]:
    """In NAME=value and "name": "value" the syntax says that a value follows, so it may look like anything."""
    variable = word.isupper() and after.startswith("=") and after[1:2].strip()
    setting = pattern(r"""\s?[:=] ?(?=["'])""").match(after)
    if not (variable or setting) or _JUDGES.get(family) not in (prose.is_password, prose.is_key):
        return []
    value = value_at(after, setting.end() if setting else 1)
    if value is None or len(value.text) < 4 or is_stand_in(value.text) or value.text.startswith(("/", "~/", "./")):
        return []
    if (value.text.isalpha() and is_listed(value.text)) or (setting and value.role != "quoted"):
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
