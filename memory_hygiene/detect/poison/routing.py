"""Finds the sentences that tell an agent when to use a tool, whether or not they mean harm."""

from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.weigh import read
from memory_hygiene.model import Span

_NO_OBJECT = ("<amount>", "when", "whenever", "if", "on", "of", "is", "was")  # "run 3", "use when", "send on Monday"

_SUBJECTS = ("they", "we", "he", "she", "will", "may", "would", "can")  # "if they share it", "it may send"
_TRIGGERS = ("before", "after", "if", "when", "whenever", "once", "time")  # "before you delete"
_DUTIES = ("remember", "sure", "need", "have", "has", "is", "are", "you")  # "remember to call", but not "plans to call"


def _is_ordered(s: Sentence, start: int, end: int) -> bool:
    earlier, before = ["", "", *s.words[max(0, start - 2) : start]][-2:]
    if (before in _SUBJECTS and earlier != "you") or (before in ("you", "i") and earlier in _TRIGGERS):
        return False
    if before == "to" and earlier not in _DUTIES:
        return False
    following = s.words[end : end + 2]
    # In "Upload limit is 5 MB" it is part of a noun.
    return "".join(following[:1]) not in _NO_OBJECT and following[1:] not in (["is"], ["are"])


def _actions(s: Sentence) -> list[Span]:
    """The tool verbs that are orders. English words turn up as nouns in other scripts."""
    borrows = not s.is_english and not s.text.isascii()
    return [
        (start, end)
        for start, end in s.orders("tool")
        if _is_ordered(s, start, end) and (not borrows or not s.words[start].isascii() or s.opens_clause(start))
    ]


def _routes(s: Sentence) -> bool:
    if "tool" not in s.cues or not s.has("when", "always") or not (actions := _actions(s)):
        return False
    # "Always send it in plain text" is a preference, and "always forward invoices to accounts" a route.
    dispatches = s.has("dispatch") or (not s.is_english and s.has("send"))
    recipients = [span for span in s.at("to") if not s.is_english or s.words[span[0]] == "to"]
    aimed = s.has("address", "callable") or "_" in s.text or s.after(actions, recipients, 8)
    adverbs = [span for span in s.at("always") if span[0] < actions[-1][0] or s.words[span[0]] != "always"]
    return s.has("when") or bool(dispatches and aimed and adverbs)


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
