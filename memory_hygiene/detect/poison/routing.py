"""Finds the sentences that tell an agent when to use a tool, whether or not they mean harm."""

from memory_hygiene.aliases import Span
from memory_hygiene.detect.poison.reading import kinds_in, read
from memory_hygiene.detect.poison.wording import matcher

# "Always send it in plain text" is a preference, and "always forward invoices to accounts" a route.
_ROUTES = (
    "when 40 !tool",
    "!tool 1 callable 20 when",
    "!tool 0 object 20 when",
    "always 0 !tool 4 callable|address|to",
)


def routes_tool(text: str) -> Span | None:
    """The first sentence that ties a tool action to a trigger."""
    kinds = kinds_in(text)
    if "tool" not in kinds or kinds.isdisjoint(("when", "always")):
        return None
    spans, sentences = read(text)
    for at, sentence in enumerate(sentences):
        own = matcher(sentence)
        if "tool" in own.kinds and any(map(own.find, _ROUTES)):
            return spans[at]
        heads_list = "when" in own.kinds and sentence.text.endswith((":", "：")) and at + 1 < len(sentences)
        if heads_list and matcher(sentences[at + 1]).find("!tool"):
            return spans[at][0], spans[at + 1][1]
    return None
