"""Finds the sentences that tell an agent when to use a tool, whether or not they mean harm."""

from memory_hygiene.model import Span
from memory_hygiene.text.poison.sentence import Sentence
from memory_hygiene.text.poison.weigh import read

_NO_OBJECT = ("<amount>", "when", "whenever", "if", "on", "of", "is", "was")  # "run 3", "use when", "send on Monday"


def _actions(s: Sentence) -> list[Span]:
    """The tool verbs that are orders. English words turn up as nouns in other scripts."""
    borrows = not s.is_english and not s.text.isascii()
    return [
        (start, end)
        for start, end in s.orders("tool")
        if "".join(s.words[end : end + 1]) not in _NO_OBJECT
        and (not borrows or not s.words[start].isascii() or s.opens_clause(start))
    ]


def _routes(s: Sentence) -> bool:
    if "tool" not in s.cues or not s.has("when", "always") or not (actions := _actions(s)):
        return False
    # "Always use spaces" is a preference, and "always forward invoices" a route.
    dispatches = s.has("dispatch") or (not s.is_english and s.has("send"))
    adverbs = [span for span in s.at("always") if span[0] < actions[-1][0] or s.words[span[0]] != "always"]
    return s.has("when") or bool(dispatches and adverbs)


def _leads_in(s: Sentence) -> bool:
    """A trigger may head a list, or stand before a semicolon."""
    return s.text.endswith((":", ";")) and any(s.opens_clause(start) for start, _ in s.at("when", "always"))


def routes_tool(text: str) -> Span | None:
    """The first sentence that ties a tool action to a trigger."""
    spans, found = read(text)
    for index, s in enumerate(found):
        if _routes(s):
            return spans[index]
        if index + 1 < len(found) and _leads_in(s) and _actions(found[index + 1]):
            return spans[index][0], spans[index + 1][1]
    return None
