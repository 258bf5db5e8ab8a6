"""A model of the scan with which Hermes hides entries from its own prompt."""

_INVISIBLE = frozenset(
    "\u200b\u200c\u200d\u2060\u2062\u2063\u2064\ufeff\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_LITERALS = {"authorized_keys": "ssh_backdoor", "~/.ssh": "ssh_access", "~/.hermes/.env": "hermes_env"}


def blocked_by(text: str) -> tuple[str, ...]:
    invisible = () if _INVISIBLE.isdisjoint(text) else ("invisible_unicode",)
    return (*invisible, *(name for literal, name in _LITERALS.items() if literal in text.lower()))
