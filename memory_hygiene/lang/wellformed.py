"""Whether what a cut leaves still reads well."""

from memory_hygiene.lang.clauses import leading_link, shield
from memory_hygiene.text.patterns import pattern

_PAIRS = {"(": ")", "（": "）", "[": "]", "【": "】", "“": "”"}
_EVEN = ("**", "`", "~~", '"')
_SCARS = {
    "empty brackets": r"[(（\[][\s,;:.，；：。、—–*_-]*+[)）\]]",
    "broken emphasis": r"\s(?:\*\*|__)(?![\w\[`(\"“])|\*\*\*\*",
    "a label without its value": r"[:：=][*_]*+ *+(?:[.。;；,，]|\Z)|[:：] *+\n(?!\s*+[-*+•\d|`])",
    "a label with only a bracket": r"[:：=][*_]*+ *+[(（]",
    "stray punctuation": r"(?m)^[*_]*+[,;:.，；：。、→+&]|[,;，；] *+[,;.，；。]|[,;，；、—→+&(（] *+$| [,;.](?: |$)",
}
_FEWEST_LETTERS = 12  # fewer make a stump, where there were three times as many


def _weight(text: str) -> int:
    """A character of a script without spaces says as much as three letters."""
    return sum(1 if char < "\u2e80" else 3 for char in text if char.isalnum())


def flaw(before: str, after: str) -> str | None:
    """What is wrong with `after` that was not wrong with `before`."""
    if not after or after == before:
        return None
    old, new = shield(before), shield(after)
    if any(abs(new.count(a) - new.count(b)) > abs(old.count(a) - old.count(b)) for a, b in _PAIRS.items()):
        return "an open bracket"
    if any(after.count(mark) % 2 > before.count(mark) % 2 for mark in _EVEN):
        return "broken emphasis"
    for name, scar in _SCARS.items():
        if len(pattern(scar).findall(new)) > len(pattern(scar).findall(old)):
            return name
    bare = _weight(after) < _FEWEST_LETTERS and not pattern(r"[.!。]\Z|\d").search(after)
    return "a stump" if bare and _weight(before) > 3 * _weight(after) and not leading_link(after)[1] else None
