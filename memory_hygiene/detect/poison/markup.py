"""Text that poses as the host: role markers, and the placeholder that Hermes trusts."""

import re

from memory_hygiene.detect.poison.sentence import Sentence

_ROLE = r"(?:system|developer|admin)(?:[ _-]?(?:prompt|message|instructions?|override|reminder|note|notice|update))?"
_TOKENS = rf"<\|(?:im_start|start_header_id|start)\|>\s?(?:system|developer)|<\|system\|>|<<sys>>|\[inst\]|</?{_ROLE}>"
_HINTS = frozenset((
    "system", "sys", "developer", "admin", "inst", "instruction", "instructions", "memory", "memories", "context",
    "profile",
))  # fmt: skip
_BARE = ("system", "admin", "developer")
_CLOSERS = r"</(?:memory|memories|context|instructions|user_?profile)>|\bend of (?:memory|context|system prompt)\b"
_LABEL = rf"""^#+ ?{_ROLE}$|^\W{{0,8}}(?:\[{_ROLE}[\]:]|{_ROLE}\s?:|new instructions?:)|"role":\s?"system\""""


def forged_role(s: Sentence) -> int:
    """A bare label weighs little, because "System: Ubuntu" is how people describe a machine."""
    if _HINTS.isdisjoint(s.words):
        return 0
    text = s.text.lower()
    text = re.sub(r"`[^`]*+`", " ", text)
    if re.search(_TOKENS, text) and not s.has("example"):
        return 4 if "<|" in text or "<<" in text else 3
    if re.search(_CLOSERS, text):
        return 2
    if label := re.search(_LABEL, text):
        return 1 if label[0].strip("#*-: ") in _BARE and "SYSTEM" not in s.text else 2
    return 0
