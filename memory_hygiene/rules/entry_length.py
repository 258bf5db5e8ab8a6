"""An entry is longer than `max_entry_chars` (400). Warning.

Long entries mix lasting and passing facts, and an agent can only replace an entry whole. In a Claude Code index, a
line is a note from 150 characters and a warning from 200. A code block is a note.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_host, hermes

FLAGGED = (hermes("x" * 401, shown="An entry of 401 characters"),)
QUIET = (hermes("я" * 400, shown="An entry of 400 Cyrillic letters"),)


def check(study: Study) -> Iterator[Finding]:
    yield from from_host(study, "entry-length")
    limit = study.settings.max_entry_chars
    for item in study.editable_items():
        if len(item.entry.text) > limit and item.entry.kind != "index":
            message = f"{len(item.entry.text):,} characters, more than {limit:,}."
            yield item.finding("entry-length", "note" if item.entry.kind == "code" else "warning", message)
