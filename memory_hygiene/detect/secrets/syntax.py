"""Secrets that their place in a URL, a header or a command line gives away."""

from collections.abc import Iterator

from memory_hygiene.detect.secrets.hits import Hit
from memory_hygiene.detect.secrets.lists import sections
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_listed, is_random, is_stand_in
from memory_hygiene.detect.secrets.tokens import trim, value_at
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

# The password runs to the last @ before the host, since people do not escape theirs.
_USERINFO = r"://[^\s/:\"'`<>]{0,100}+:(?!\d{1,5}[/?])((?:[^\s@\"`]{0,200}+@(?=[^\s@/]{0,60}+@)){0,3}[^\s@\"`]{1,300}+)@[\w\[${<]"
_TOKEN_AS_USER = r"(?a)://([\w-]{20,200}+)@"
_GO_DSN = r"(?a)\w:([^\s:]{4,60}?)@(?:tcp|unix)\("
_QUERY = (
    r"(?ai)[?&#;](?:[a-z_-]{0,20}(?:token|secret|password|signature|api[_-]?key|access_key)|key|sig|auth|appid|pass|pwd"
    r"|passwd)=([^\s&#\"'`<>]++)"
)
_HEADER = r"(?a)\b(?:Bearer|bearer|Basic|(?<=ion: )(?:[Tt]oken|Bot|ApiKey|basic)) ([\w.~+/-]{8,}+=*+)"
_PEM_START = r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|PuTTY-User-Key-File-\d: [\w-]+"
_PEM_GAP = r"(?:[\s>\"',]|\\[nr])"
_PEM_FIELD = (
    r"(?:Proc-Type|DEK-Info|Version|Comment|Encryption|P[a-z]+-(?:Lines|MAC)|Key-Derivation|Argon2-\w+): "
    r"(?:(?!----|PuTTY-)[^\n\\])*+"
)
_PEM_END = r"-{4,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"


def find_private_keys(view: View) -> list[Hit]:
    text = view.text
    if "PRIVATE KEY" not in text and "PuTTY-" not in text:
        return []
    whole = pattern(rf"(?:{_PEM_GAP}++|{_PEM_FIELD}|[A-Za-z0-9+/=.…]++)*+{_PEM_END}")
    # Without an END line the block stops where base64 does; its last line may be short.
    cut = pattern(
        rf"(?:{_PEM_GAP}*+(?:{_PEM_FIELD}|[A-Za-z0-9+/=]{{16,}}+))++"
        r"(?:\r?\n[ \t]*+(?![A-Z]?[a-z]+\b)[A-Za-z0-9+/=]++(?=\r?\n|$))?"
    )
    hits: list[Hit] = []
    for start in pattern(_PEM_START).finditer(text):
        body = whole.match(text, start.end()) or cut.match(text, start.end())
        if body and pattern("[A-Za-z0-9+/]{16}").search(body[0]):
            hits.append(Hit(start.start(), body.end(), "private key"))
    return hits


def find_in_syntax(view: View) -> list[Hit]:
    text = view.text
    hits: list[Hit] = []
    if "@" in text and ":" in text:
        hits += _in_addresses(text)
    if "=" in text and ("?" in text or "&" in text or "#" in text):
        hits += _in_queries(text)
    if "bearer" in view.words or "basic" in view.words or "authorization" in view.words:
        hits += _in_headers(text)
    commands = sections("commands")
    for word in sorted(commands.keys() & view.words):
        hits += _in_commands(text, commands[word])
    return hits


def _could_be_password(value: str) -> bool:
    if is_stand_in(value) or len(value) < 3:
        return False
    return not all(map(is_listed, pattern("[_-]").split(value.lower().removeprefix("my"))))


def _in_addresses(text: str) -> Iterator[Hit]:
    for source in (_USERINFO, _GO_DSN) if "@tcp(" in text or "@unix(" in text else (_USERINFO,):
        for match in pattern(source).finditer(text):
            if _could_be_password(match[1]) and match[1] != "x-oauth-basic":
                yield Hit(*match.span(1), "password")
    for match in pattern(_TOKEN_AS_USER).finditer(text):
        if is_random(match[1]):
            yield Hit(*match.span(1), "access token")


def _in_queries(text: str) -> Iterator[Hit]:
    for match in pattern(_QUERY).finditer(text):
        start, end = trim(text, *match.span(1))
        value, name = text[start:end], text[match.start() + 1 : match.start(1) - 1].lower()
        if name.endswith(("pass", "pwd", "passwd", "password")) and _could_be_password(value):
            yield Hit(start, end, "password")
        elif _is_token(name, value):
            yield Hit(start, end, "access token")


def _is_token(name: str, value: str) -> bool:
    if name.startswith(("page", "next")) or is_stand_in(value):
        return False
    return is_random(value) or (name != "key" and grade(value) >= Grade.LIKELY)


def _in_headers(text: str) -> Iterator[Hit]:
    for match in pattern(_HEADER).finditer(text):
        start, end = trim(text, *match.span(1))
        if is_random(text[start:end]) and not is_stand_in(text[start:end]):
            yield Hit(start, end, "access token")


def _in_commands(text: str, sources: list[str]) -> Iterator[Hit]:
    for source in sources:
        reached = 0
        for match in pattern(source.replace("…", r"\b[^\n|;]{0,120}?")).finditer(text):
            value = (
                value_at(text, match.end())
                if match.end() >= reached and text[match.end() : match.end() + 1].strip()
                else None
            )
            if value:
                reached = value.end
                if not value.text.startswith(("-", "/", "~/")) and _could_be_password(value.text):
                    yield Hit(value.start, value.end, "password")
