"""A file is at 90% of its limit or more. Warning.

An agent that finds its file full compacts it by itself, and may drop a rule. `merge` offers moves that make room.
OpenClaw's dreaming has a ceiling of its own, 10,000 characters, past which it promotes nothing.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_host, hermes

NEARLY_FULL = 90  # per cent

FLAGGED = (hermes("x" * 1980, shown="1,980 of 2,200 characters"),)
QUIET = (hermes("x" * 1979, shown="1,979 of 2,200 characters"),)


def check(study: Study) -> Iterator[Finding]:
    for document in study.store.documents:
        if document.limit and document.limit * NEARLY_FULL <= document.size * 100 <= document.limit * 100:
            message = f"Nearly full: {document.limit - document.size:,} of {document.limit:,} characters left."
            yield Finding("near-ceiling", "warning", document.name, message)
    yield from from_host(study, "near-ceiling")  # a limit of another kind, such as lines
