"""A merge began and did not end, as after a power cut. Error.

The audit repairs nothing. `recover` finishes the merge or rolls it back; `merge`, `apply` and `undo` do that first.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example

FLAGGED: tuple[Example, ...] = ()
QUIET: tuple[Example, ...] = ()


def check(study: Study) -> Iterator[Finding]:
    if study.interrupted:
        message = f"Merge {study.interrupted} did not end. Run: memory-hygiene recover {study.arguments}"
        file = next((document.name for document in study.store.documents), "")
        yield Finding("interrupted-merge", "error", file, message, subject=study.interrupted)
