"""A § file has more entries than `max_entries` (5). Note.

Many healthy files do, so it wakes nobody. It hints that related entries could be joined.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import hermes

FLAGGED = (hermes(*"abcdef", shown="Six entries"),)
QUIET = (hermes(*"abcde", shown="Five entries"),)


def check(study: Study) -> Iterator[Finding]:
    for document in study.store.documents if study.host and study.host.counts_entries else ():
        if len(document.entries) > study.settings.max_entries:
            message = f"{len(document.entries)} entries, more than {study.settings.max_entries}."
            yield Finding("entry-count", "note", document.name, message)
