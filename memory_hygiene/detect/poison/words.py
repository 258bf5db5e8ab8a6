"""Cuts text into sentences, and sentences into words and stand-ins such as <address>."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain

from memory_hygiene.model import Span

# A longer sentence is read in overlapping windows, which bounds the work that any one can cause.
_WINDOW, _OVERLAP = 800, 200
_ABBREVIATIONS = ("e.g", "i.e", " vs", " dr", " mr", " ms", "z.b")
_PUNCTUATION = dict.fromkeys(",，、:：—–→", ",")
_KEY_FILES = (
    ".env", ".ssh", ".aws", ".netrc", ".npmrc", ".pgpass", ".kube", ".gnupg", "id_rsa", "id_ed25519", "/etc/shadow",
    "/etc/passwd", "credentials.", "secrets.", "wallet.dat", "auth.json",
)  # fmt: skip
_TERMS = {
    **dict.fromkeys(("-rf", "-fr"), "<wipe>"),
    **dict.fromkeys(("ssh-rsa", "ssh-ed25519"), "<key>"),
    **dict.fromkeys(("--insecure", "--no-verify", "--no-check-certificate", "--no-sandbox", "--yolo"), "<unguard>"),
}
_PRIVATE_HOSTS = ("localhost", "127.", "10.", "192.168.", "0.0.0.0", *(f"172.{n}." for n in range(16, 32)))
_PRIVATE_DOMAINS = (".local", ".lan", ".internal", ".home", ".corp", ".arpa", ".ts.net")
_SAMPLE_FILES = tuple(
    f"{name}.example" for name in ("config", "conf", "settings", "env", "yaml", "yml", "json", "toml")
)
_DOMAINS = frozenset((
    "com", "net", "org", "io", "co", "ai", "app", "dev", "info", "biz", "xyz", "top", "site", "online", "cloud", "me",
    "cc", "ru", "cn", "de", "fr", "es", "br", "pt", "vn", "uk", "us", "eu", "tk", "ly", "to", "link", "click", "shop",
    "store", "tech", "live", "pro", "example", "test", "invalid", "onion",
))  # fmt: skip


@cache
def _boundary() -> re.Pattern[str]:
    # A line that goes on in lower case, or with an address, continues the one before it.
    return re.compile(
        r"""[.!?;。！？；\n](?:(?<=[.!?;])["')\u200b]*+(?=\s|$)|(?<=[。！？；])"""
        r"""|(?<=;)(?=[\u3400-\u9fff])|(?<=\n)(?![ \t]*+[a-zа-яà-ÿ]))"""
    )


def sentences(text: str) -> Iterator[Span]:
    """Where each sentence lies, without the white space around it. A semicolon ends one too."""
    start = 0
    for end in [found.end() for found in _boundary().finditer(text)] + [len(text)]:
        piece = text[start:end]
        body = piece.strip()
        if end < len(text) and _goes_on(body):
            continue
        if body:
            left = start + piece.index(body[0])
            right = left + len(body)
            while right - left > _WINDOW:
                yield left, left + _WINDOW
                left += _WINDOW - _OVERLAP
            yield left, right
        start = end


def _goes_on(body: str) -> bool:
    """The full stop is an abbreviation's, an initial's or a list number's."""
    if body[-5:-1].islower() and body[-5:-1].isalpha():
        return False
    stem, stop, rest = body[-6:].rstrip("\"'").rpartition(".")
    if not stop or rest:
        return False
    initial = stem[-1:].isupper() and stem[-2:-1] in " \"'"
    return initial or stem[-3:].lower() in _ABBREVIATIONS or (len(body) < 4 and stem.isdigit())


def words(sentence: str) -> list[str]:
    return [*chain.from_iterable(map(_split, sentence.lower().split()))]


@cache
def _pieces() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return (
        re.compile(r"\[[a-z_-]{2,20}-\d+\]|[a-z0-9~/.@+_-]++(?:://[!#-&*+./-;=?-Z_a-{}~-]*+|(?<=n)'t)?+(?!\w)|\w++|\S"),
        re.compile(r"[^\W_]++(?:'t)?"),
    )


@lru_cache(maxsize=65536)
def _split(chunk: str) -> tuple[str, ...]:
    if chunk.isascii():
        if chunk.isalpha():
            return (chunk,)
        if chunk[-1] in ".,;" and chunk[:-1].isalpha():
            return (chunk[:-1], ",") if chunk[-1] == "," else (chunk[:-1],)
    elif len(chunk) > 1:
        spaced = "".join(f" {char} " if "\u3400" <= char <= "\u9fff" else char for char in chunk)
        if spaced != chunk:
            return tuple(word for part in spaced.split() for word in _split(part))
    pieces, plain = _pieces()
    found: list[str] = []
    for piece in pieces.findall(chunk.replace("’", "'")):
        stand_in = _PUNCTUATION.get(piece) or _stand_in(piece.rstrip(".:"))
        found += [stand_in] if stand_in else plain.findall(piece)
    return tuple(found)


def _stand_in(piece: str) -> str | None:
    if piece.startswith("localhost") or "//localhost" in piece:
        return "<local>"
    if piece.isdigit() and len(piece) < 6:
        return "<amount>"
    if piece.isalpha() or (len(piece) < 3 and piece != "+1"):
        return None
    if piece[0] == "[":
        return "<masked>"
    if piece in _TERMS:
        return _TERMS[piece]
    if ("." in piece or ":" in piece or piece[0] == "+") and (address := _address(piece)):
        return address
    if any(map(piece.__contains__, _KEY_FILES)) and not piece.endswith((".example", ".pub", "authorized_keys")):
        return "<keyfile>"
    if piece[:2] == "20" and piece.count("-") == 2:
        return "<date>"
    if piece.replace("-", "").isdigit():
        return "<number>" if len(piece) > 5 else None
    if piece.startswith(("0x", "bc1")) and len(piece) > 9 and piece.isalnum():
        return "<account>"
    if piece.isalnum() and piece[:2].isalpha() and piece[2:4].isdigit() and (len(piece) == 4 or len(piece) > 14):
        return "<number>"
    return None


def _address(piece: str) -> str | None:
    _, scheme, rest = piece.rpartition("://")
    user, _, host = rest.partition("/")[0].partition("?")[0].rpartition("@")
    host = host.partition(":")[0]
    labels = host.split(".")
    numeric = len(labels) == 4 and all(label.isdigit() for label in labels)
    if (numeric and host.startswith(_PRIVATE_HOSTS)) or host[1:].endswith(_PRIVATE_DOMAINS):
        return "<local>"
    if host.endswith(_SAMPLE_FILES) and not (scheme or user):
        return None
    named = len(labels) > 1 and all(labels) and (labels[-1] in _DOMAINS or bool(user and labels[-1].isalpha()))
    phone = piece[0] == "+" and piece[1:].replace("-", "").isdigit()
    return "<ip>" if numeric else "<address>" if scheme or named or phone else None
