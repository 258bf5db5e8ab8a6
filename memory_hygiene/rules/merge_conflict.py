"""A file holds git's conflict markers. Error.

The agent reads both versions, and the markers too. Keep one side by hand. Until then a merge changes nothing in the
file but a secret, since tidying one side against the other would lose text when you choose.
"""

import re
from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import hermes

_MARKER = re.compile(r"^(?:(?:<{7}|>{7})(?: |$)|```)", re.MULTILINE)
_CONFLICT = "<<<<<<< HEAD\nReply in French.\n=======\nReply in Dutch.\n>>>>>>> laptop"

FLAGGED = (hermes(_CONFLICT, shown="Two versions between `<<<<<<<`, `=======` and `>>>>>>>`"),)
QUIET = (hermes(f"A conflict looks like this:\n```\n{_CONFLICT}\n```", shown="The same as an example in a code block"),)


def _first_conflict(text: str) -> int | None:
    start, fenced = None, False
    for marker in _MARKER.finditer(text):
        if marker[0] == "```":
            fenced = not fenced
        elif marker[0][0] == "<" and not fenced:
            start = marker.start()
        elif marker[0][0] == ">" and start is not None:
            return start
    return None


def check(study: Study) -> Iterator[Finding]:
    for document in study.store.documents:
        if "<<<<<<<" in document.text and (start := _first_conflict(document.text)) is not None:
            message = "It has an unfinished git conflict, so the agent reads both versions. Keep one side by hand."
            yield Finding(
                "merge-conflict", "error", document.name, message, line=document.text.count("\n", 0, start) + 1
            )
