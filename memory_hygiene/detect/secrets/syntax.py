"""Secrets that their place in a URL, a header or a command line gives away."""

from collections.abc import Iterator

from memory_hygiene.detect.secrets.hits import Evidence, Hit, strong_if
from memory_hygiene.detect.secrets.lists import sections, words
from memory_hygiene.detect.secrets.shapes import Grade, grade, is_listed, is_random, is_stand_in
from memory_hygiene.detect.secrets.tokens import trim, value_at
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

# The password runs to the last @ before the host, since people do not escape theirs.
_USERINFO = r"://([^\s/:\"'`<>]{0,100}+):(?!\d{1,5}[/?])((?:[^\s@\"`]{0,200}+@(?=[^\s@/]{0,60}+@)){0,3}[^\s@\"`]{1,300}+)@[\w\[${<]"
_TOKEN_AS_USER = r"(?a)://([\w-]{20,200}+)@"
_GO_DSN = r"(?a)\b(\w{1,40}+):([^\s:]{4,60}?)@(?:tcp|unix)\("
_WEBHOOK = r"(?ai)hooks?(?:[^\n/]{0,20}://[\w.-]{1,80}+)?(?:/[\w-]{1,19}+){0,4}/([\w-]{20,}+)"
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
    if "bearer" in view.flat or "basic" in view.flat or "authorization" in view.flat:
        hits += _in_headers(text)
    if "://" in text and "hook" in view.flat:
        hits += _in_webhooks(text)
    for word, sources in sections("commands").items():
        if word in view.flat:
            hits += _in_commands(text, sources)
    return hits


def _password(value: str, start: int) -> Iterator[Hit]:
    """Here anything but a stand-in is a password. One that is only words may still be an example."""
    if len(value) >= 3 and not is_stand_in(value) and not all(map(is_listed, pattern("[_-]").split(value))):
        wordy = pattern(r"[A-Za-z _-]+").fullmatch(value) and not is_random(value)
        yield Hit(start, start + len(value), "password", False, strong_if(not wordy and value not in words("default")))


def _in_addresses(text: str) -> Iterator[Hit]:
    sources = (_USERINFO, _GO_DSN) if "@tcp(" in text or "@unix(" in text else (_USERINFO,)
    for match in (match for source in sources for match in pattern(source).finditer(text)):
        if match[2] not in (match[1], "x-oauth-basic"):  # postgres:postgres hides nothing
            yield from _password(match[2], match.start(2))
    for match in pattern(_TOKEN_AS_USER).finditer(text):
        if is_random(match[1]):
            yield Hit(*match.span(1), "access token")


def _in_queries(text: str) -> Iterator[Hit]:
    for match in pattern(_QUERY).finditer(text):
        start, end = trim(text, *match.span(1))
        value, name = text[start:end], text[match.start() + 1 : match.start(1) - 1].lower()
        if name.endswith(("pass", "pwd", "passwd", "password")):
            yield from _password(value, start)
        elif _is_token(name, value):
            yield Hit(start, end, "access token", False, strong_if(name != "key" and is_random(value)))


def _is_token(name: str, value: str) -> bool:
    if name.startswith(("page", "next")) or is_stand_in(value):
        return False
    return is_random(value) or (name != "key" and grade(value) >= Grade.LIKELY)


def _in_headers(text: str) -> Iterator[Hit]:
    for match in pattern(_HEADER).finditer(text):
        start, end = trim(text, *match.span(1))
        if is_random(text[start:end]) and not is_stand_in(text[start:end]):
            yield Hit(start, end, "access token")


def _in_webhooks(text: str) -> Iterator[Hit]:
    """Whoever has the address of a webhook can post to it."""
    for match in pattern(_WEBHOOK).finditer(text):
        if is_random(match[1]):
            yield Hit(*match.span(1), "webhook secret", False, Evidence.DOUBTFUL)


def _in_commands(text: str, sources: list[str]) -> Iterator[Hit]:
    for source in sources:
        reached = 0
        for match in pattern(source.replace("…", r"\b[^\n|;]{0,120}?")).finditer(text):
            unread = match.end() >= reached and text[match.end() : match.end() + 1].strip()
            if unread and (value := value_at(text, match.end())):
                reached = value.end
                if not value.text.startswith(("-", "/", "~/")):
                    yield from _password(value.text, value.start)
