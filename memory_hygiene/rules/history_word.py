"""An entry holds a word such as fixed, shipped, migrated or v2. A warning where it tells history, else a note.

The words are fixed, shipped, v1., v2., vN, postmortem, pytest, migrated, rolled out, launched, deprecated, rebuilt,
replaced, upgraded, audit and version, and those in `history_words`.
"""

import re
from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding, Span
from memory_hygiene.rules.stale import HISTORY, stale_findings
from memory_hygiene.rules.support import hermes
from memory_hygiene.text.patterns import pattern
from memory_hygiene.text.spans import SpanSet

_WORDS = (
    "fixed", "shipped", "postmortem", "pytest", "migrated", "rolled out", "launched", "deprecated", "rebuilt",
    "replaced", "upgraded", "audit", "version",
)  # fmt: skip
_VERSION = r"v(?<![a-z0-9]v)\d++(?:\.\d++)*+"

FLAGGED = (hermes("Migrated the wiki to the new server last week."),)
QUIET = (hermes("Prefers short answers."),)


def history_words(text: str, extra: tuple[str, ...]) -> list[Span]:
    lowered = text.replace("İ", "I").lower()  # at the same length
    sources = [
        rf"(?<![a-z]){re.escape(word)}(?:s|ed|ing)?(?![a-z])" if word.isascii() else re.escape(word)
        for word in dict.fromkeys((*_WORDS, *(word.lower().strip() for word in extra)))
        if word in lowered
    ]
    return sorted(match.span() for source in (*sources, _VERSION) for match in pattern(source).finditer(lowered))


def check(study: Study) -> Iterator[Finding]:
    for item in study.editable_items():
        words = history_words(item.text, study.settings.history_words)
        marked = SpanSet(words)
        events = [one for one in item.reading.cuts if one.category in HISTORY and marked.touches(one.span)]
        yield from stale_findings(study, item, "history-word", events)
        taken = SpanSet(one.span for one in events)
        if others := tuple(span for span in words if not taken.touches(span)):
            message = "This word often marks old news, but here it looks harmless."
            yield item.finding("history-word", "note", message, spans=others)
