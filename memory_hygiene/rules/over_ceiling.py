"""A file is larger than its limit. Error.

Hermes refuses every new memory until the file fits; other hosts drop part of it. Size is counted as the host counts
it, never in bytes. Run `merge`, or raise the limit.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import hermes

FLAGGED = (hermes("x" * 2201, shown="2,201 characters in MEMORY.md"),)
QUIET = (hermes("字" * 2200, shown="2,200 Chinese characters, which are 6,600 bytes"),)


def check(study: Study) -> Iterator[Finding]:
    for document in study.store.documents:
        if document.limit and document.size > document.limit:
            message = (
                f"Too large: {document.size - document.limit:,} characters over its ceiling of {document.limit:,}."
            )
            yield Finding("over-ceiling", "error", document.name, message)
