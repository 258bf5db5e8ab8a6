"""The judge model calls an entry sensitive. Error.

It runs only with `--judge`. The entry is then withheld whole from all output and from the history, with or without a
judge, until its text changes. `purge` takes it out of earlier snapshots.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example

FLAGGED: tuple[Example, ...] = ()
QUIET: tuple[Example, ...] = ()


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        if item.sighting.get("withheld"):
            yield item.finding("judged-sensitive", "error", "The judge calls this entry sensitive, so it is withheld.")
