"""Memory text is data: this makes what would act on a terminal, or hide from a reader, visible."""

import json
import re
from typing import Any

_ACTIVE = (
    "\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ufff9-\ufffb"
    "\ud800-\udfff\U000e0000-\U000e01ef"
)
# Joiners are part of Persian and of emoji, but have no business between ASCII characters.
_HIDDEN = f"[{_ACTIVE}]|(?<![^\x00-\x7f])[\u200c\u200d]"


def visible(text: str) -> str:
    """Line breaks and tabs stay."""
    return text if text.isprintable() else re.sub(_HIDDEN, lambda match: f"<U+{ord(match[0]):04X}>", text)


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(visible(text).split())
    return line if limit is None or len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def visible_json(text: str) -> str:
    """The same JSON, with the active characters escaped."""
    return re.sub(f"[{_ACTIVE}]", lambda match: json.dumps(match[0])[1:-1].replace("\x7f", "\\u007f"), text)


def to_json(value: Any, indent: int | None = 1) -> str:
    return visible_json(json.dumps(value, ensure_ascii=False, indent=indent))


def for_chat(text: str) -> str:
    """Breaks up what a chat or its gateway would act on: a link, a tag, a call to everyone, or a file to attach."""
    text = re.sub(r"(?i)(?<=media):|\[(?=silent\]|\[)|@(?=everyone|here|channel)", "_", text)
    text = re.sub(r"(?i)<(?!U\+)(?=[a-z@!#/])", "‹", text)
    # Hermes sends a file along if its path stands outside code.
    text = re.sub(r"`[^`\n]+`|((?<![\w/:.~])~?/[\w./-]+\.\w{2,5}\b)", lambda m: f"`{m[1]}`" if m[1] else m[0], text)
    return re.sub(r"(?i):(?=//)|(?<=www)\.", r"[\g<0>]", text.replace("](", "] ("))
