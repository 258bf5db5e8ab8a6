"""A variable name for a secret, from the masked words around it."""

import unicodedata

from memory_hygiene.aliases import Span
from memory_hygiene.detect.secrets.hits import PLACEHOLDER
from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.text.patterns import pattern

_REACH = 100
_DULL = ("copula", "lead", "filler", "preposition", "function", "unnamed")


def env_name(masked: str, span: Span, kind: str) -> str:
    """Such as MEMORY_GRAFANA_PASSWORD. Only masked text is read, so no value can end up in the name."""
    suffix = pattern("[a-z0-9]+").findall(kind.lower())
    subject = ""
    if len(suffix) < 2 or suffix[0] in words("unnamed"):  # a vendor's name says enough
        before = masked[max(0, span[0] - _REACH) : span[0]].rpartition("\n")[2]
        if len(before) == _REACH:
            before = before.partition(" ")[2]
        sentence = pattern(r"\. |; |。|\[SECRET-\d+\]").split(before)[-1]
        after = masked[span[1] : span[1] + _REACH].partition("\n")[0]
        subject = next(filter(None, (_subject(part, suffix) for part in (sentence, before, after))), "")
    return "_".join(["memory", *filter(None, [subject]), *suffix]).upper()


def _subject(text: str, taken: list[str]) -> str:
    plain = unicodedata.normalize("NFKD", PLACEHOLDER.sub(" ", text))
    found = pattern(r"(?<![A-Za-z0-9\u0300-\u036f])[A-Za-z]{2,20}+(?![0-9\u0300-\u036f])").findall(plain)
    for word in found:
        lower: str = word.lower()
        if lower not in taken and lower not in words(*_DULL):
            return lower
    return ""
