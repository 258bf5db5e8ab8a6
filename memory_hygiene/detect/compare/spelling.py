"""The words that only the very same letters can stand for: what is quoted, and what names a thing."""

from memory_hygiene.detect.compare.statement import Statement
from memory_hygiene.detect.compare.verbatim import quotes
from memory_hygiene.detect.compare.words import Word
from memory_hygiene.text.patterns import pattern

_QUOTES = frozenset("`\"'“‘«„「『")
# An apostrophe has a letter before it, and so opens nothing.
_QUOTED = (
    r"""`([^`]++)`|["“„«「『]([^"“”»」』]++)["“”»」』]"""
    r"|(?<![0-9A-Za-z\u00c0-\u04ff])['‘]((?:[^'’]|['’](?=[a-z])){1,200}+)['’]"
)


def quoted(text: str) -> list[str]:
    if _QUOTES.isdisjoint(text):
        return []
    return ["".join(groups) for groups in pattern(_QUOTED).findall(text)]


def respelled(a: Statement, b: Statement) -> list[str]:
    """The names and quotations of `a` for which `b` has only a synonym or another ending."""
    ours, theirs = _own_quotes(a, b), _own_quotes(b, a)
    if ours and theirs and a.terms.keys() == b.terms.keys():
        return ours
    spelled = {word.low for word in b.content}
    twins = {word.loose: at for at, word in enumerate(b.words) if word.kind == "term"}
    return [
        word.raw
        for at, word in enumerate(a.words)
        if word.kind == "term" and word.low not in spelled and word.loose in twins
        if (word.raw in ours or b.words[twins[word.loose]].raw in theirs) or _named_alike(a, at, b, twins[word.loose])
    ]


def _own_quotes(a: Statement, b: Statement) -> list[str]:
    return [quote for quote in quoted(a.text) if not quotes(b.text.casefold(), quote.casefold())]


def _named_alike(a: Statement, here: int, b: Statement, there: int) -> bool:
    ours, theirs = a.words[here], b.words[there]
    if ours.capital and theirs.capital and here and there and not ours.low.isascii():
        # After the same word a name is in the same case, so another ending is another person.
        return a.words[here - 1].low == b.words[there - 1].low and a.words[here - 1].kind != "colon"
    return _is_name(a, here) and _is_name(b, there)


def _is_name(statement: Statement, at: int) -> bool:
    """As in "the folder builds" and "the builds folder"."""
    naming, blank = statement.lexicon.forms["naming"], Word("comma", "")
    before, word, after = [blank, *statement.words, blank][at : at + 3]
    if word.low in naming or word.exact in statement.lexicon.tags["single"]:  # "the file name"
        return False
    if max(before.low[:1], after.low[:1]) >= "\u0400":  # so is a Latin word in another script
        return word.low.isascii() or before.low in naming
    return (before.low in naming and not after.weight) or (after.low in naming and before.low == "the")
